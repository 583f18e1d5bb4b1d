/* Where a QOS and an association set the same limit, Slurm uses the QOS's alone, even if it is the
 * looser. This finds each QOS that so takes the place of a limit that `apply` sets. */
#include "doctor/doctor.h"

#include "admit/limits.h"

#include <string.h>

#define GROUP_TRES "GrpTRES="

/* Is the QOS's limit, named as slurm/settings.h does, the one that this amount becomes? */
static bool same_resource(const struct tenancy_amount *amount, const void *context)
{
    const struct tenancy_resource *resource = &amount->resource;
    const char *limit = context;
    char name[256];

    switch (resource->kind) {
    case TENANCY_CPUS:
        return strcmp(limit, GROUP_TRES "cpu") == 0;
    case TENANCY_MEMORY_MIB:
        return strcmp(limit, GROUP_TRES "mem") == 0;
    case TENANCY_NODES:
        return strcmp(limit, GROUP_TRES "node") == 0;
    case TENANCY_GRES:
        snprintf(name, sizeof(name), GROUP_TRES "gres/%s%s%s", resource->gres,
                 resource->type ? ":" : "", resource->type ? resource->type : "");
        return strcasecmp(limit, name) == 0;
    default:
        return false;
    }
}

static bool replaces_quota(const struct tenancy_amount *amount, const void *limit)
{
    if (amount->resource.kind == TENANCY_RUNNING_JOBS)
        return strcmp(limit, "GrpJobs") == 0;
    if (amount->resource.kind == TENANCY_QUEUED_JOBS)
        return strcmp(limit, "GrpSubmitJobs") == 0;
    return same_resource(amount, limit);
}

static bool replaces_per_user(const struct tenancy_amount *amount, const void *limit)
{
    if (amount->resource.kind == TENANCY_RUNNING_JOBS)
        return strstr(limit, "MaxJobsPer") != NULL;
    if (amount->resource.kind == TENANCY_QUEUED_JOBS)
        return strstr(limit, "MaxSubmitJobsPer") != NULL;
    return same_resource(amount, limit);
}

/* What of the tenant's the limit replaces, or NULL. */
static const char *replaced(const struct exam *exam, const struct tenancy_tenant *tenant,
                            const char *limit)
{
    if (any_quota_of(tenant, replaces_quota, limit))
        return "quota";
    if (any_per_user_of(exam->policy, tenant, replaces_per_user, limit))
        return "per_user limit";
    if (tenant->project_count && strcmp(limit, "GrpTRESMins=billing") == 0)
        return "allocations";
    return NULL;
}

static bool lists_qos(const struct tenancy_limits *limits, const void *name)
{
    return tenancy_names_have(&limits->qos, name);
}

static bool may_ask_for(const struct exam *exam, const struct tenancy_tenant *tenant,
                        const char *qos, const json_t *accounts)
{
    const struct tenancy_names *general =
        tenant->limits.qos.place.line ? &tenant->limits.qos : &exam->policy->defaults.qos;
    if (general->place.line && !tenancy_names_have(general, qos) &&
        !any_limits_of(tenant, lists_qos, qos))
        return false;

    for (size_t i = 0; i < tenant->project_count; i++)
        if (json_object_get(accounts, tenant->projects[i].name))
            return true;
    return json_object_get(accounts, tenant->account.name) || !exam_flag(exam, "enforce_qos");
}

static bool may_use(const struct tenancy_tenant *tenant, const char *partition)
{
    for (size_t i = 0; i < tenant->partition_count; i++)
        if (strcmp(tenant->partitions[i].partition, partition) == 0)
            return true;
    return !tenant->partitions_place.line;
}

/* How a tenant's jobs come under the QOS, or NULL if they cannot. */
static const char *way_to(struct exam *exam, const struct tenancy_tenant *tenant, const char *qos,
                          const json_t *accounts)
{
    const char *partition = NULL;
    json_t *its_qos = NULL;

    json_object_foreach(json_object_get(exam->running, "partitions"), partition, its_qos)
    {
        if (json_is_string(its_qos) && strcasecmp(json_string_value(its_qos), qos) == 0 &&
            may_use(tenant, partition))
            return exam_text(exam, "in partition %s", partition);
    }
    return may_ask_for(exam, tenant, qos, accounts) ? "for jobs with that QOS" : NULL;
}

static void check_limit(struct exam *exam, const char *qos, const char *limit,
                        const json_t *accounts)
{
    const char *example = NULL;
    size_t tenants = 0;

    for (size_t i = 0; i < exam->policy->tenant_count; i++) {
        const struct tenancy_tenant *tenant = &exam->policy->tenants[i];
        const char *what = replaced(exam, tenant, limit);
        const char *where = what ? way_to(exam, tenant, qos, accounts) : NULL;
        if (where && tenants++ == 0)
            example = exam_text(exam, "the %s of tenant %s %s", what, tenant->account.name, where);
    }
    if (!example)
        return;
    const char *others = tenants > 1 ? exam_text(exam, ", and likewise for %s",
                                                 tenancy_say_count(tenants - 1, "more tenant").text)
                                     : "";
    exam_note(exam, FINDING_GAP, exam_text(exam, "sacctmgr modify qos %s set %s=-1", qos, limit),
              "QOS %s sets %s, which Slurm uses in place of %s%s.", qos, limit, example, others);
}

void check_qos(struct exam *exam)
{
    const char *name = NULL;
    json_t *qos = NULL;

    json_object_foreach(json_object_get(exam->accounting, "qos"), name, qos)
    {
        const json_t *limits = json_object_get(qos, "limits");
        for (size_t i = 0; i < json_array_size(limits); i++)
            check_limit(exam, name, json_string_value(json_array_get(limits, i)),
                        json_object_get(qos, "accounts"));
    }
}
