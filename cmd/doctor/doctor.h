/* The checks of `stenant doctor`, and what they share. */
#ifndef STENANT_DOCTOR_H
#define STENANT_DOCTOR_H

#include "model/policy.h"
#include "util/util.h"

enum finding {
    FINDING_OK,
    FINDING_ADVICE,    /* the policy holds, but look at this */
    FINDING_UNCHECKED, /* it could not be found out */
    FINDING_GAP,       /* something in the policy does not hold */
};

struct exam {
    const char *policy_path;
    struct tenancy_policy *policy; /* NULL: faulty or missing */
    json_t *written;               /* see slurm/settings.h for these three; each may be NULL */
    json_t *running;
    json_t *accounting;

    const char *check; /* the name of the one under way */
    json_t *findings;  /* of {check, result, text, fix} */
    enum finding worst;
};

/* Runs every check. Release the result with exam_clear(). */
void examine(struct exam *exam, const char *policy_path);
void exam_clear(struct exam *exam);

/* `fix` may be NULL. */
void exam_note(struct exam *exam, enum finding finding, const char *fix, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* A setting as the controller has it, else as it is written. An unset text is "". */
const char *exam_setting(const struct exam *exam, const char *key);
bool exam_flag(const struct exam *exam, const char *key);
/* The path of a file beside slurm.conf. */
const char *exam_beside_conf(struct exam *exam, const char *name);

/* "" if it is missing or no text. */
const char *text_of(const json_t *object, const char *key);
/* Where `word` stands in a list with commas, or NULL. */
const char *find_word(const char *list, const char *word);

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
void check_privacy(struct exam *exam);
/* nodes.c */
void check_dynamic(struct exam *exam);
void check_bare(struct exam *exam);
void check_namespace(struct exam *exam);
/* waiting.c */
void check_waiting(struct exam *exam);
/* qos.c */
void check_qos(struct exam *exam);

#endif
