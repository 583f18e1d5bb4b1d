/* Slurm's nodes, partitions and configuration as a description in JSON. facts.c reads it. */
#include "base/hostlist.h"
#include "base/why.h"
#include "model/lending.h"
#include "model/licenses.h"
#include "slurm/cluster.h"
#include "slurm/renamed.h"

#include <errno.h>
#include <slurm/slurm.h>
#include <stdlib.h>
#include <string.h>

struct survey {
    slurm_conf_t *conf;
    node_info_msg_t *nodes;
    partition_info_msg_t *partitions;
    reserve_info_msg_t *reservations;
    json_t *shapes;
    json_t *shape_numbers; /* by a shape's text */
    json_t *node_list;
    json_t *shares;               /* the names of the partitions of lending.h */
    const partition_info_t **own; /* the others, and then NULL */
    /* For each of Slurm's records: its place in node_list, and its shape; -1 if it is hidden. */
    struct record {
        json_int_t node;
        json_int_t shape;
    } * records;
};

/* Null stands for unlimited. */
static json_t *limit(uint32_t value)
{
    return value == INFINITE || value == NO_VAL ? json_null() : json_integer(value);
}

/* Text that is not UTF-8 counts as none. NULL: out of memory. */
static json_t *optional_text(const char *text)
{
    errno = 0;
    json_t *string = text && *text ? json_string(text) : NULL;
    return string || errno == ENOMEM ? string : json_null();
}

static json_t *describe_shape(const node_info_t *node)
{
    bool threads_count = node->cpus > (uint32_t)node->sockets * node->cores;
    uint64_t memory = node->real_memory - amount_min(node->mem_spec_limit, node->real_memory);

    return json_pack(
        "{si si si si sI so}", "cpus", node->cpus_efctv ? node->cpus_efctv : node->cpus, "sockets",
        node->sockets, "cpus_per_core", threads_count ? node->threads : 1, "cpus_per_socket",
        node->cores * (threads_count ? node->threads : 1), "memory_mib",
        (json_int_t)amount_min(memory, TENANCY_HUGE), "gres", tenancy_describe_gres(node->gres));
}

/* -1: out of memory. */
static json_int_t shape_number(struct survey *survey, const node_info_t *node)
{
    json_auto_t *shape = describe_shape(node);
    errno = 0;
    char *text = json_dumps(shape, JSON_COMPACT);
    bool whole = text && errno != ENOMEM; /* jansson may leave out a key, and carry on */
    json_t *known = text ? json_object_get(survey->shape_numbers, text) : NULL;
    json_int_t number =
        known ? json_integer_value(known) : (json_int_t)json_array_size(survey->shapes);

    if (!whole ||
        (!known && (json_object_set_new(survey->shape_numbers, text, json_integer(number)) ||
                    json_array_append(survey->shapes, shape))))
        number = -1;
    free(text);
    return number;
}

static bool describe_nodes(struct survey *survey)
{
    for (uint32_t i = 0; i < survey->nodes->record_count; i++) {
        const node_info_t *node = &survey->nodes->node_array[i];
        struct record *record = &survey->records[i];

        *record = (struct record){-1, -1};
        if (!node->name || !*node->name)
            continue;
        record->node = (json_int_t)json_array_size(survey->node_list);
        record->shape = shape_number(survey, node);
        if (record->shape < 0 ||
            json_array_append_new(survey->node_list, json_pack("{ss sI so}", "name", node->name,
                                                               "shape", record->shape, "features",
                                                               optional_text(node->features))))
            return false;
    }
    return true;
}

static json_t *describe_hostlist(const struct survey *survey, const json_t *numbers)
{
    void *hosts = slurm_hostlist_create(NULL); /* its type differs between versions */
    size_t size = 16;

    if (!hosts)
        return NULL;
    for (size_t i = 0; i < json_array_size(numbers); i++) {
        size_t number = (size_t)json_integer_value(json_array_get(numbers, i));
        json_t *name = json_object_get(json_array_get(survey->node_list, number), "name");
        slurm_hostlist_push_host(hosts, json_string_value(name));
        size += json_string_length(name) + 3;
    }
    char *text = malloc(size);
    json_t *hostlist =
        text && slurm_hostlist_ranged_string(hosts, size, text) >= 0 ? json_string(text) : NULL;
    free(text);
    slurm_hostlist_destroy(hosts);
    return hostlist;
}

static json_t *describe_sets(const struct survey *survey, const partition_info_t *partition,
                             uint32_t *shown)
{
    size_t shape_count = json_array_size(survey->shapes);
    json_t **by_shape = calloc(shape_count + 1, sizeof(json_t *));
    json_auto_t *sets = json_array();
    bool whole = by_shape && sets;

    /* node_inx holds the first and last record of each range, and ends with -1. */
    for (const int32_t *range = partition->node_inx; whole && range && range[0] >= 0; range += 2) {
        for (int32_t i = range[0]; i <= range[1] && (uint32_t)i < survey->nodes->record_count;
             i++) {
            const struct record *record = &survey->records[i];
            if (record->node < 0)
                continue;
            if (!by_shape[record->shape])
                by_shape[record->shape] = json_array();
            whole &= !json_array_append_new(by_shape[record->shape], json_integer(record->node));
            ++*shown;
        }
    }
    for (size_t i = 0; by_shape && i < shape_count; i++)
        if (by_shape[i])
            whole &= !json_array_append_new(sets, json_pack("{so so}", "hostlist",
                                                            describe_hostlist(survey, by_shape[i]),
                                                            "nodes", by_shape[i]));
    free((void *)by_shape);
    return whole ? json_incref(sets) : NULL;
}

static json_t *describe_memory(uint64_t own, uint64_t cluster_wide)
{
    uint64_t setting = own & ~MEM_PER_CPU && own < NO_VAL64 ? own : cluster_wide;

    if (setting >= NO_VAL64)
        setting = 0;
    return json_pack("{sI sb}", "mib", (json_int_t)(setting & ~MEM_PER_CPU), "per_cpu",
                     (setting & ~MEM_PER_CPU) && (setting & MEM_PER_CPU));
}

/* `list` and the iterator are Slurm's, whose names differ between versions. */
static json_int_t job_default(void *list, uint16_t type, json_int_t otherwise)
{
    if (!list)
        return otherwise;
    void *iterator = slurm_list_iterator_create(list);
    for (const job_defaults_t *item; (item = slurm_list_next(iterator));)
        if (item->type == type && item->value < NO_VAL64)
            otherwise = (json_int_t)amount_min(item->value, TENANCY_HUGE);
    slurm_list_iterator_destroy(iterator);
    return otherwise;
}

static const char *describe_grain(const slurm_conf_t *conf, uint16_t parameters)
{
    if (conf->select_type && strstr(conf->select_type, "linear"))
        return "node";
    if (parameters & CR_SOCKET)
        return "socket";
    return parameters & CR_CPU ? "cpu" : "core";
}

static bool has_share(const struct survey *survey, const partition_info_t *partition,
                      const char *share)
{
    size_t length = strlen(partition->name);

    for (size_t i = 0; i < json_array_size(survey->shares); i++) {
        const char *name = json_string_value(json_array_get(survey->shares, i));
        if (!strncmp(name, partition->name, length) && name[length] == '@' &&
            !strcmp(name + length + 1, share))
            return true;
    }
    return false;
}

static bool part_partitions(struct survey *survey)
{
    const partition_info_t **next = survey->own;

    EACH_OF (partition, survey->partitions->partition_array, survey->partitions->record_count)
        if (!strchr(partition->name, '@') ||
            !tenancy_qos_is_share(survey->conf->cluster_name, partition->qos_char))
            *next++ = partition;
        else if (json_array_append_new(survey->shares, json_string(partition->name)))
            return false;
    return true;
}

static json_t *describe_licenses(const char *list)
{
    struct tenancy_arena arena = {0};
    const char *names = NULL;

    for (struct tenancy_license one; tenancy_license_take(&list, &one);)
        if (one.of_share)
            names = list_join(&arena, names,
                              tenancy_arena_copy(&arena, one.name.text, one.name.length));
    json_t *text = arena.failed ? NULL : optional_text(names);
    tenancy_arena_free(&arena);
    return text;
}

static json_t *describe_partition(const struct survey *survey, const partition_info_t *partition)
{
    const slurm_conf_t *conf = survey->conf;
    uint16_t select = conf->select_type_param;
    uint32_t shown = 0;
    json_auto_t *sets = describe_sets(survey, partition, &shown);
    json_int_t per_gpu[2];

    if (partition->cr_type && (select & (CR_SOCKET | CR_CORE)))
        select = partition->cr_type;
    for (size_t i = 0; i < COUNT_OF(per_gpu); i++) {
        uint16_t type = i ? JOB_DEF_MEM_PER_GPU : JOB_DEF_CPU_PER_GPU;
        per_gpu[i] = job_default(partition->job_defaults_list, type,
                                 job_default(conf->job_defaults_list, type, 0));
    }
    json_t *default_minutes = NULL;
    if (partition->default_time != NO_VAL && !(default_minutes = limit(partition->default_time)))
        return NULL;
    /* clang-format off */
    return json_pack("{ss sb sb sO sI sb so so* sI so so so so sI sI ss sb so so}",
        "name", partition->name,
        "lends", has_share(survey, partition, TENANCY_COMMON) && has_share(survey, partition, TENANCY_BORROW),
        "default", (partition->flags & PART_FLAG_DEFAULT) != 0,
        "sets", sets,
        "hidden_nodes", (json_int_t)(partition->total_nodes - amount_min(shown, partition->total_nodes)),
        "exclusive", partition->max_share == 0,
        "max_minutes", limit(partition->max_time),
        "default_minutes", default_minutes,
        "min_nodes", (json_int_t)partition->min_nodes,
        "max_nodes", limit(partition->max_nodes),
        "max_cpus_per_node", limit(partition->max_cpus_per_node),
        "default_memory", describe_memory(partition->def_mem_per_cpu, conf->def_mem_per_cpu),
        "max_memory", describe_memory(partition->max_mem_per_cpu, conf->max_mem_per_cpu),
        "default_cpus_per_gpu", per_gpu[0],
        "default_mib_per_gpu", per_gpu[1],
        "grain", describe_grain(conf, select),
        "memory_is_consumed", (select & CR_MEMORY) != 0,
        "qos", optional_text(partition->qos_char),
        "billing_weights", optional_text(partition->billing_weights_str));
    /* clang-format on */
}

static json_t *describe_reservations(const reserve_info_msg_t *reservations)
{
    json_auto_t *list = json_array();

    for (uint32_t i = 0; i < reservations->record_count; i++) {
        const reserve_info_t *one = &reservations->reservation_array[i];
        bool any_nodes = one->flags & (RESERVE_FLAG_FLEX | RESERVE_FLAG_ANY_NODES);

        if (json_array_append_new(list,
                                  json_pack("{so so so}", "name", optional_text(one->name),
                                            "partition", optional_text(one->partition), "nodes",
                                            optional_text(any_nodes ? NULL : one->node_list))))
            return NULL;
    }
    return json_incref(list);
}

struct hiding {
    json_t *seen; /* {NAME: true} */
    json_t *hidden;
};

static bool add_if_hidden(const char *name, void *context)
{
    struct hiding *hiding = context;

    return json_object_get(hiding->seen, name) ||
           (json_object_set_new(hiding->seen, name, json_true()) == 0 &&
            json_array_append_new(hiding->hidden, json_pack("{ss}", "name", name)) == 0);
}

/* Future nodes, and in Slurm 22.05 cloud nodes that are off. */
static json_t *describe_hidden(const struct survey *survey, const json_t *partitions)
{
    json_auto_t *seen = json_object();
    json_auto_t *hidden = json_array();
    bool whole = seen && hidden;

    for (size_t i = 0; whole && survey->own[i]; i++) {
        const char *names = survey->own[i]->nodes;
        if (!names ||
            !json_integer_value(json_object_get(json_array_get(partitions, i), "hidden_nodes")))
            continue;
        for (size_t j = json_object_size(seen); j < json_array_size(survey->node_list); j++) {
            const json_t *name = json_object_get(json_array_get(survey->node_list, j), "name");
            whole &= json_object_set_new(seen, json_string_value(name), json_true()) == 0;
        }
        whole =
            whole && tenancy_hostlist_each(names, add_if_hidden, &(struct hiding){seen, hidden});
    }
    return whole ? json_incref(hidden) : NULL;
}

static bool prolog_at_alloc(const slurm_conf_t *conf)
{
#ifdef PROLOG_FLAG_RUN_IN_JOB
    if (conf->prolog_flags & PROLOG_FLAG_RUN_IN_JOB)
        return false;
#endif
    return conf->prolog_flags & PROLOG_FLAG_ALLOC;
}

static json_t *describe(struct survey *survey)
{
    const slurm_conf_t *conf = survey->conf;

    if (!survey->records || !survey->shapes || !survey->shape_numbers || !survey->own ||
        !survey->shares || !describe_nodes(survey) || !part_partitions(survey))
        return NULL;
    json_auto_t *partitions = json_array();
    for (size_t i = 0; survey->own[i]; i++)
        if (json_array_append_new(partitions, describe_partition(survey, survey->own[i])))
            return NULL;
    /* clang-format off */
    return json_pack("{si so ss sb sb sb sb sb sO sO so sO so sb so sO}",
        "version", TENANCY_DESCRIPTION_VERSION,
        "cluster", optional_text(conf->cluster_name),
        "grain", describe_grain(conf, conf->select_type_param),
        "one_task_per_core", (conf->select_type_param & CR_ONE_TASK_PER_CORE) != 0,
        "memory_is_consumed", (conf->select_type_param & CR_MEMORY) != 0,
        "prolog_at_alloc", prolog_at_alloc(conf),
        "bill_largest_only", (conf->priority_flags & PRIORITY_FLAGS_MAX_TRES) != 0,
        "bill_largest_and_gres", (conf->priority_flags & PRIORITY_FLAGS_MAX_TRES_GRES) != 0,
        "shapes", survey->shapes,
        "nodes", survey->node_list,
        "hidden", describe_hidden(survey, partitions),
        "partitions", partitions,
        "reservations", describe_reservations(survey->reservations),
        "no_requeue", !conf->job_requeue,
        "licenses", describe_licenses(conf->licenses),
        "share_partitions", survey->shares);
    /* clang-format on */
}

json_t *tenancy_cluster_describe(struct tenancy_cause *why)
{
    struct survey survey = {0};
    json_t *description = NULL;

    if (slurm_load_ctl_conf(0, &survey.conf) || slurm_load_node(0, &survey.nodes, SHOW_ALL) ||
        slurm_load_partitions(0, &survey.partitions, SHOW_ALL) ||
        slurm_load_reservations(0, &survey.reservations)) {
        because(why, "%s", slurm_strerror(errno));
    } else if (!survey.conf || !survey.nodes || !survey.partitions || !survey.reservations) {
        because(why, "the controller's answer is empty");
    } else {
        survey.records = calloc((size_t)survey.nodes->record_count + 1, sizeof(*survey.records));
        survey.shapes = json_array();
        survey.shape_numbers = json_object();
        survey.node_list = json_array();
        survey.shares = json_array();
        survey.own =
            calloc((size_t)survey.partitions->record_count + 1, sizeof(partition_info_t *));
        description = describe(&survey);
        if (!description)
            because(why, "out of memory, or a node's or partition's name is not UTF-8");
    }
    free(survey.records);
    free((void *)survey.own);
    json_decref(survey.shares);
    json_decref(survey.shapes);
    json_decref(survey.shape_numbers);
    json_decref(survey.node_list);
    if (survey.conf)
        slurm_free_ctl_conf(survey.conf);
    if (survey.nodes)
        slurm_free_node_info_msg(survey.nodes);
    if (survey.partitions)
        slurm_free_partition_info_msg(survey.partitions);
    if (survey.reservations)
        slurm_free_reservation_info_msg(survey.reservations);
    return description;
}
