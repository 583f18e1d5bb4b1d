#include "policy/lookup.h"

#include "client/settings.h"

/* `values` gets numbers. Slurm takes gpus:H100 and gpus:h100 as one, and then the lower holds. */
static void add_value(json_t *values, const struct tenancy_amount *amount, const char *of_jobs,
                      const char *of_tres, const char *ending)
{
    struct tenancy_words tres = tenancy_say_tres(&amount->resource);
    uint64_t most = INT32_MAX;
    SCRATCH_SCOPE;
    const char *name = NULL;

    if (amount->resource.kind == TENANCY_RUNNING_JOBS) {
        name = textf("%sJobs%s", of_jobs, ending);
    } else if (amount->resource.kind == TENANCY_QUEUED_JOBS) {
        name = textf("%sSubmitJobs%s", of_jobs, ending);
    } else if (*tres.text) {
        name = textf("%sTRES%s:%s", of_tres, ending, text_lower(tres.text));
        most = INT64_MAX;
    } else {
        return;
    }
    const json_t *earlier = json_object_get(values, name);
    if (json_is_integer(earlier) && (uint64_t)json_integer_value(earlier) <= amount->value)
        return;
    put(values, name,
        amount->value == TENANCY_UNLIMITED
            ? json_null()
            : json_integer((json_int_t)amount_min(amount->value, most)));
}

static void add_settings(json_t *settings, json_t *values)
{
    EACH_PAIR (name, value, values) {
        put(settings, name,
            json_is_null(value) ? json_null() : say("%lld", json_integer_value(value)));
    }
}

void quota_settings(json_t *settings, const struct tenancy_amounts *quota)
{
    json_auto_t *values = json_object();

    EACH (amount, quota)
        add_value(values, amount, "Grp", "Grp", "");
    add_settings(settings, values);
}

void per_user_settings(json_t *settings, const struct tenancy_layers *layers)
{
    json_auto_t *values = json_object();

    EACH_AMOUNT (amount, layers, LIMIT_PER_USER)
        add_value(values, amount, "Max", "Grp", "");
    add_settings(settings, values);
}

void qos_per_user_settings(json_t *settings, const struct tenancy_amounts *per_user)
{
    json_auto_t *values = json_object();

    EACH (amount, per_user)
        add_value(values, amount, "Max", "Max", "PU");
    add_settings(settings, values);
}

void written_settings(json_t *settings, const struct tenancy_slurm_setting *list, bool limits)
{
    for (; list; list = list->next)
        if (limits || !setting_is_limit(list->name))
            put(settings, list->name, render_text(list->value));
}

const struct tenancy_slurm_setting *member_settings(const struct tenancy_policy *policy,
                                                    const struct tenancy_member *member)
{
    return policy->member_settings.count
               ? tenancy_map_find(&policy->member_settings, tenancy_member_key(member).text)
               : NULL;
}

void per_job_settings(json_t *settings, const struct tenancy_limits *limits)
{
    json_auto_t *values = json_object();
    const struct tenancy_amounts *per_job = tenancy_limits_amounts(limits, LIMIT_PER_JOB);
    uint64_t minutes = tenancy_limits_number(limits, LIMIT_MAX_TIME).value;

    if (tenancy_limits_find(limits, LIMIT_MAX_TIME))
        put(values, "MaxWall",
            minutes == TENANCY_UNLIMITED
                ? json_null()
                : json_integer((json_int_t)amount_min(minutes, INT32_MAX)));
    EACH (amount, per_job)
        add_value(values, amount, "Max", "Max", "");
    add_settings(settings, values);
}

struct tenancy_number per_job_limit(const struct tenancy_layers *layers, const char *name,
                                    enum tenancy_level *level)
{
    const char *tres = setting_tres(name);
    const struct tenancy_number *minutes =
        tres ? NULL : tenancy_layers_number(layers, LIMIT_MAX_TIME, level);
    struct tenancy_cursor cursor = {0};

    for (const struct tenancy_amount *amount;
         tres && (amount = tenancy_layers_next(layers, LIMIT_PER_JOB, &cursor));) {
        if (strcasecmp(tenancy_say_tres(&amount->resource).text, tres) == 0) {
            *level = cursor.level;
            return (struct tenancy_number){amount->value, amount->place};
        }
    }
    return minutes ? *minutes : (struct tenancy_number){.value = TENANCY_UNLIMITED};
}

json_t *accounting_needed_tres(const struct tenancy_policy *policy)
{
    struct tenancy_amounts amounts = amounts_in(policy, NULL, OF_QUOTAS);
    json_auto_t *names = json_object();

    EACH (amount, &amounts)
        if (amount->resource.kind == TENANCY_GRES && policy->tenant_count)
            put(names, tenancy_say_tres(&amount->resource).text, json_true());
    if (any_spends(policy, TENANCY_GPU_HOURS))
        put(names, tenancy_units[TENANCY_GPU_HOURS].tres, json_true());
    return keys_of(names);
}
