#include "hooks.h"

#include "plan/entries.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SPEC,
    PRIORITY,
    BORROW,
    VOLUME,
    OPTIONS,
};

/* sbatch and salloc export each entry of the SPANK environment under this prefix, and every client
 * reads options back from there. */
#define EXPORTED "SLURM_SPANK_"
#define SLURMS_ENTRY(option) "_SLURM_SPANK_OPTION_tenancy_" option

static int take(int option, const char *value, int remote);

static struct {
    struct spank_option option;
    const char *entry;
    const char *slurms_entry; /* holds only the last of a repeated option */
} options[OPTIONS] = {
    [SPEC] = {{"spec", "NAME", "Take the job's resources from a spec; see 'stenant specs'.", 1,
               SPEC, take},
              TENANCY_SPEC_ENTRY,
              SLURMS_ENTRY("spec")},
    [PRIORITY] = {{"tenant-priority", "1..9", "Greater runs sooner; see 'stenant me'.", 1, PRIORITY,
                   take},
                  TENANCY_PRIORITY_ENTRY,
                  SLURMS_ENTRY("tenant_priority")},
    [BORROW] = {{"borrow", "yes|no",
                 "Whether the job may run past its tenant's guarantee, and be preempted.", 1,
                 BORROW, take},
                TENANCY_BORROW_ENTRY,
                SLURMS_ENTRY("borrow")},
    [VOLUME] = {{"volume", "NAME[,VAR=VALUE...]",
                 "Mount a volume; may be repeated. See 'stenant volumes'.", 1, VOLUME, take},
                TENANCY_VOLUMES_ENTRY,
                SLURMS_ENTRY("volume")},
};

/* Apart from the table, which would spread over pages that each load of the plugin must copy. */
static char texts[OPTIONS][TENANCY_MAX_OPTION_BYTES + 1];
static bool step_has_volume_option;

static int take(int option, const char *value, int remote)
{
    if (remote) {
        step_has_volume_option |= option == VOLUME;
        return 0;
    }

    const char *name = options[option].option.name;
    char *text = texts[option];
    size_t used = option == VOLUME ? strlen(text) : 0;
    if (!value || !*value || strchr(value, '\n')) {
        slurm_error("tenancy: --%s needs a value, on one line.", name);
        return -1;
    }
    if (used + (used > 0) + strlen(value) > TENANCY_MAX_OPTION_BYTES) {
        slurm_error("tenancy: --%s is too long: %d bytes are allowed in all.", name,
                    TENANCY_MAX_OPTION_BYTES);
        return -1;
    }
    if (used > 0)
        text[used++] = '\n';
    memcpy(text + used, value, strlen(value) + 1);
    return 0;
}

int options_register(spank_t spank)
{
    for (int i = 0; i < OPTIONS; i++)
        if (spank_option_register(spank, &options[i].option) != ESPANK_SUCCESS)
            return -1;
    return 0;
}

static void unset_exported(const char *entry)
{
    char name[128];
    (void)snprintf(name, sizeof(name), EXPORTED "%s", entry);
    unsetenv(name);
}

void options_forget_inherited(void)
{
    for (int i = 0; i < OPTIONS; i++) {
        unset_exported(options[i].entry);
        unset_exported(options[i].slurms_entry);
    }
}

bool options_are_for_step(void)
{
    return spank_context() == S_CTX_LOCAL && getenv("SLURM_JOB_ID");
}

int options_send(spank_t spank)
{
    bool is_step = options_are_for_step();
    for (int i = 0; i < OPTIONS; i++) {
        /* Left in place, Slurm's own entry would hand the option to the next component of a
         * heterogeneous job, and to every job that this one submits. */
        spank_job_control_unsetenv(spank, options[i].slurms_entry);
        unsetenv(options[i].slurms_entry);

        char *text = texts[i];
        if (!*text) {
            spank_job_control_unsetenv(spank, options[i].entry);
        } else if (is_step) {
            slurm_info("tenancy: --%s changes nothing in a job that has started; give it to "
                       "sbatch or salloc.",
                       options[i].option.name);
        } else if (spank_job_control_setenv(spank, options[i].entry, text, 1) != ESPANK_SUCCESS) {
            slurm_error("tenancy: cannot pass on --%s.", options[i].option.name);
            return -1;
        }
        *text = '\0';
    }
    return 0;
}

static bool job_has_variable(spank_t spank, const char *name)
{
    char value[2];
    spank_err_t result = spank_getenv(spank, name, value, sizeof(value));
    return result == ESPANK_SUCCESS || result == ESPANK_NOSPACE;
}

bool options_asked_for_volume(spank_t spank)
{
    /* A script could pass this variable on to a job that it submits through slurmrestd. */
    bool exported = job_has_variable(spank, EXPORTED TENANCY_VOLUMES_ENTRY);
    spank_unsetenv(spank, EXPORTED TENANCY_VOLUMES_ENTRY);
    /* srun sends each option to every component of a heterogeneous step. */
    return step_has_volume_option ? !job_has_variable(spank, "SLURM_HET_SIZE") : exported;
}
