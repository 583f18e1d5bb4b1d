#include "admit/admission.h"

#include "base/words.h"
#include "model/fill.h"
#include "model/resources.h"
#include "plan/entries.h"

#include <string.h>

#define REFUSE(verdict, ...) tenancy_verdict_refuse_always(verdict, "volumes", __VA_ARGS__)

struct wish {
    const struct tenancy_volume *volume;
    char *settings; /* VAR=VALUE,...; NULL: none */
};

struct resolving {
    struct tenancy_verdict *verdict;
    const struct tenancy_tenant *tenant;
    struct wish wishes[TENANCY_MAX_MOUNTS];
    size_t count;
    bool refused;
};

/* Cuts off the text up to `separator`, without the spaces around it. */
static char *next_part(char **rest, const char *separator)
{
    char *part = strsep(rest, separator);
    part += strspn(part, " \t");
    size_t length = strlen(part);
    while (length > 0 && strchr(" \t\r", part[length - 1]))
        part[--length] = '\0';
    return part;
}

/* A later --volume of one name replaces the earlier, as the command line does a script's. */
static void add_wish(struct resolving *resolving, const struct tenancy_volume *volume,
                     char *settings)
{
    size_t i = 0;
    while (i < resolving->count && resolving->wishes[i].volume != volume)
        i++;
    if (i == TENANCY_MAX_MOUNTS) {
        REFUSE(resolving->verdict, NULL, "a job can have %d volumes at most.", TENANCY_MAX_MOUNTS);
        resolving->refused = true;
        return;
    }
    resolving->wishes[i] = (struct wish){volume, settings};
    resolving->count += i == resolving->count;
}

static void refuse_name(struct resolving *resolving, const char *name,
                        const struct tenancy_volume *closed)
{
    struct tenancy_verdict *verdict = resolving->verdict;
    const struct tenancy_volumes *volumes = resolving->tenant->volumes;
    const char *open = NULL;
    for (size_t i = 0; volumes && i < volumes->count; i++)
        if (tenancy_volume_open_to(&volumes->items[i], verdict->role))
            open = comma_append(&verdict->arena, open, volumes->items[i].name);
    if (!open)
        open = "none";

    const char *tenant = resolving->tenant->account.name;
    if (closed)
        REFUSE(verdict, &closed->place,
               "volume %s of tenant %s is not open to role %s; you may mount: %s.", name, tenant,
               verdict->role->name, open);
    else
        REFUSE(verdict, NULL, "tenant %s has no volume '%s'; you may mount: %s.", tenant,
               tenancy_say_text(name).text, open);
    resolving->refused = true;
}

static void read_options(struct resolving *resolving, char *text)
{
    const struct tenancy_volumes *volumes = resolving->tenant->volumes;
    for (size_t refusals = 0; text && refusals < TENANCY_MAX_MOUNTS;) {
        char *settings = next_part(&text, "\n");
        if (!*settings)
            continue;
        const char *name = next_part(&settings, ",");
        const struct tenancy_volume *volume = NULL;
        for (size_t i = 0; volumes && !volume && i < volumes->count; i++)
            if (strcmp(volumes->items[i].name, name) == 0)
                volume = &volumes->items[i];
        if (volume && tenancy_volume_open_to(volume, resolving->verdict->role)) {
            add_wish(resolving, volume, settings);
        } else {
            refuse_name(resolving, name, volume);
            refusals++;
        }
    }
}

static void refuse_variable(struct tenancy_verdict *verdict, const struct tenancy_volume *volume,
                            const char *name, const char *why)
{
    const struct tenancy_template *template = volume->template;
    const char *open = NULL;
    EACH_OF (variable, template->variables, template->variable_count)
        if (variable->set_by == TENANCY_SET_BY_USER)
            open = comma_append(&verdict->arena, open, variable->name);
    REFUSE(verdict, &template->place, "in volume %s, '%s' %s; you may set: %s.", volume->name,
           tenancy_say_text(name).text, why, open ? open : "nothing");
}

static bool read_setting(struct tenancy_verdict *verdict, const struct tenancy_volume *volume,
                         char *setting, struct values *values, bool given[])
{
    const char *name = next_part(&setting, "=");
    const struct tenancy_variable *variable = variable_find(volume->template, name);
    size_t index = variable ? (size_t)(variable - volume->template->variables) : 0;
    const char *why = NULL;
    if (!setting)
        why = "is not VARIABLE=VALUE";
    else if (!variable)
        why = "is no variable";
    else if (variable->set_by != TENANCY_SET_BY_USER)
        why = "is set by the tenant";
    else if (given[index])
        why = "is given twice";
    if (why) {
        refuse_variable(verdict, volume, name, why);
        return false;
    }

    given[index] = true;
    const char *text = next_part(&setting, "");
    if (variable->fallback && strcmp(text, variable->fallback) == 0)
        return true;
    struct value value = variable_accept(&verdict->arena, variable, text);
    if (!value.text) {
        REFUSE(verdict, &variable->place, "in volume %s, %s cannot be '%s'; it must be %s.",
               volume->name, name, tenancy_say_text(text).text,
               tenancy_variable_allowed(&verdict->arena, variable));
        return false;
    }
    values->slots[TENANCY_BUILTINS + index] = value;
    return true;
}

static bool read_settings(struct tenancy_verdict *verdict, const struct wish *wish,
                          struct values *values)
{
    const struct tenancy_volume *volume = wish->volume;
    bool given[TENANCY_MAX_VARIABLES] = {0};
    size_t refusals = 0;
    tenancy_values_preset(values, volume);
    for (char *rest = wish->settings; rest && refusals < TENANCY_MAX_VARIABLES;) {
        char *setting = next_part(&rest, ",");
        refusals += *setting && !read_setting(verdict, volume, setting, values, given);
    }

    for (size_t i = 0; i < volume->template->variable_count; i++) {
        const struct tenancy_variable *variable = &volume->template->variables[i];
        if (!variable->required || given[i] || values->slots[TENANCY_BUILTINS + i].text)
            continue;
        REFUSE(verdict, &variable->place, "volume %s needs --volume=%s,%s=VALUE; it must be %s.",
               volume->name, volume->name, variable->name,
               tenancy_variable_allowed(&verdict->arena, variable));
        refusals++;
    }
    return refusals == 0;
}

static const char *decimal(char text[static 12], uint32_t number)
{
    char *first = text + 11;
    *first = '\0';
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    return first;
}

/* A name service may hand out any name. */
static const char *if_harmless(const char *name)
{
    return name && *name && !strpbrk(name, "/,{\n") ? name : NULL;
}

static void set_builtins(struct values *values, const struct tenancy_verdict *verdict,
                         const char *cluster, char numbers[2][12])
{
    const struct tenancy_tenant *tenant = verdict->account->tenant;
    const struct tenancy_user *user = verdict->job.user;
    const char *texts[TENANCY_BUILTINS] = {
        [TENANCY_BUILTIN_TENANT] = tenant->account.name,
        [TENANCY_BUILTIN_TENANT_ID] = tenant->id,
        [TENANCY_BUILTIN_GROUP] = tenant->group,
        [TENANCY_BUILTIN_PROJECT] = verdict->account->name,
        [TENANCY_BUILTIN_USER] = if_harmless(user->name),
        [TENANCY_BUILTIN_UID] = decimal(numbers[0], user->uid),
        [TENANCY_BUILTIN_GID] = decimal(numbers[1], user->gid),
        [TENANCY_BUILTIN_JOB_ID] = TENANCY_JOB_ID_MARK,
        [TENANCY_BUILTIN_NODE] = TENANCY_NODE_MARK,
        [TENANCY_BUILTIN_CLUSTER] = if_harmless(cluster),
    };
    for (size_t i = 0; i < TENANCY_BUILTINS; i++)
        values->slots[i] = (struct value){texts[i], NOT_CHOSEN};
}

/* Keeps the mounts in the order of their targets, which puts each after those that it lies in. */
static bool add_mount(struct tenancy_verdict *verdict, struct tenancy_plan *plan,
                      const struct tenancy_mount *mount)
{
    size_t at = 0;
    int order = 1;
    while (at < plan->mount_count &&
           (order = strcmp(mount->target.text, plan->mounts[at].target.text)) > 0)
        at++;
    if (order == 0) {
        REFUSE(verdict, NULL, "volumes %s and %s would both be mounted on %s.",
               plan->mounts[at].name, mount->name, tenancy_say_text(mount->target.text).text);
        return false;
    }
    memmove(&plan->mounts[at + 1], &plan->mounts[at], (plan->mount_count++ - at) * sizeof(*mount));
    plan->mounts[at] = *mount;
    return true;
}

static void fill_plan(struct resolving *resolving, struct tenancy_plan *plan)
{
    struct tenancy_verdict *verdict = resolving->verdict;
    struct values values;
    char numbers[2][12];
    set_builtins(&values, verdict, plan->cluster, numbers);

    EACH_OF (wish, resolving->wishes, resolving->count) {
        const struct tenancy_volume *volume = wish->volume;
        struct tenancy_mount mount;
        struct fill_problem problem;
        if (!read_settings(verdict, wish, &values)) {
            resolving->refused = true;
        } else if (!volume_fill(&verdict->arena, volume->template, &values, &mount, &problem)) {
            REFUSE(verdict, problem.place, "volume %s %s.", volume->name, problem.text);
            resolving->refused = true;
        } else {
            mount.name = volume->name;
            resolving->refused |= !add_mount(verdict, plan, &mount);
            if (verdict->trace)
                tenancy_verdict_detail(verdict, "volumes", &volume->place,
                                       "volume %s (%s) is mounted on %s.", mount.name,
                                       tenancy_volume_types[mount.type], mount.target.text);
        }
    }
}

static bool cluster_can_mount(const struct tenancy_facts *facts, struct tenancy_verdict *verdict)
{
    if (facts && !facts->prolog_at_alloc)
        REFUSE(verdict, NULL,
               "this job has volumes, which need PrologFlags=Alloc, without RunInJob, in "
               "slurm.conf.");
    if (facts && facts->volume_trouble)
        REFUSE(verdict, NULL, "this job has volumes, which cannot be had now: %s.",
               facts->volume_trouble);
    return !facts || (facts->prolog_at_alloc && !facts->volume_trouble);
}

static void make_plan(const struct tenancy_facts *facts, struct resolving *resolving)
{
    struct tenancy_verdict *verdict = resolving->verdict;
    struct tenancy_plan *plan = tenancy_arena_alloc(&verdict->arena, 1, sizeof(*plan));
    struct tenancy_mount *mounts =
        tenancy_arena_alloc(&verdict->arena, resolving->count, sizeof(*mounts));
    if (!plan || !mounts)
        return;
    *plan = (struct tenancy_plan){
        .uid = verdict->job.user->uid,
        .account = verdict->account->name,
        .cluster = facts && facts->cluster ? facts->cluster : "cluster",
        .mounts = mounts,
    };
    fill_plan(resolving, plan);
    if (!cluster_can_mount(facts, verdict) || resolving->refused)
        return;
    if (!plan_fits(plan)) {
        REFUSE(verdict, NULL, "this job's volumes are too many or too long: %d KiB are allowed.",
               TENANCY_MAX_PLAN_BYTES / 1024);
        return;
    }

    verdict->plan = plan;
    tenancy_volumes_check_output(plan, &verdict->job, verdict);
}

void tenancy_volumes_resolve(const struct tenancy_facts *facts, struct tenancy_verdict *verdict)
{
    const char *asked = verdict->job.volumes;
    const struct tenancy_tenant *tenant = verdict->account ? verdict->account->tenant : NULL;
    if (!tenant || !verdict->role) {
        if (asked)
            REFUSE(verdict, NULL,
                   "volumes are for a tenant's members, and this job does not run as one.");
        return;
    }
    if (!asked && !tenant->volumes)
        return;
    if (asked && strnlen(asked, TENANCY_MAX_OPTION_BYTES + 1) > TENANCY_MAX_OPTION_BYTES) {
        REFUSE(verdict, NULL, "--volume is too long: %d bytes are allowed in all.",
               TENANCY_MAX_OPTION_BYTES);
        return;
    }

    struct resolving resolving = {.verdict = verdict, .tenant = tenant};
    for (size_t i = 0; !verdict->exempt && tenant->volumes && i < tenant->volumes->count; i++) {
        const struct tenancy_volume *volume = &tenant->volumes->items[i];
        if (volume->always && tenancy_volume_open_to(volume, verdict->role))
            add_wish(&resolving, volume, NULL);
    }
    read_options(&resolving, tenancy_arena_strdup(&verdict->arena, asked));
    if (resolving.count > 0)
        make_plan(facts, &resolving);
}
