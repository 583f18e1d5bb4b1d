/* `lending`, and each tenant's `guarantee`. */
#include "load/keys/resources.h"

#include "base/quantity.h"
#include "base/text.h"
#include "model/allocation.h"
#include "model/lending.h"
#include "model/licenses.h"
#include "model/resources.h"

#include <strings.h>

enum {
    LONGEST_SPAN = 366 * 24 * 60 * 60,
};

static TENANCY_READS(read_span)
{
    struct tenancy_number *span = field;

    return read_quantity(reader, node, tenancy_parse_seconds, span) &&
           (span->value <= LONGEST_SPAN ||
            tenancy_fault(reader, &node->place, "%s can be a year at most", reader->key));
}

static const struct tenancy_type span_type = {TENANCY_SCALAR, .read = read_span};

#define LENDING(field) FIELD(struct tenancy_lending, field)

static const struct tenancy_key lending_keys[] = {
    {"partitions", &tenancy_names_type, LENDING(partitions),
     "Guarantees hold on their nodes, and what is idle there is lent.", .required = true},
    {"cluster", &cluster_name_type, LENDING(cluster), "Their cluster, if there are several."},
    {"protected_for", &span_type, LENDING(protected_seconds),
     "A job that borrows runs at least this long; 0 if left out."},
    {"notice", &span_type, LENDING(notice_seconds),
     "From the signal to a preempted job's end; 0 if left out."},
    {0},
};

static TENANCY_READS(read_lending)
{
    struct tenancy_policy *policy = field;
    struct tenancy_lending *lending = tenancy_arena_alloc(reader->arena, 1, sizeof(*lending));

    policy->lending = lending;
    if (!lending || !tenancy_read_keys(reader, node, type, lending))
        return false;
    lending->place = node->place;
    if (!lending->partitions.count)
        return tenancy_fault(reader, &node->place, "lending needs at least one partition");
    return lending->cluster || policy->cluster_count < 2 ||
           tenancy_fault(reader, &node->place,
                         "lending needs a 'cluster', since the policy has several");
}

const struct tenancy_type lending_type = {TENANCY_RECORD, .read = read_lending,
                                          .keys = lending_keys};

static const struct tenancy_key guarantee_keys[] = {
    {"gpus", &amount_types[TENANCY_GRES], WHOLE_STRUCT, "GPUs of any type."},
    {"gpus:", &amount_types[TENANCY_GRES], WHOLE_STRUCT, "GPUs of one type.", .is_prefix = true},
    {"cpus", &amount_types[TENANCY_CPUS], WHOLE_STRUCT, "CPUs."},
    {"nodes", &amount_types[TENANCY_NODES], WHOLE_STRUCT, "Nodes."},
    {0},
};

static TENANCY_READS(read_guarantee)
{
    struct tenancy_guarantee *guarantee = tenancy_arena_alloc(reader->arena, 1, sizeof(*guarantee));
    bool good = guarantee && reserve_amounts(reader, node, &guarantee->amounts) &&
                tenancy_read_keys(reader, node, type, &guarantee->amounts);

    if (good && guarantee->amounts.count && !reader->tenant->account.retired) {
        guarantee->place = node->place;
        *(struct tenancy_guarantee **)field = guarantee;
    }
    return good;
}

const struct tenancy_type guarantee_type = {TENANCY_RECORD, .read = read_guarantee,
                                            .keys = guarantee_keys, .name = "guarantee"};

/* Enters the resource among those that are guaranteed. */
static bool name_resource(struct tenancy_reader *reader, struct tenancy_lending *lending,
                          const struct tenancy_amount *amount)
{
    const struct tenancy_resource *resource = &amount->resource;
    struct tenancy_words key = tenancy_say_resource(resource);

    if (amount->value == TENANCY_UNLIMITED)
        return tenancy_fault(reader, &amount->place, "a guarantee cannot be unlimited");
    EACH_OF (known, lending->resources, lending->resource_count) {
        if (tenancy_resource_equal(&known->resource, resource))
            return true;
        if (known->resource.gres && resource->gres &&
            (!known->resource.type || !resource->type ||
             strcasecmp(known->resource.type, resource->type) == 0))
            return tenancy_fault(reader, &amount->place,
                                 "%s and the %s at %s:%u could be the same GPUs; name types in "
                                 "all guarantees and in one spelling, or in none",
                                 key.text, tenancy_say_resource(&known->resource).text,
                                 known->place.file, known->place.line);
    }
    if (lending->resource_count == TENANCY_MAX_GUARANTEED)
        return tenancy_fault(reader, &amount->place,
                             "guarantees name more than the limit of %d resources",
                             TENANCY_MAX_GUARANTEED);
    lending->has_types |= resource->type != NULL;
    if (resource->type)
        *strchr(key.text, ':') = '.';
    lending->resources[lending->resource_count++] = (struct tenancy_guaranteed){
        *resource,
        tenancy_arena_printf(reader->arena, TENANCY_SHARE_LICENSE "%s", text_lower(key.text)),
        .place = amount->place};
    return true;
}

static void check_tenant(struct tenancy_reader *reader, const struct tenancy_tenant *tenant)
{
    struct tenancy_lending *lending = reader->policy->lending;
    const struct tenancy_guarantee *guarantee = tenant->guarantee;

    if (!lending) {
        tenancy_fault(reader, &guarantee->place,
                      "a guarantee needs to be told where it holds: add 'lending: {partitions: "
                      "[...]}'");
        return;
    }
    if (!tenancy_account_on_cluster(reader->policy, &tenant->account, lending->cluster))
        tenancy_fault(reader, &guarantee->place, "tenant %s is not on cluster %s, which lends",
                      tenant->account.name, lending->cluster);
    EACH (amount, &guarantee->amounts)
        name_resource(reader, lending, amount);
}

static void claim(struct tenancy_reader *reader, const struct tenancy_tenant *tenant, size_t index)
{
    struct tenancy_guaranteed *guaranteed = &reader->policy->lending->resources[index];
    const struct tenancy_resource *resource = &guaranteed->resource;
    const struct tenancy_tenant *above = tenancy_share_holder(tenant->department);
    struct tenancy_claims *claims = above ? &above->guarantee->below[index] : &guaranteed->at_top;
    const struct tenancy_amount *own = tenancy_amounts_find(&tenant->guarantee->amounts, resource);

    claims->unnamed += !own && resource->kind != TENANCY_GRES;
    claims->named += own ? own->value : 0;
}

static void check_sums(struct tenancy_reader *reader, const struct tenancy_tenant *tenant,
                       size_t index)
{
    const struct tenancy_resource *resource = &reader->policy->lending->resources[index].resource;
    const struct tenancy_guarantee *guarantee = tenant->guarantee;
    const struct tenancy_amount *own = tenancy_amounts_find(&guarantee->amounts, resource);
    uint64_t whole = own ? own->value : 0, below = guarantee->below[index].named;

    if (below > whole)
        tenancy_fault(reader, own ? &own->place : &guarantee->place,
                      "the guarantees below tenant %s add up to %s, and its own is %s",
                      tenant->account.name, tenancy_say_amount(resource, below).text,
                      tenancy_say_amount(resource, whole).text);
    EACH_LEVEL (level, own ? tenant : NULL) {
        const struct tenancy_amount *quota = tenancy_amounts_find(&level->account.quota, resource);
        if (quota && quota->value < whole)
            tenancy_notes_warn(reader->notes, &own->place,
                               "tenant %s cannot use all of this guarantee: the quota of %s is %s",
                               tenant->account.name, level->account.name,
                               tenancy_say_amount(resource, quota->value).text);
    }
}

#define EACH_HOLDER(tenant, policy)                                                                \
    EACH_OF (tenant, (policy)->tenants, (policy)->tenant_count)                                    \
        if ((tenant)->guarantee)

void lending_finish(struct tenancy_reader *reader)
{
    const struct tenancy_policy *policy = reader->policy;

    if (reader->notes->faults || reader->arena->failed)
        return;
    EACH_HOLDER (tenant, policy)
        check_tenant(reader, tenant);
    if (reader->notes->faults || !policy->lending)
        return;

    size_t count = policy->lending->resource_count;
    EACH_HOLDER (tenant, policy)
        tenant->guarantee->below =
            tenancy_arena_alloc(reader->arena, count, sizeof(*tenant->guarantee->below));
    for (size_t index = 0; index < count && !reader->arena->failed; index++) {
        EACH_HOLDER (tenant, policy)
            claim(reader, tenant, index);
        EACH_HOLDER (tenant, policy)
            check_sums(reader, tenant, index);
    }
}
