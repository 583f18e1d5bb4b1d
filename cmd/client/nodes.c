#include "client/nodes.h"

#include "client/inside.h"
#include "slurm/cluster.h"

/* From a Gres= such as gpu:a100:4(S:0),shard:16. */
static const char *tres_of(uint64_t cpus, uint64_t memory_mib, char *gres)
{
    static const char untyped[] = ":(null)";
    const char *list = textf("cpu=%" PRIu64 ",mem=%" PRIu64, cpus, memory_mib);

    for (char *at; gres && (at = strstr(gres, untyped));)
        memmove(at, at + strlen(untyped), strlen(at + strlen(untyped)) + 1);
    json_auto_t *items = tenancy_describe_gres(gres);
    EACH_ITEM (item, items) {
        const char *name = text_at(item, "name"), *type = text_at(item, "type");
        list = textf("%s,gres/%s=%lld", list, name, number_at(item, "count"));
        if (type)
            list = textf("%s,gres/%s:%s=%lld", list, name, type, number_at(item, "count"));
    }
    return list;
}

static void describe_node(node_info_t *node, const char *partitions, const char *cluster)
{
    uint32_t base = node->node_state & NODE_STATE_BASE, flags = node->node_state & NODE_STATE_FLAGS;
    bool is_out = base == NODE_STATE_DOWN ||
                  flags & (NODE_STATE_DRAIN | NODE_STATE_FAIL | NODE_STATE_NO_RESPOND);
    uint16_t cpus = 0;
    uint64_t memory_mib = 0;

    node_allocation(node, &cpus, &memory_mib);
    answer_with(&(struct node_record){
        .name = node->name,
        .cluster = cluster ? cluster : site_conf.cluster,
        .state = slurm_node_state_string(
            flags |
            (base == NODE_STATE_ALLOCATED && cpus < node->cpus_efctv ? NODE_STATE_MIXED : base)),
        .reason = node->reason,
        .partitions = partitions,
        .features = node->features,
        .architecture = node->arch,
        .version = node->version,
        .total = tres_of(node->cpus_efctv, node->real_memory - node->mem_spec_limit, node->gres),
        .allocated = tres_of(cpus, memory_mib, node->gres_used),
        .sockets = node->sockets,
        .cores_per_socket = node->cores,
        .threads_per_core = node->threads,
        .load = node->cpu_load < NO_VAL ? node->cpu_load / 100.0 : -1,
        .slurmd_started = node->slurmd_start_time,
        .is_up = !is_out && base != NODE_STATE_ERROR && base != NODE_STATE_FUTURE,
        .is_away = is_out || flags & (NODE_STATE_RES | NODE_STATE_MAINT | NODE_STATE_POWERING_DOWN |
                                      NODE_STATE_REBOOT_REQUESTED | NODE_STATE_REBOOT_ISSUED),
        .is_down = base == NODE_STATE_DOWN,
        .drains = flags & NODE_STATE_DRAIN,
        .is_busy = base == NODE_STATE_ALLOCATED || base == NODE_STATE_MIXED ||
                   flags & NODE_STATE_COMPLETING,
        .is_dynamic = flags & NODE_STATE_DYNAMIC_NORM,
        .answers = node->slurmd_start_time && base != NODE_STATE_DOWN &&
                   !(flags & (NODE_STATE_NO_RESPOND | NODE_STATE_POWERED_DOWN)),
    });
}

static bool is_ours(const partition_info_t *one)
{
    return strchr(one->name, '@') && tenancy_qos_is_share(site_conf.cluster, one->qos_char);
}

/* For each node, the site's own. slurmctld sends them only with the partitions. */
static const char **partitions_by_node(const partition_info_msg_t *all, uint32_t node_count)
{
    const char **names = NEW_LIST(const char *, node_count);

    EACH_OF (one, all->partition_array, all->record_count)
        for (const int32_t *range = is_ours(one) ? NULL : one->node_inx; range && *range >= 0;
             range += 2)
            for (int32_t at = range[0]; at <= range[1] && (uint32_t)at < node_count; at++)
                names[at] = joined(names[at], ",", one->name);
    return names;
}

static bool ask_nodes(const void *cluster)
{
    node_info_msg_t *nodes = NULL;
    partition_info_msg_t *partitions = NULL;

    if (slurm_load_node(0, &nodes, SHOW_ALL | SHOW_DETAIL | SHOW_LOCAL) != SLURM_SUCCESS ||
        slurm_load_partitions(0, &partitions, SHOW_ALL | SHOW_LOCAL) != SLURM_SUCCESS)
        return slurm_failed();
    const char **names = partitions_by_node(partitions, nodes->record_count);
    EACH_OF (node, nodes->node_array, nodes->record_count)
        if (node->name && *node->name)
            describe_node(node, names[node - nodes->node_array], cluster);
    return true;
}

bool nodes_read(struct asking how, node_list *nodes)
{
    struct question question = {RECORDS(struct node_record, sockets), .ask = ask_nodes, how.cluster,
                                "nodes"};

    return (nodes->items = client_ask(question, how, &nodes->count));
}

static const char *likeness_of(const partition_info_t *one)
{
    const char *const texts[] = {one->nodes,        one->allow_accounts,     one->allow_alloc_nodes,
                                 one->allow_groups, one->allow_qos,          one->deny_accounts,
                                 one->deny_qos,     one->billing_weights_str};
    const char *all =
        textf("%u %u %u %u %u %u %" PRIu64 " %" PRIu64 " %u", one->max_time, one->default_time,
              one->min_nodes, one->max_nodes, one->max_cpus_per_node, one->max_share,
              one->def_mem_per_cpu, one->max_mem_per_cpu,
              (unsigned)(one->flags &
                         (PART_FLAG_ROOT_ONLY | PART_FLAG_REQ_RESV | PART_FLAG_EXCLUSIVE_USER)));

    EACH_OF (text, texts, COUNT_OF(texts))
        all = textf("%s %s", all, text_or(*text, ""));
    return all;
}

static bool ask_partitions(MAYBE_UNUSED const void *nothing)
{
    partition_info_msg_t *all = NULL;

    if (slurm_load_partitions(0, &all, SHOW_ALL) != SLURM_SUCCESS)
        return slurm_failed();
    EACH_OF (one, all->partition_array, all->record_count)
        answer_with(&(struct partition_record){
            one->name, one->qos_char, likeness_of(one), one->priority_tier, one->grace_time,
            one->state_up & PARTITION_SUBMIT, one->state_up & PARTITION_SCHED,
            one->preempt_mode != PREEMPT_MODE_OFF, is_ours(one)});
    return true;
}

bool partitions_read(struct asking how, partition_list *partitions)
{
    struct question question = {RECORDS(struct partition_record, tier), .ask = ask_partitions};

    return (partitions->items = client_ask(question, how, &partitions->count));
}

static bool ask_reservations(MAYBE_UNUSED const void *nothing)
{
    reserve_info_msg_t *all = NULL;

    if (slurm_load_reservations(0, &all) != SLURM_SUCCESS)
        return slurm_failed();
    EACH_OF (one, all->reservation_array, all->record_count)
        answer_with(&(struct reservation_record){
            one->name, one->node_list, one->accounts, one->users, one->end_time,
            one->flags & RESERVE_FLAG_MAGNETIC, one->flags & RESERVE_FLAG_FLEX});
    return true;
}

bool reservations_read(reservation_list *reservations)
{
    struct question question = {RECORDS(struct reservation_record, end), .ask = ask_reservations};

    return (reservations->items = client_ask(question, (struct asking){0}, &reservations->count));
}

/* slurmd passes data on to a socket of its node for whoever asks, and answers with the error if it
 * cannot. That needs no service, and nothing new on the node. */
static bool ask_file(const void *about)
{
    char *const *node_and_path = about;
    char *list = node_and_path[0]; /* which is replaced only if it has several */
    int error = slurm_forward_data(&list, node_and_path[1], 1, "");

    answer_with(&(enum presence){error == ENOENT         ? ABSENT
                                 : error == ECONNREFUSED ? PRESENT
                                                         : UNKNOWN});
    return true;
}

enum presence node_has_file(const char *node, const char *path, int seconds)
{
    struct question question = {sizeof(enum presence), 0, .ask = ask_file,
                                (const char *[]){node, path}};
    const enum presence *presence = client_ask(question, (struct asking){.seconds = seconds}, NULL);

    return presence ? *presence : UNKNOWN;
}

const char *hostlist_of(json_t *nodes)
{
    void *hosts = must(slurm_hostlist_create(NULL)); /* its type differs between versions */
    size_t size = 16;

    EACH_PAIR (name, value, nodes) {
        slurm_hostlist_push_host(hosts, name);
        size += strlen(name) + 3;
    }
    slurm_hostlist_uniq(hosts);
    char *text = NEW_LIST(char, size);
    slurm_hostlist_ranged_string(hosts, size, text);
    slurm_hostlist_destroy(hosts);
    return text;
}
