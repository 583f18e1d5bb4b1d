#include "reports/live.h"

#include "api/cache.h"
#include "base/why.h"
#include "client/client.h"
#include "client/releases.h"
#include "meter/category.h"
#include "reports/output.h"
#include "slurm/cluster.h"
#include "slurm/dbd.h"

#include <pwd.h>
#include <slurm/slurmdb.h>

enum {
    PATIENCE_SECONDS = 20,
};

/* All that asks Slurm runs in a child that ends with its answer, and so frees nothing. */

static bool turn_to(const char *cluster, struct tenancy_cause *why)
{
    if (same_text(cluster, slurm_conf.cluster_name))
        return true;
    dbd_list *found = slurmdb_get_info_cluster((char *)cluster);
    working_cluster_rec = found ? slurm_list_pop(found) : NULL;
    if (!working_cluster_rec)
        because(why, "slurmdbd knows no controller of it");
    return working_cluster_rec != NULL;
}

static json_t *time_or_null(time_t when)
{
    return when > 0 && when != (time_t)NO_VAL ? json_integer(when) : json_null();
}

static json_t *split(const char *list)
{
    json_t *items = json_array();

    for (const char *at = list; at && *(at += strspn(at, ",")); at += strcspn(at, ","))
        append(items, say("%.*s", (int)strcspn(at, ","), at));
    return items;
}

static json_t *node_resources(json_int_t cpus, uint64_t memory_mib, char *gres)
{
    static const char untyped[] = ":(null)";
    json_t *resources = pack("{sI sI}", "cpus", cpus, "memory", (json_int_t)memory_mib);

    for (char *at; gres && (at = strstr(gres, untyped));)
        memmove(at, at + strlen(untyped), strlen(at + strlen(untyped)) + 1);
    json_auto_t *items = tenancy_describe_gres(gres);
    EACH_ITEM (item, items) {
        resources_add_gres(resources, text_at(item, "name"), text_at(item, "type"),
                           number_at(item, "count"));
    }
    return resources;
}

static json_t *describe_node(node_info_t *node)
{
    uint32_t base = node->node_state & NODE_STATE_BASE, shown = node->node_state;
    uint16_t cpus = 0;
    uint64_t memory_mib = 0;

    node_allocation(node, &cpus, &memory_mib);
    if (base == NODE_STATE_ALLOCATED && cpus < node->cpus_efctv)
        shown = (shown & NODE_STATE_FLAGS) | NODE_STATE_MIXED;
    bool up = base != NODE_STATE_DOWN && base != NODE_STATE_ERROR && base != NODE_STATE_FUTURE &&
              !(shown & (NODE_STATE_DRAIN | NODE_STATE_FAIL | NODE_STATE_NO_RESPOND));
    return pack(
        "{so ss sb so so so so si si si so so so}", "name", render_text(node->name), "state",
        slurm_node_state_string(shown), "up", up, "reason", render_text(node->reason), "partitions",
        split(node->partitions), "features", split(node->features), "architecture",
        render_text(node->arch), "sockets", node->sockets, "cores_per_socket", node->cores,
        "threads_per_core", node->threads, "load",
        node->cpu_load < NO_VAL ? json_real(node->cpu_load / 100.0) : json_null(), "total",
        node_resources(node->cpus_efctv, node->real_memory - node->mem_spec_limit, node->gres),
        "allocated", node_resources(cpus, memory_mib, node->gres_used));
}

static json_t *ask_nodes(const void *cluster, struct tenancy_cause *why)
{
    node_info_msg_t *nodes = NULL;
    json_t *list = json_array();

    if (!turn_to(cluster, why))
        return NULL;
    if (slurm_load_node(0, &nodes, SHOW_ALL | SHOW_DETAIL | SHOW_LOCAL) != SLURM_SUCCESS)
        return because(why, "%s", slurm_strerror(errno));
    for (uint32_t i = 0; i < nodes->record_count; i++)
        if (nodes->node_array[i].name)
            append(list, describe_node(&nodes->node_array[i]));
    return list;
}

static job_info_msg_t *load_jobs(const char *cluster, struct tenancy_cause *why)
{
    job_info_msg_t *jobs = NULL;

    /* Or Slurm cuts a long list of an array's tasks short. */
    setenv("SLURM_BITSTR_LEN", "0", 1);
    if (turn_to(cluster, why) && slurm_load_jobs(0, &jobs, SHOW_ALL | SHOW_LOCAL) != SLURM_SUCCESS)
        return because(why, "%s", slurm_strerror(errno));
    return jobs;
}

/* One record stands for all of an array's tasks that wait, such as "1-9:2,12%4". */
static json_int_t count_tasks(const char *list)
{
    json_int_t count = 0;

    for (char *end = NULL; list; list = *end == ',' ? end + 1 : NULL) {
        long first = strtol(list, &end, 10);
        long last = *end == '-' ? strtol(end + 1, &end, 10) : first;
        long step = *end == ':' ? strtol(end + 1, &end, 10) : 1;
        count += last >= first && step > 0 ? (last - first) / step + 1 : 0;
    }
    return count ? count : 1;
}

static json_t *label_of(const slurm_job_info_t *job)
{
    const char *tasks = job->array_task_str;

    if (tasks)
        return say("%u_[%.*s]", job->array_job_id, (int)strcspn(tasks, "%"), tasks);
    if (job->array_task_id != NO_VAL)
        return say("%u_%u", job->array_job_id, job->array_task_id);
    return say("%u", job->job_id);
}

static const char *user_name(uint32_t uid)
{
    static json_t *known;
    char number[16];

    snprintf(number, sizeof(number), "%u", uid);
    known = known ? known : json_object();
    if (!json_object_get(known, number)) {
        const struct passwd *user = getpwuid(uid);
        put(known, number, render_text(user ? user->pw_name : number));
    }
    return text_at(known, number);
}

static bool is_pending(const slurm_job_info_t *job)
{
    return (job->job_state & JOB_STATE_BASE) == JOB_PENDING;
}

static json_t *output_of(const slurm_job_info_t *job)
{
    return job->batch_flag && !job->array_task_str ? output_path(job, user_name(job->user_id))
                                                   : json_null();
}

static json_t *describe_job(const slurm_job_info_t *job)
{
    uint32_t base = job->job_state & JOB_STATE_BASE;
    bool pending = is_pending(job);

    return pack(
        "{sI so so ss sI so so ss ss? so so so so so so so so}", "id", (json_int_t)job->job_id,
        "label", label_of(job), "name", render_text(job->name), "user", user_name(job->user_id),
        "uid", (json_int_t)job->user_id, "account", render_text(job->account), "partition",
        render_text(job->partition), "state", slurm_job_state_string(base), "reason",
        job->state_reason ? job_reason_name(job->state_reason) : NULL, "submitted",
        time_or_null(job->submit_time), "started", time_or_null(pending ? 0 : job->start_time),
        "ended", time_or_null(base > JOB_SUSPENDED ? job->end_time : 0), "limit_minutes",
        job->time_limit < NO_VAL ? json_integer(job->time_limit) : json_null(), "nodes",
        render_text(!pending && job->nodes && *job->nodes ? job->nodes : NULL), "resources",
        resources_from_tres(!pending && job->tres_alloc_str ? job->tres_alloc_str
                                                            : job->tres_req_str),
        "comment", render_text(job->admin_comment), "output", output_of(job));
}

static json_t *ask_jobs(const void *cluster, struct tenancy_cause *why)
{
    const job_info_msg_t *jobs = load_jobs(cluster, why);
    json_t *list = jobs ? json_array() : NULL;

    for (uint32_t i = 0; jobs && i < jobs->record_count; i++)
        append(list, describe_job(&jobs->job_array[i]));
    return list;
}

static json_t *ask_load(const void *cluster, struct tenancy_cause *why)
{
    const job_info_msg_t *jobs = load_jobs(cluster, why);
    json_t *list = jobs ? json_array() : NULL, *by_account = json_object();

    for (uint32_t i = 0; jobs && i < jobs->record_count; i++) {
        const slurm_job_info_t *job = &jobs->job_array[i];
        if ((job->job_state & JOB_STATE_BASE) > JOB_SUSPENDED)
            continue;
        json_t *account = render_text(job->account ? job->account : "");
        json_t *by_user = object_in(by_account, json_string_value(account));
        const char *user = user_name(job->user_id);
        json_t *load = json_object_get(by_user, user);
        if (!load)
            load =
                append(list, put(by_user, user, pack("{sO ss}", "account", account, "user", user)));
        count_up(load, is_pending(job) ? "pending" : "running", count_tasks(job->array_task_str));
        if (!is_pending(job))
            resources_add(object_in(load, "in_use"), resources_from_tres(job->tres_alloc_str));
    }
    return list;
}

static json_t *ask_outputs(const void *cluster, struct tenancy_cause *why)
{
    const job_info_msg_t *jobs = load_jobs(cluster, why);
    json_t *list = jobs ? json_array() : NULL;

    for (uint32_t i = 0; jobs && i < jobs->record_count; i++) {
        const slurm_job_info_t *job = &jobs->job_array[i];
        json_t *path = is_pending(job) ? NULL : output_of(job);
        if (json_is_string(path))
            append(list,
                   pack("[IIo]", (json_int_t)job->job_id, (json_int_t)job->submit_time, path));
    }
    return list;
}

static struct tenancy_words cache_name(enum live_part part, const char *cluster)
{
    struct tenancy_words name;

    snprintf(name.text, sizeof(name.text), "%s/%d", cluster, part);
    return name;
}

json_t *live_read(enum live_part part, const char *cluster, int max_age, struct tenancy_cause *why)
{
    static json_t *(*const asks[])(const void *, struct tenancy_cause *) = {
        [LIVE_NODES] = ask_nodes, [LIVE_JOBS] = ask_jobs, [LIVE_LOAD] = ask_load};

    return cache_ask(cache_name(part, cluster).text, max_age, asks[part], cluster, PATIENCE_SECONDS,
                     why);
}

void live_forget(void)
{
    for (enum live_part part = 0; part < LIVE_PARTS; part++)
        cache_forget(cache_name(part, slurm_conf.cluster_name).text);
}

json_t *live_outputs(void)
{
    struct tenancy_cause why;
    return tenancy_client_ask(ask_outputs, slurm_conf.cluster_name, PATIENCE_SECONDS, &why);
}
