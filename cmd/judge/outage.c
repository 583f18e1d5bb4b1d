#include "judge/outage.h"

#include "admit/size/fit.h"
#include "client/client.h"

#include <slurm/slurm.h>

enum {
    PATIENCE_SECONDS = 4,
};

struct question {
    const struct tenancy_request *job;
    const struct tenancy_facts *facts;
};

static bool is_away(const node_info_t *node)
{
    return (node->node_state & NODE_STATE_BASE) == NODE_STATE_DOWN ||
           (node->node_state & (NODE_STATE_DRAIN | NODE_STATE_FAIL | NODE_STATE_NO_RESPOND |
                                NODE_STATE_RES | NODE_STATE_MAINT | NODE_STATE_POWERING_DOWN |
                                NODE_STATE_REBOOT_REQUESTED | NODE_STATE_REBOOT_ISSUED));
}

static json_t *list_away(const node_info_msg_t *nodes)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = must(open_memstream(&text, &size));

    for (uint32_t i = 0; i < nodes->record_count; i++)
        if (nodes->node_array[i].name && is_away(&nodes->node_array[i]))
            fprintf(out, "%s%s", ftell(out) ? "," : "", nodes->node_array[i].name);
    json_t *list = fclose(out) == 0 ? json_string(text) : NULL;
    free(text);
    return list;
}

/* In a child, which frees all by ending. */
static json_t *ask(const void *context, struct tenancy_cause *why)
{
    const struct question *question = context;
    slurm_conf_t *conf = NULL;
    partition_info_msg_t *partitions = NULL;
    node_info_msg_t *nodes = NULL;
    bool all_down = true;

    (void)why;
    if (slurm_load_ctl_conf(0, &conf) || slurm_load_partitions(0, &partitions, SHOW_ALL) ||
        slurm_load_node(0, &nodes, SHOW_ALL) || !conf || !partitions || !nodes)
        return NULL;
    for (uint32_t i = 0; i < partitions->record_count; i++) {
        const partition_info_t *partition = &partitions->partition_array[i];
        if (tenancy_request_uses(question->job, question->facts, partition->name))
            all_down = all_down && partition->state_up == PARTITION_DOWN;
    }
    return pack("[bobb]", all_down, list_away(nodes),
                conf->enforce_part_limits != PARTITION_ENFORCE_NONE,
                !conf->sched_params || !strcasestr(conf->sched_params, "ignore_prefer_validation"));
}

bool outage_find(struct outage *outage, const struct tenancy_request *job,
                 const struct tenancy_facts *facts)
{
    struct tenancy_cause why;
    json_auto_t *answer =
        tenancy_client_ask(ask, &(struct question){job, facts}, PATIENCE_SECONDS, &why);

    if (!answer)
        return false;
    *outage = (struct outage){
        .partitions = json_is_true(json_array_get(answer, 0)),
        .nodes = must(tenancy_arena_strdup(scratch, json_string_value(json_array_get(answer, 1)))),
        .enforces_limits = json_is_true(json_array_get(answer, 2)),
        .checks_prefer = json_is_true(json_array_get(answer, 3))};
    return true;
}
