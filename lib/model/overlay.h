/* The overlay: delegated changes in a file of the tool's own, laid over the written policy. It is
 * in tenancy.d, and so is read, watched and stored with the rest. */
#ifndef TENANCY_MODEL_OVERLAY_H
#define TENANCY_MODEL_OVERLAY_H

#include "model/ending.h"

#define TENANCY_OVERLAY_FILE "stenant-overlay.yaml"

enum {
    TENANCY_OVERLAY_VERSION = 1,
    TENANCY_MAX_PATH = 7, /* keys in the path of a change */
};

/* Whose change it is. */
enum tenancy_authority {
    TENANCY_BY_PLATFORM,
    TENANCY_BY_TENANT,
    TENANCY_BY_DEPARTMENT, /* one that is above the tenant */
};

/* "platform", "tenant", "department", and then NULL. */
extern const char *const tenancy_authorities[];

enum tenancy_change_kind {
    TENANCY_CHANGE_SETTING, /* the platform's alone */
    TENANCY_CHANGE_MEMBER,  /* its keys are laid over those of the entry beneath */
    TENANCY_CHANGE_ROSTER,  /* a project's members */
    TENANCY_CHANGE_VOLUME,  /* a tenant's may hide none */
    TENANCY_CHANGE_LIMIT,   /* a tenant's can only tighten */
    TENANCY_CHANGE_ACCOUNT, /* makes a tenant or a project; further changes give it the rest */
    TENANCY_CHANGE_BUDGET,  /* a setting, of a project's allocation */
};

/* A path that may be changed. In `path`, * is a name that must exist, + any name, and A|B
 * either key. */
struct tenancy_change_rule {
    const char *path;
    enum tenancy_change_kind kind;
    bool by_department; /* a setting that a department above may make too */
    bool is_part;       /* the rest of the policy may not load without it */
};

/* NULL if the overlay may not touch that path. */
const struct tenancy_change_rule *tenancy_change_rule_find(const char *const *path, size_t count);

/* The one spelling of a key below `parent`, with `depth` keys above it: names of accounts in lower
 * case, and gpus for gres/gpu. It is `key` itself, or in the arena. */
const char *tenancy_change_key(struct tenancy_arena *arena, size_t depth, const char *parent,
                               const char *key);

/* What became of a change when the policy was loaded. */
struct tenancy_change {
    const char *path; /* with dots between */
    struct tenancy_place place;
    enum tenancy_authority authority;
    struct tenancy_place hides; /* a written value; line 0: none */
    bool opens_qos;             /* a tenant's, with none that the platform does not list */
    const char *idle;           /* why it is not in force; NULL: it is */
    struct tenancy_moment from; /* until then it gives way to an exception */
    struct tenancy_moment until;
    bool is_part; /* as its rule */
};

struct tenancy_overlay {
    struct tenancy_change *changes; /* in the file's order */
    size_t count;
    bool has_lost_parts; /* by a date */
    bool holds_over;     /* see load/lay.h */
};

/* Is that place in the overlay, and not in a file that a person edits? */
bool tenancy_overlay_wrote(const struct tenancy_place *place);
/* Whose change wrote there. What is in the written policy is the platform's. */
enum tenancy_authority tenancy_author(const struct tenancy_policy *policy,
                                      const struct tenancy_place *place);
/* Was it a tenant's administrator who wrote there? */
bool tenancy_tenant_wrote(const struct tenancy_policy *policy, const struct tenancy_place *place);

/* Are the QOS that are named there to be given to the tenant, as they are the platform's choice? */
bool tenancy_platform_allows(const struct tenancy_policy *policy,
                             const struct tenancy_place *place);

/* Notes, and warns, that a change hides what a person has written. The second is for the change
 * that holds `place`. */
void change_hides(struct tenancy_notes *notes, struct tenancy_change *outcome,
                  const struct tenancy_place *written);
void overlay_hides(const struct tenancy_policy *policy, struct tenancy_notes *notes,
                   const struct tenancy_place *place, const struct tenancy_place *written);

#endif
