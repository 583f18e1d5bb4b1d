/* The partitions, QOS and kinds of job that are open to a user. */
#include "admit/regime.h"
#include "base/list.h"

#include <strings.h>

const struct tenancy_partition *tenancy_partition_find(const struct tenancy_facts *facts,
                                                       const char *name)
{
    for (size_t i = 0; facts && name && i < facts->partition_count; i++)
        if (strcmp(facts->partitions[i].name, name) == 0)
            return &facts->partitions[i];
    return NULL;
}

static const char *say_open_partitions(struct admission *admission)
{
    const struct tenancy_tenant *tenant = admission->tenant;
    const char **names =
        tenancy_arena_alloc(&admission->verdict->arena, tenant->partition_count, sizeof(*names));
    size_t count = 0;

    for (size_t i = 0; names && i < tenant->partition_count; i++) {
        struct tenancy_layers layers;
        const char *name = tenant->partitions[i].partition;
        if (tenancy_layers_of_partition(&layers, tenant, admission->verdict->role, name))
            names[count++] = name;
    }
    return admission_say_names(admission, names, count);
}

static void refuse_partition(struct admission *admission, const struct venue *venue)
{
    const struct tenancy_access *access = venue->layers.access;
    enum tenancy_level level = access && venue->layers.role ? TENANCY_OF_ROLE : TENANCY_OF_TENANT;

    tenancy_verdict_refuse(
        admission->verdict, "partitions",
        access ? &access->roles.place : &admission->tenant->partitions_place,
        "partition %s%s is not open to %s, which may use %s (--partition).",
        tenancy_say_text(venue->name).text, admission->job->partition ? "" : ", the default one,",
        tenancy_say_level(&venue->layers, level).text, say_open_partitions(admission));
}

static void add_venue(struct admission *admission, const char *name, bool check)
{
    struct venue *venue = &admission->venues[admission->venue_count++];

    venue->name = name;
    venue->partition = tenancy_partition_find(admission->facts, name);
    if (name && admission->tenant &&
        !tenancy_layers_of_partition(&venue->layers, admission->tenant, admission->verdict->role,
                                     name) &&
        check)
        refuse_partition(admission, venue);
}

static bool make_room(struct admission *admission, size_t count)
{
    admission->venues =
        tenancy_arena_alloc(&admission->verdict->arena, count, sizeof(*admission->venues));
    return admission->venues;
}

static void add_unnamed_venues(struct admission *admission, bool check)
{
    const struct tenancy_facts *facts = admission->facts;
    const struct tenancy_tenant *tenant = admission->tenant;
    bool restricted = tenant && tenant->partitions_place.line;

    /* A reservation brings its own partition, which could be any. */
    if (admission->job->reservation && restricted) {
        tenancy_verdict_refuse(admission->verdict, "partitions", &tenant->partitions_place,
                               "with --reservation, give --partition too: %s.",
                               say_open_partitions(admission));
    } else if (admission->job->reservation && facts && facts->partition_count) {
        bool room = make_room(admission, facts->partition_count);
        for (size_t i = 0; room && i < facts->partition_count; i++)
            add_venue(admission, facts->partitions[i].name, false);
        return;
    }

    if (!facts && restricted)
        tenancy_verdict_detail(admission->verdict, "partitions", &tenant->partitions_place,
                               "the default partition is not known, so its limits are not judged.");
    if (make_room(admission, 1))
        add_venue(admission, facts ? facts->default_partition : NULL,
                  check && !admission->job->reservation);
}

void access_find_venues(struct admission *admission, bool check)
{
    struct tenancy_verdict *verdict = admission->verdict;
    struct span name;
    size_t count = 0;

    admission->venue_count = 0;
    for (const char *list = admission->job->partition;
         count <= TENANCY_MAX_VENUES && list_take(&list, &name);)
        count++;
    if (count > TENANCY_MAX_VENUES) {
        tenancy_verdict_refuse(verdict, "partitions", NULL, "a job can name at most %d partitions.",
                               TENANCY_MAX_VENUES);
    } else if (count == 0) {
        add_unnamed_venues(admission, check);
    } else if (make_room(admission, count)) {
        for (const char *list = admission->job->partition; list_take(&list, &name);)
            add_venue(admission, tenancy_arena_copy(&verdict->arena, name.text, name.length),
                      check);
    }
    regimes_settle(admission);
}

void access_check_kind(struct admission *admission)
{
    const struct tenancy_layers *layers = NULL;
    bool batch = admission->job->kind == TENANCY_BATCH;

    for (size_t i = 0; (layers = admission_layers(admission, i)); i++) {
        enum tenancy_level level = TENANCY_OF_DEFAULTS;
        const struct tenancy_number *kinds = tenancy_layers_number(layers, LIMIT_KINDS, &level);
        if (!kinds || (kinds->value & admission->job->kind))
            continue;
        const char *advice = batch ? "; use srun or salloc" : "; use sbatch";
        tenancy_verdict_refuse(admission->verdict, "kinds", &kinds->place,
                               "%s allows no %s jobs%s.", tenancy_say_level(layers, level).text,
                               batch ? "batch" : "interactive", kinds->value ? advice : "");
    }
}

static bool has_qos(const struct tenancy_names *allowed, struct span qos)
{
    for (size_t i = 0; i < allowed->count; i++)
        if (!strncasecmp(allowed->items[i], qos.text, qos.length) && !allowed->items[i][qos.length])
            return true;
    return false;
}

const char *access_qos(struct admission *admission)
{
    const struct tenancy_request *job = admission->job;
    const struct tenancy_accounting *accounting = job->user->accounting;

    if (job->qos && job->qos[strspn(job->qos, ",")])
        return job->qos;
    if (!accounting || !job->account)
        return NULL;
    return accounting->default_qos(accounting->context, job->account,
                                   admission_first_partition(admission));
}

void access_check_qos(struct admission *admission)
{
    const struct tenancy_layers *layers = NULL;

    for (size_t i = 0; (layers = admission_layers(admission, i)); i++) {
        enum tenancy_level level = TENANCY_OF_DEFAULTS;
        const struct tenancy_names *allowed = tenancy_layers_names(layers, LIMIT_QOS, &level);
        const char *all = allowed ? access_qos(admission) : NULL;
        struct span qos;
        for (const char *list = all; list_take(&list, &qos);) {
            if (has_qos(allowed, qos))
                continue;
            const char *name = tenancy_arena_copy(&admission->verdict->arena, qos.text, qos.length);
            tenancy_verdict_refuse(admission->verdict, "qos", &allowed->place,
                                   "QOS %s%s is not open to %s, which may use %s (--qos).",
                                   tenancy_say_text(name).text,
                                   all == admission->job->qos ? "" : ", your default one,",
                                   tenancy_say_level(layers, level).text,
                                   admission_say_names(admission, allowed->items, allowed->count));
            break;
        }
    }
}
