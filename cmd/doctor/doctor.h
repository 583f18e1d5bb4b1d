/* The checks of `stenant doctor`, and what they share. */
#ifndef STENANT_DOCTOR_H
#define STENANT_DOCTOR_H

#include "client/conf.h"
#include "model/policy.h"

enum finding {
    FINDING_OK,
    FINDING_ADVICE,    /* the policy holds, but look at this */
    FINDING_UNCHECKED, /* it could not be found out */
    FINDING_GAP,       /* something in the policy does not hold */
};

struct exam {
    const char *policy_path;
    struct tenancy_policy *policy;     /* NULL: faulty or missing */
    const struct site_conf *running;   /* as the controller has it; may be NULL */
    const struct site_conf *conf;      /* that, else by slurm.conf; may be NULL too */
    const struct dbd_conf *accounting; /* may be NULL */

    const char *check; /* the name of the one under way */
    json_t *findings;  /* of {check, result, text, fix} */
    enum finding worst;
};

/* Runs every check. */
void examine(struct exam *exam, const char *policy_path);

/* `fix` may be NULL. */
void exam_note(struct exam *exam, enum finding finding, const char *fix, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* elf.c: the `plugin_version` of one of Slurm's plugins, without loading it. 0: it has none. */
uint32_t plugin_version_of(const char *path);

/* policy.c */
void check_policy(struct exam *exam);
void check_permissions(struct exam *exam);
void check_in_force(struct exam *exam);
void check_names(struct exam *exam);
/* plugins.c */
void check_plugin_files(struct exam *exam);
void check_job_submit(struct exam *exam);
void check_spank(struct exam *exam);
void check_prolog(struct exam *exam);
void check_key(struct exam *exam);
void check_priority(struct exam *exam);
/* accounts.c */
void check_slurmdbd(struct exam *exam);
void check_enforce(struct exam *exam);
void check_accounts(struct exam *exam);
void check_waiting(struct exam *exam);
void check_qos(struct exam *exam);
void check_privacy(struct exam *exam);
/* nodes.c */
void check_dynamic(struct exam *exam);
void check_bare(struct exam *exam);
void check_namespace(struct exam *exam);

#endif
