/* From a description of the cluster to facts. A stored one may be damaged, so nothing is assumed.
 */
#include "base/list.h"
#include "base/why.h"
#include "model/lending.h"
#include "slurm/cluster.h"

#include <stdlib.h>
#include <string.h>

struct build {
    struct tenancy_facts *facts;
    struct tenancy_shape *shapes;
    size_t shape_count;
    bool damaged;
};

static const char *text_of(struct build *build, const json_t *object, const char *key)
{
    return tenancy_arena_strdup(&build->facts->arena,
                                json_string_value(json_object_get(object, key)));
}

static const char *needed_text(struct build *build, const json_t *object, const char *key)
{
    const char *text = text_of(build, object, key);

    build->damaged |= !text;
    return text ? text : "";
}

static uint64_t number_of(const json_t *object, const char *key, uint64_t if_missing)
{
    const json_t *value = json_object_get(object, key);

    if (json_is_null(value))
        return TENANCY_UNLIMITED;
    return json_is_integer(value) && json_integer_value(value) >= 0
               ? (uint64_t)json_integer_value(value)
               : if_missing;
}

static bool flag_of(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

/* Room for the items of a list, which may be missing; `*count` is 0 if there is no room. */
static void *room_for(struct build *build, const json_t *list, size_t size, size_t *count)
{
    void *items = tenancy_arena_alloc(&build->facts->arena, json_array_size(list) + 1, size);

    *count = items ? json_array_size(list) : 0;
    return items;
}

static bool is_index(struct build *build, const json_t *value, size_t count)
{
    bool valid = json_is_integer(value) && (uint64_t)json_integer_value(value) < count;

    build->damaged |= !valid;
    return valid;
}

static enum tenancy_grain grain_of(const json_t *object, enum tenancy_grain if_missing)
{
    static const char *const names[] = {[TENANCY_BY_NODE] = "node",
                                        [TENANCY_BY_SOCKET] = "socket",
                                        [TENANCY_BY_CORE] = "core",
                                        [TENANCY_BY_CPU] = "cpu"};
    const char *name = json_string_value(json_object_get(object, "grain"));

    for (size_t i = 0; name && i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return (enum tenancy_grain)i;
    return if_missing;
}

static void read_shape(struct build *build, const json_t *object, struct tenancy_shape *shape)
{
    const json_t *list = json_object_get(object, "gres");
    struct tenancy_node_gres *gres = room_for(build, list, sizeof(*gres), &shape->gres_count);

    shape->cpus = amount_max(number_of(object, "cpus", 1), 1);
    shape->sockets = amount_max(number_of(object, "sockets", 1), 1);
    shape->cpus_per_core = amount_max(number_of(object, "cpus_per_core", 1), 1);
    shape->cpus_per_socket = number_of(object, "cpus_per_socket", 0);
    shape->memory_mib = number_of(object, "memory_mib", 1);
    shape->gres = gres;
    for (size_t i = 0; i < shape->gres_count; i++) {
        const json_t *item = json_array_get(list, i);
        gres[i] = (struct tenancy_node_gres){.name = needed_text(build, item, "name"),
                                             .type = text_of(build, item, "type"),
                                             .count = number_of(item, "count", 1),
                                             .sockets = number_of(item, "sockets", 0)};
    }
}

static void read_nodes(struct build *build, const json_t *shown, const json_t *hidden)
{
    struct tenancy_facts *facts = build->facts;
    struct tenancy_node *node = tenancy_arena_alloc(
        &facts->arena, json_array_size(shown) + json_array_size(hidden) + 1, sizeof(*node));

    if (!node)
        return;
    facts->nodes = node;
    facts->node_count = json_array_size(shown);
    facts->hidden_count = json_array_size(hidden);
    tenancy_map_reserve(&facts->nodes_by_name, &facts->arena, facts->node_count);
    for (size_t i = 0; i < facts->node_count; i++, node++) {
        const json_t *item = json_array_get(shown, i);
        const json_t *shape = json_object_get(item, "shape");

        node->name = needed_text(build, item, "name");
        node->features = text_of(build, item, "features");
        if (is_index(build, shape, build->shape_count))
            node->shape = &build->shapes[json_integer_value(shape)];
        tenancy_map_put(&facts->nodes_by_name, &facts->arena, node->name, node);
    }
    for (size_t i = 0; i < facts->hidden_count; i++, node++) {
        node->name = needed_text(build, json_array_get(hidden, i), "name");
        tenancy_map_put(&facts->hidden_by_name, &facts->arena, node->name, node);
    }
}

static void read_set(struct build *build, const json_t *object, struct tenancy_node_set *set)
{
    const json_t *list = json_object_get(object, "nodes");

    set->hostlist = needed_text(build, object, "hostlist");
    set->nodes = room_for(build, list, sizeof(const struct tenancy_node *), &set->count);
    build->damaged |= set->count == 0;
    for (size_t i = 0; i < set->count; i++) {
        const json_t *number = json_array_get(list, i);
        if (!is_index(build, number, build->facts->node_count))
            return;
        set->nodes[i] = &build->facts->nodes[json_integer_value(number)];
        set->shape = set->nodes[i]->shape;
    }
}

static struct tenancy_memory_setting memory_of(const json_t *object, const char *key)
{
    const json_t *setting = json_object_get(object, key);

    return (struct tenancy_memory_setting){number_of(setting, "mib", 0),
                                           flag_of(setting, "per_cpu")};
}

static void read_partition(struct build *build, const json_t *object,
                           struct tenancy_partition *partition)
{
    const json_t *list = json_object_get(object, "sets");

    *partition = (struct tenancy_partition){
        .name = needed_text(build, object, "name"),
        .exclusive = flag_of(object, "exclusive"),
        .lends = flag_of(object, "lends"),
        .max_minutes = number_of(object, "max_minutes", TENANCY_UNLIMITED),
        .default_minutes = number_of(object, "default_minutes", TENANCY_UNSET),
        .min_nodes = number_of(object, "min_nodes", 0),
        .max_nodes = number_of(object, "max_nodes", TENANCY_UNLIMITED),
        .max_cpus_per_node = number_of(object, "max_cpus_per_node", TENANCY_UNLIMITED),
        .default_memory = memory_of(object, "default_memory"),
        .max_memory = memory_of(object, "max_memory"),
        .default_cpus_per_gpu = number_of(object, "default_cpus_per_gpu", 0),
        .default_mib_per_gpu = number_of(object, "default_mib_per_gpu", 0),
        .grain = grain_of(object, build->facts->grain),
        .memory_is_consumed = flag_of(object, "memory_is_consumed"),
        .hidden_nodes = number_of(object, "hidden_nodes", 0),
        .billing_weights = text_of(build, object, "billing_weights"),
        .qos = text_of(build, object, "qos"),
    };
    struct tenancy_node_set *sets = room_for(build, list, sizeof(*sets), &partition->set_count);
    partition->sets = sets;
    for (size_t i = 0; i < partition->set_count; i++)
        read_set(build, json_array_get(list, i), &sets[i]);
    if (flag_of(object, "default"))
        build->facts->default_partition = partition->name;
}

static void read_reservations(struct build *build, const json_t *list)
{
    struct tenancy_facts *facts = build->facts;
    size_t count = 0;
    struct tenancy_reservation *reservations = room_for(build, list, sizeof(*reservations), &count);

    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_array_get(list, i);

        reservations[i].partition = text_of(build, item, "partition");
        reservations[i].nodes = text_of(build, item, "nodes");
        tenancy_map_put(&facts->reservations_by_name, &facts->arena, text_of(build, item, "name"),
                        &reservations[i]);
    }
}

static void read_lending(struct build *build, const json_t *description)
{
    struct tenancy_facts *facts = build->facts;
    const json_t *names = json_object_get(description, "share_partitions");

    facts->no_requeue = flag_of(description, "no_requeue");
    facts->licenses = text_of(build, description, "licenses");
    for (size_t i = 0; i < json_array_size(names); i++) {
        char *name =
            tenancy_arena_strdup(&facts->arena, json_string_value(json_array_get(names, i)));
        tenancy_map_put(&facts->share_partitions, &facts->arena, name, name);
    }
    if (facts->share_partitions.count && !build->damaged && !facts->arena.failed)
        facts->pool = tenancy_pool_gather(facts, &facts->arena);
}

static void read_cluster(struct build *build, const json_t *description)
{
    struct tenancy_facts *facts = build->facts;
    const json_t *shapes = json_object_get(description, "shapes");
    const json_t *list = json_object_get(description, "partitions");

    facts->cluster = needed_text(build, description, "cluster");
    facts->grain = grain_of(description, TENANCY_BY_CORE);
    facts->one_task_per_core = flag_of(description, "one_task_per_core");
    facts->memory_is_consumed = flag_of(description, "memory_is_consumed");
    facts->prolog_at_alloc = flag_of(description, "prolog_at_alloc");
    if (flag_of(description, "bill_largest_and_gres"))
        facts->billing = TENANCY_BILL_LARGEST_AND_GRES;
    else if (flag_of(description, "bill_largest_only"))
        facts->billing = TENANCY_BILL_LARGEST;

    build->shapes = room_for(build, shapes, sizeof(*build->shapes), &build->shape_count);
    for (size_t i = 0; i < build->shape_count; i++)
        read_shape(build, json_array_get(shapes, i), &build->shapes[i]);
    read_nodes(build, json_object_get(description, "nodes"),
               json_object_get(description, "hidden"));
    read_reservations(build, json_object_get(description, "reservations"));

    struct tenancy_partition *partitions =
        room_for(build, list, sizeof(*partitions), &facts->partition_count);
    facts->partitions = partitions;
    for (size_t i = 0; i < facts->partition_count; i++)
        read_partition(build, json_array_get(list, i), &partitions[i]);
}

struct tenancy_facts *tenancy_facts_from(const json_t *description, struct tenancy_cause *why)
{
    if (number_of(description, "version", 0) != TENANCY_DESCRIPTION_VERSION)
        return because(why, "the description of the cluster is of an unknown version");
    struct build build = {.facts = calloc(1, sizeof(*build.facts))};
    if (!build.facts)
        return because(why, "out of memory");
    read_cluster(&build, description);
    read_lending(&build, description);
    if (!build.facts->arena.failed && !build.damaged)
        return build.facts;
    because(why, "%s",
            build.facts->arena.failed ? "out of memory"
                                      : "the description of the cluster is damaged");
    tenancy_facts_free(build.facts);
    return NULL;
}

void tenancy_facts_free(struct tenancy_facts *facts)
{
    if (facts)
        tenancy_arena_free(&facts->arena);
    free(facts);
}
