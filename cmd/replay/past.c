/* From Slurm's record of a job to a request. The record has totals, and not the options that led to
 * them, so the request asks for exactly those totals. */
#include "replay/past.h"

#include "options/submission.h"
#include "util/stamp.h"
#include "util/tres.h"

enum {
    MOST_TRES = 32,
};

struct totals {
    struct total {
        const char *name; /* cpu, mem, node, gres/gpu, gres/gpu:a100 */
        uint64_t count;
    } items[MOST_TRES];
    size_t count;
};

static bool read_totals(const char *list, struct totals *totals)
{
    totals->count = 0;
    for (struct tres tres; tres_take(&list, &tres);) {
        bool gres = starts_with(tres.name, "gres/") && !same_text(tres.name, "gres/gpumem") &&
                    !same_text(tres.name, "gres/gpuutil");
        if (!gres && !list_has("cpu,mem,node", span_of(tres.name)))
            continue;
        if (totals->count == MOST_TRES || tres.amount == TENANCY_UNSET)
            return false;
        totals->items[totals->count++] = (struct total){textf("%s", tres.name), tres.amount};
    }
    return true;
}

static uint64_t total_of(const struct totals *totals, const char *name)
{
    EACH (total, totals)
        if (strcmp(total->name, name) == 0)
            return total->count;
    return 0;
}

/* On the nodes that it asked for, a job may have been given more, as with --exclusive. The types of
 * GPU that it was given are no part of the request: the plugin could have chosen others. */
static void raise_to_given(struct totals *asked, const struct totals *given)
{
    if (amount_max(total_of(asked, "node"), 1) != total_of(given, "node"))
        return;
    EACH (more, given) {
        size_t i = 0;
        while (i < asked->count && strcmp(asked->items[i].name, more->name) != 0)
            i++;
        if (i < asked->count)
            asked->items[i].count = amount_max(asked->items[i].count, more->count);
        else if (i < MOST_TRES && !strchr(more->name, ':'))
            asked->items[asked->count++] = *more;
    }
}

/* gres/gpu includes gres/gpu:a100. No request can mix a type with none, so then it names none. */
static const char *list_gres(const struct totals *totals)
{
    const char *list = NULL;

    EACH (item, totals) {
        size_t length = strcspn(item->name, ":");
        uint64_t all = 0;
        uint64_t typed = 0;

        if (!starts_with(item->name, "gres/") || !item->count)
            continue;
        EACH (other, totals) {
            if (strncmp(other->name, item->name, length) != 0)
                continue;
            if (other->name[length] == ':')
                typed = amount_plus(typed, other->count);
            else if (!other->name[length])
                all = other->count;
        }
        if ((item->name[length] == ':') == (typed >= all))
            list = textf("%s%s%s:%" PRIu64, list ? list : "", list ? "," : "",
                         item->name + strlen("gres/"), item->count);
    }
    return list;
}

static const char *fill_size(const struct past_job *job, struct tenancy_request *request)
{
    struct totals asked;
    struct totals given;

    if (!read_totals(job->fields[PAST_REQ_TRES], &asked) ||
        !read_totals(job->fields[PAST_ALLOC_TRES], &given))
        return "its ReqTRES or AllocTRES cannot be read";
    if (!asked.count && !given.count)
        return "it has neither ReqTRES nor AllocTRES";
    if (asked.count)
        raise_to_given(&asked, &given);
    const struct totals *totals = asked.count ? &asked : &given;
    uint64_t nodes = amount_max(total_of(totals, "node"), 1);
    uint64_t memory = total_of(totals, "mem");

    request->min_nodes = request->max_nodes = nodes;
    request->tasks = request->min_cpus = amount_max(total_of(totals, "cpu"), nodes);
    if (memory)
        request->mib_per_node = amount_max(memory / nodes, 1);
    request->gres[TENANCY_PER_JOB] = list_gres(totals);
    return NULL;
}

/* What the plugin wrote down, if it saw the job. */
static void read_stamp(const char *comment, struct past_request *past)
{
    const char *kind = stamp_field(comment, "kind"), *priority = stamp_field(comment, "priority");

    if (kind)
        past->request.kind = same_text(kind, "batch") ? TENANCY_BATCH : TENANCY_INTERACTIVE;
    past->kind_known |= kind != NULL;
    past->request.spec = stamp_field(comment, "spec");
    past->request.priority = same_text(priority, "1") ? NULL : priority;
}

static void read_submit_line(const char *line, struct past_request *past)
{
    if (!line)
        return;
    struct span command = {line, strcspn(line, " ")};
    const char *slash = memrchr(line, '/', command.length);

    if (slash)
        command = (struct span){slash + 1, command.length - (size_t)(slash + 1 - line)};
    if (span_is(command, "srun") || span_is(command, "salloc"))
        past->request.kind = TENANCY_INTERACTIVE;
    past->kind_known = true;
    past->account_typed = strstr(line, " -A") || strstr(line, " --acco");
}

const char *past_request_from(const struct past_job *job, struct past_request *past)
{
    const char *const *fields = job->fields;
    const char *limit = fields[PAST_TIME_LIMIT];
    const char *plus = fields[PAST_JOB_ID] ? strchr(fields[PAST_JOB_ID], '+') : NULL;
    struct tenancy_request *request = &past->request;

    *past = (struct past_request){.component = plus ? strtoull(plus + 1, NULL, 10) : 0};
    tenancy_request_init(request, NULL, TENANCY_BATCH);
    request->heterogeneous = plus;
    request->account = fields[PAST_ACCOUNT];
    request->partition = fields[PAST_PARTITION];
    request->qos = fields[PAST_QOS];
    request->name = fields[PAST_JOB_NAME];
    request->comment = fields[PAST_COMMENT];
    request->workdir = fields[PAST_WORK_DIR];
    request->constraint = fields[PAST_CONSTRAINTS];
    request->reservation = fields[PAST_RESERVATION];
    /* A * marks the key that Slurm chose. */
    request->wckey = fields[PAST_WCKEY] && fields[PAST_WCKEY][0] != '*' ? fields[PAST_WCKEY] : NULL;
    read_submit_line(fields[PAST_SUBMIT_LINE], past);
    read_stamp(fields[PAST_ADMIN_COMMENT], past);

    if (!fields[PAST_USER])
        return "it has no user";
    if (limit && strcasecmp(limit, "Partition_Limit") != 0 &&
        !tenancy_option_minutes(limit, &request->minutes))
        return "its time limit cannot be read";
    /* That is what a job without --time gets where nothing limits it. */
    if (request->minutes == TENANCY_UNLIMITED)
        request->minutes = TENANCY_UNSET;
    return request->spec ? NULL : fill_size(job, request);
}
