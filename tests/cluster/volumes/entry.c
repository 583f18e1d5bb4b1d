/* A SPANK plugin for tests. It sends the text of the file $ENTRY_FILE as the entry $ENTRY_NAME, as
 * a client of the user's own making could. */
#include <slurm/slurm.h>
#include <slurm/spank.h>
#include <stdio.h>
#include <stdlib.h>

SPANK_PLUGIN(entry, 1)

int slurm_spank_init_post_opt(spank_t spank, int argc, char **argv)
{
    static char text[1 << 20];
    (void)argc;
    (void)argv;
    const char *path = getenv("ENTRY_FILE");
    if (spank_remote(spank) || !path)
        return 0;
    FILE *file = fopen(path, "r");
    if (!file)
        return -1;
    text[fread(text, 1, sizeof(text) - 1, file)] = '\0';
    (void)fclose(file);
    return spank_job_control_setenv(spank, getenv("ENTRY_NAME"), text, 1) ? -1 : 0;
}
