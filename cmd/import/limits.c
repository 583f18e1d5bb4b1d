#include "import/import.h"

#include "base/name.h"
#include "client/settings.h"

static const struct mapping {
    const char *setting; /* with a colon: and a resource */
    enum holder holder;
    const char *path[2]; /* of the block in the entry */
    const char *key;     /* NULL: the resource */
} mappings[] = {
    {"GrpTRES:", OF_ACCOUNT, {"quota"}, NULL},
    {"GrpJobs", OF_ACCOUNT, {"quota"}, "running_jobs"},
    {"GrpSubmitJobs", OF_ACCOUNT, {"quota"}, "queued_jobs"},
    {"MaxTRES:", OF_ACCOUNT, {"limits", "per_job"}, NULL},
    {"MaxWall", OF_ACCOUNT, {"limits"}, "max_time"},
    {"GrpTRES:", OF_USER, {"limits", "per_user"}, NULL},
    {"MaxJobs", OF_USER, {"limits", "per_user"}, "running_jobs"},
    {"MaxSubmitJobs", OF_USER, {"limits", "per_user"}, "queued_jobs"},
    {"MaxTRES:", OF_USER, {"limits", "per_job"}, NULL},
    {"MaxWall", OF_USER, {"limits"}, "max_time"},
    {"MaxTRES:", OF_QOS, {"per_job"}, NULL},
    {"MaxWall", OF_QOS, {NULL}, "max_time"},
    {"MaxTRESPU:", OF_QOS, {"per_user"}, NULL},
    {"MaxJobsPU", OF_QOS, {"per_user"}, "running_jobs"},
    {"MaxSubmitJobsPU", OF_QOS, {"per_user"}, "queued_jobs"},
    {"Priority", OF_QOS, {NULL}, "priority"},
};

static const struct mapping *mapping_of(const char *setting, enum holder holder)
{
    EACH_OF (row, mappings, COUNT_OF(mappings))
        if (row->holder == holder &&
            (row->key ? strcmp(setting, row->setting)
                      : strncmp(setting, row->setting, strlen(row->setting))) == 0)
            return row;
    return NULL;
}

/* NULL: the policy has none for it. Its limit on a type of GRES would also bind jobs that name no
 * type, which Slurm's lets pass. */
static const char *resource_key(const char *tres)
{
    static const char *const names[][2] = {
        {"cpu", "cpus"}, {"mem", "memory"}, {"node", "nodes"}, {"gres/gpu", "gpus"}};

    EACH_OF (name, names, COUNT_OF(names))
        if (same_text(tres, (*name)[0]))
            return (*name)[1];
    return starts_with(tres, "gres/") &&
                   !tenancy_name_trouble(tres + strlen("gres/"), TENANCY_PLAIN_NAME)
               ? tres
               : NULL;
}

/* NULL: the policy cannot hold that much, or that little. */
static json_t *amount_for(const char *key, const char *text)
{
    unsigned long long amount = strtoull(text, NULL, 10);

    if (same_text(key, "memory"))
        return amount <= UINT64_C(1) << 40 ? json_string(tenancy_say_mib(amount).text) : NULL;
    if (amount >= INT32_MAX || (same_text(key, "max_time") && !amount))
        return NULL;
    if (same_text(key, "max_time"))
        return json_string(tenancy_say_minutes(amount).text);
    return json_integer((json_int_t)amount);
}

bool limit_carry(json_t *entry, enum holder holder, const char *setting, const char *value)
{
    const struct mapping *row = mapping_of(setting, holder);

    const char *key = !row ? NULL : row->key ? row->key : resource_key(setting_tres(setting));
    json_auto_t *amount = key ? amount_for(key, value) : NULL;
    if (!amount)
        return false;
    for (size_t i = 0; i < COUNT_OF(row->path) && row->path[i]; i++)
        entry = object_in(entry, row->path[i]);
    if (!json_object_get(entry, key))
        put(entry, key, json_incref(amount));
    return true;
}

bool setting_carry(json_t *entry, enum holder holder, const char *setting, const char *value)
{
    json_t *written = holder == OF_USER && list_has("GrpJobs,GrpSubmitJobs", span_of(setting))
                          ? NULL
                          : setting_as_written(setting, value, holder == OF_QOS);

    return written && put(same_text(setting, "UsageFactor") ? entry : object_in(entry, "slurm"),
                          same_text(setting, "UsageFactor") ? "usage_factor" : setting, written);
}
