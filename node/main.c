/* tenancy-node: what spank_tenancy.so has root do on a node. */
#include "job.h"
#include "process.h"
#include "settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <syslog.h>
#include <unistd.h>

static bool start(char *const fields[SETTINGS_FIELDS])
{
    CLOSING int states = states_prepare();
    if (states < 0 || !settings_store(states, fields))
        return false;
    sweep_start();
    return true;
}

static bool epilog(uint32_t job_id)
{
    CLOSING int lock = job_lock(job_id);
    return lock >= 0 && job_end(job_id);
}

static bool dispatch(int argc, char **argv)
{
    const char *verb = argv[1];
    struct job job = {.holder.job_id = argv[2], .state = -1};
    if (strcmp(verb, "start") == 0 && argc == 2 + SETTINGS_FIELDS)
        return start(argv + 2);
    if (!parse_number(argv[2], &job.id))
        return fail("wrong arguments");
    if (strcmp(verb, "prolog") == 0)
        return prolog_run(&job, argv + 3);
    if (strcmp(verb, "attach") == 0)
        return attach_run(&job);
    return strcmp(verb, "epilog") == 0 ? epilog(job.id) : fail("wrong arguments");
}

int main(int argc, char **argv)
{
    if (argc < 3 || getuid() != 0) {
        (void)fputs("tenancy-node: only spank_tenancy.so runs this; see spank_tenancy(8)\n",
                    stderr);
        return 2;
    }
    if (!process_init())
        return EXIT_FAILURE;
    if (dispatch(argc, argv))
        return EXIT_SUCCESS;
    syslog(LOG_ERR, "%s: %s", argv[1], failure());
    return EXIT_FAILURE;
}
