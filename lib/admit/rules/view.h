/* A job as rules see it, and what the files of this folder share. */
#ifndef TENANCY_ADMIT_RULES_VIEW_H
#define TENANCY_ADMIT_RULES_VIEW_H

#include "admit/rules/rules.h"
#include "admit/size/demand.h"
#include "base/words.h"
#include "model/rule.h"

/* What a job has in a field. It may have something that was not given: 0 GPUs, the default
 * partition. */
struct value {
    bool given;
    /* Twice the number, plus one if it has a fraction, so that ratios compare exactly. Or
     * TENANCY_UNSET or TENANCY_UNLIMITED. */
    uint64_t halves;
    const char *text;         /* the whole, or NULL */
    const char *const *items; /* what is matched */
    size_t count;
};

/* A job's size as it was asked for, without any default of Slurm's or the policy's. */
struct job_size {
    struct tenancy_asks asks;
    struct demand demand;
    uint64_t nodes;
    uint64_t gpus;
    uint64_t cpus;
};

/* A job, with each field worked out when it is first looked at. */
struct view {
    const struct tenancy_rule_run *run;
    const struct tenancy_request *job;
    struct tenancy_arena *arena;
    struct view *as_asked; /* NULL, or the job whose unset fields spare this one a refusal */
    uint64_t known;        /* the fields that `values` holds */
    bool sized;
    bool account_found;
    struct job_size size;
    struct value values[JOB_FIELD_COUNT];
};

/* What a rule writes: `text`, or for a numeric field `number`. NULL and TENANCY_UNSET clear. */
struct change {
    const struct field *field;
    struct tenancy_request *job;
    const char *text;
    uint64_t number;
};

void view_init(struct view *view, const struct tenancy_rule_run *run,
               const struct tenancy_request *job);
const struct job_size *view_size(struct view *view);
/* Works a field out afresh. The result stays valid until the next call for that field. */
const struct value *view_read(struct view *view, enum field_id id, const char *argument);

static inline const struct value *view_get(struct view *view, enum field_id id,
                                           const char *argument)
{
    return view->known & FIELD_BIT(id) ? &view->values[id] : view_read(view, id, argument);
}

bool values_same(const struct value *one, const struct value *other);

/* Sets a field, or adds to it. */
void view_change(struct view *view, enum field_id id, bool adds, const char *text, uint64_t number);

bool rule_fires(const struct rule *rule, struct view *view);

/* Refuses the job if it could run where the rule forbids it. Partitions that the user did not name
 * are taken out instead, as long as one is left. */
void refusal_apply(const struct rule *rule, struct view *view);
/* Would one of the first `count` rules refuse the job, were a rule to send it to this partition? */
bool refusals_close(const struct tenancy_rules *rules, size_t count, struct view *view,
                    const char *partition);

/* For a message: users' text is made safe, and a field with no value is "unset". */
const char *template_say(const struct template *template, struct view *view);
/* As a value for `target`. NULL if a field that it names has no value, or one that does not fit
 * there; `*culprit` is that field. */
const char *template_fill(const struct template *template, struct view *view,
                          const struct field *target, const struct field **culprit);
/* A field's value, for a message. */
struct tenancy_words field_say(struct view *view, enum field_id id);

#endif
