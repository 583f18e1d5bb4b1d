#include "policy/shares.h"

#include "client/nodes.h"
#include "model/licenses.h"
#include "util/tres.h"

struct share_use *share_of(const struct shares *shares, const struct tenancy_tenant *holder)
{
    const struct tenancy_policy *policy = shares->policy;

    return shares->of_tenant[holder ? (size_t)(holder - policy->tenants) : policy->tenant_count];
}

const struct tenancy_tenant *share_holder_of(const struct shares *shares,
                                             const struct job_record *job)
{
    const struct tenancy_account *account =
        account_named(shares->policy, job->share ? job->share : job->account);

    return tenancy_share_holder(account ? account->tenant : NULL);
}

uint64_t share_need(const struct shares *shares, const struct job_record *job, size_t index)
{
    return tenancy_license_count(job->licenses, span_of(shares->lending->resources[index].license));
}

size_t share_lacks(const struct shares *shares, const struct job_record *job)
{
    const struct share_use *uses = share_of(shares, share_holder_of(shares, job));
    size_t index = 0;

    for (; index < shares->lending->resource_count; index++) {
        uint64_t need = share_need(shares, job, index);
        if (need && uses[index].used + need > uses[index].guaranteed)
            break;
    }
    return index;
}

static bool runs_in_pool(const struct tenancy_facts *facts, const struct job_record *job)
{
    EACH_OF (partition, facts->partitions, facts->partition_count)
        if (partition->lends && same_text(partition->name, job->partition))
            return true;
    return false;
}

static void add_job(struct shares *shares, const struct job_record *job)
{
    struct share_use *uses = share_of(shares, share_holder_of(shares, job));

    for (size_t i = 0; i < shares->lending->resource_count; i++) {
        const struct tenancy_resource *resource = &shares->lending->resources[i].resource;
        if (job->share)
            uses[i].used += share_need(shares, job, i);
        else if (job->borrows)
            uses[i].borrowed += share_need(shares, job, i);
        else if (runs_in_pool(shares->facts, job))
            shares->outside[i] += tres_amount(job->tres, tenancy_say_tres(resource).text);
    }
}

static uint64_t less(uint64_t amount, uint64_t taken)
{
    return amount - amount_min(amount, taken);
}

/* Borrowers take their own share's idle part first. */
static void apportion(const struct shares *shares, size_t index)
{
    size_t count = shares->policy->tenant_count + 1;
    uint64_t spare = 0, wanted = 0;

    EACH_OF (uses, shares->of_tenant, count) {
        const struct share_use *use = *uses ? &(*uses)[index] : &(struct share_use){0};
        spare += less(use->guaranteed, use->used + use->borrowed);
        wanted += less(use->borrowed, less(use->guaranteed, use->used));
    }
    wanted = amount_min(wanted, spare);
    EACH_OF (uses, shares->of_tenant, count) {
        struct share_use *use = *uses ? &(*uses)[index] : &(struct share_use){0};
        uint64_t own = less(use->guaranteed, use->used + use->borrowed);
        use->lent = own && spare ? (wanted * own + spare / 2) / spare : 0;
        wanted -= use->lent;
        spare -= own;
    }
}

static struct share_use *new_share(const struct shares *shares, const struct tenancy_tenant *holder)
{
    struct share_use *uses = NEW_LIST(struct share_use, shares->lending->resource_count);

    for (size_t i = 0; i < shares->lending->resource_count; i++)
        uses[i].guaranteed = tenancy_share_amount(shares->lending, &shares->facts->pool, holder, i);
    return uses;
}

struct shares *shares_sum(const struct tenancy_policy *policy, const struct tenancy_facts *facts,
                          const job_list *jobs)
{
    const struct tenancy_lending *lending = tenancy_lending_on(policy, facts->cluster);

    if (!lending || !facts->pool.nodes)
        return NULL;
    struct shares *shares = NEW(struct shares);
    *shares = (struct shares){policy, lending, facts,
                              .of_tenant = NEW_LIST(struct share_use *, policy->tenant_count)};
    shares->of_tenant[policy->tenant_count] = new_share(shares, NULL);
    EACH_TENANT (tenant, policy)
        if (tenant->guarantee)
            shares->of_tenant[tenant - policy->tenants] = new_share(shares, tenant);
    EACH (job, jobs)
        if ((job->phase == JOB_RUNS || job->phase == JOB_IS_SUSPENDED) &&
            same_text(job->cluster, facts->cluster))
            add_job(shares, job);
    for (size_t i = 0; i < lending->resource_count; i++)
        apportion(shares, i);
    return shares;
}

void share_describe(json_t *rows, const struct shares *shares, const struct tenancy_tenant *holder)
{
    const struct share_use *use = share_of(shares, holder);

    EACH_OF (guaranteed, shares->lending->resources, shares->lending->resource_count) {
        append(rows, pack("{ss? ss sI sI sI sI}", "tenant", holder ? holder->account.name : NULL,
                          "resource",
                          lower_case(textf("%s", tenancy_say_resource(&guaranteed->resource).text)),
                          "guaranteed", (json_int_t)use->guaranteed, "used", (json_int_t)use->used,
                          "lent", (json_int_t)use->lent, "borrowed", (json_int_t)use->borrowed));
        use++;
    }
}

const struct column share_columns[] = {
    {"SHARE OF", "tenant", COLUMN_TEXT},
    {"RESOURCE", "resource", COLUMN_TEXT},
    {"GUARANTEED", "guaranteed", COLUMN_NUMBER},
    {"USED", "used", COLUMN_NUMBER},
    {"LENT", "lent", COLUMN_NUMBER},
    {"BORROWED", "borrowed", COLUMN_NUMBER},
    {0},
};

json_t *share_rows(json_t *rows)
{
    EACH_ITEM (row, rows)
        if (!text_at(row, "tenant"))
            put(row, "tenant", json_string("(common)"));
    return rows;
}

void shares_note_shortfall(const struct shares *shares, struct asking how)
{
    const struct tenancy_facts *facts = shares->facts;
    uint64_t away[TENANCY_MAX_GUARANTEED] = {0};
    json_t *names = NEW_OBJECT;
    node_list nodes = {0};

    if (!nodes_read(how, &nodes))
        add_note("whether the lent nodes are up is not known: %s", failure());
    EACH (node, &nodes) {
        const struct tenancy_node *known = tenancy_map_find(&facts->nodes_by_name, node->name);
        if (!node->is_away || !known || !facts->pool.has[known - facts->nodes])
            continue;
        put(names, node->name, json_true());
        for (size_t i = 0; i < shares->lending->resource_count; i++)
            away[i] += tenancy_pool_amount(&(struct tenancy_pool){1, .total = *known->shape},
                                           &shares->lending->resources[i].resource);
    }
    for (size_t i = 0; i < shares->lending->resource_count; i++) {
        const struct tenancy_resource *resource = &shares->lending->resources[i].resource;
        struct tenancy_words all =
            tenancy_say_amount(resource, tenancy_pool_amount(&facts->pool, resource));
        if (away[i])
            add_note("%" PRIu64 " of the %s that are shared out are down or reserved (%s); no "
                     "guarantee is lowered, so not all can be met at once",
                     away[i], all.text, hostlist_of(names));
        if (shares->outside[i])
            add_note("%" PRIu64 " of the %s that are shared out are held by jobs in no share: "
                     "exempt, in a reservation, or older than the guarantees",
                     shares->outside[i], all.text);
    }
}
