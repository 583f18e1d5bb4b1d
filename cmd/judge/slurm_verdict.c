#include "judge/setting.h"

#include "admit/admit.h"
#include "admit/size/fit.h"
#include "client/conf.h"
#include "client/nodes.h"
#include "util/file.h"

#define OURS "tenancy: "

/* One component's way through the test. */
struct hearing {
    struct setting *setting;
    const struct tenancy_verdict *policy;
    struct tenancy_spelling spelling;
    struct will_run test;
};

/* What a submission goes by, and a will-run test does not. Nodes that are out of service are gone
 * for the test, and coming back for a submission. */
struct outage {
    bool partitions;   /* each is DOWN */
    const char *nodes; /* down, drained, silent or reserved; with commas between */
    const struct site_conf *conf;
};

/* False if the controller does not answer. */
static bool find_outage(struct outage *outage, const struct tenancy_request *job,
                        const struct tenancy_facts *facts)
{
    const struct asking how = {.seconds = FACTS_SECONDS};
    partition_list partitions;
    node_list nodes;

    *outage = (struct outage){.partitions = true, .conf = conf_running(how.seconds)};
    if (!outage->conf || !partitions_read(how, &partitions) || !nodes_read(how, &nodes))
        return false;
    EACH (partition, &partitions)
        outage->partitions &= (partition->takes_jobs && !partition->starts_jobs) ||
                              !tenancy_request_uses(job, facts, partition->name);
    struct writing names;
    writing_begin(&names);
    EACH (node, &nodes)
        if (node->is_away)
            fprintf(names.out, "%s%s", ftell(names.out) ? "," : "", node->name);
    outage->nodes = writing_end(&names);
    return true;
}

/* NULL if nothing stands in the way. */
static const char *why_not_ask(const struct setting *setting)
{
    const struct query *query = setting->query;
    uint32_t uid = setting->user.uid;

    if (query_flag(query, "draft"))
        return "it knows only the policy in force";
    if (json_object_get(query->parameters, "facts"))
        return "the nodes are those of --facts";
    if (!setting->facts)
        return "the cluster cannot be reached";
    if (setting->user_is_unknown)
        return "there is no such user to ask as";
    if (uid != geteuid() && geteuid() != 0)
        return "only root and the service can ask as another user";
    bool mighty = is_mighty(uid);
    if (mighty && (query_by_login(query) || (query->user.uid != uid && query->user.uid != 0)))
        return "for root and SlurmUser, only their own command line may ask";
    return NULL;
}

/* The service asks from its own host, and for the console from no directory of the user's. A rule
 * may go by either, and a partition by the host. */
static bool depends_on_place(const struct hearing *hearing, struct tenancy_request request)
{
    const struct setting *setting = hearing->setting;
    struct tenancy_verdict verdict;
    const char *host = host_name();
    bool is_elsewhere = !request.submit_host || strcmp(request.submit_host, host) != 0;
    if (request.workdir && !is_elsewhere)
        return false;
    if (is_elsewhere && hearing->test.outcome == WILL_RUN_DENIED)
        return true;
    request.submit_host = host;
    request.workdir = request.workdir ? request.workdir : "/";
    tenancy_verdict_init(&verdict, false);
    tenancy_admit(setting->policy, setting->facts, &request, NULL, &verdict);
    bool differs = verdict.admitted != hearing->policy->admitted;
    tenancy_verdict_clear(&verdict);
    return differs;
}

static bool is_news(const char *line, const struct tenancy_verdict *policy)
{
    if (!starts_with(line, OURS))
        return true;
    line += strlen(OURS);
    for (const struct tenancy_message *said = policy->messages; said; said = said->next)
        if (strcmp(said->text, line) == 0)
            return false;
    return strstr(line, "warning: ") != line && strstr(line, "See your limits") != line;
}

static struct slurm_verdict refusal(const struct hearing *hearing)
{
    struct slurm_verdict verdict = {0};

    for (size_t i = 0; i < hearing->test.line_count; i++)
        if (is_news(hearing->test.lines[i], hearing->policy))
            verdict.reasons[verdict.reason_count++] = hearing->test.lines[i];
    return verdict;
}

static enum tenancy_fit fit_of(const struct hearing *hearing, const struct tenancy_request *job)
{
    return tenancy_request_fit(job, hearing->setting->facts, slurm_release, scratch);
}

/* If it seems to fit without them, Slurm has a reason that we do not know, such as --tmp. */
static bool needs_nodes_away(const struct hearing *hearing, const struct outage *outage)
{
    struct tenancy_request job = hearing->policy->job;

    if (!*outage->nodes || fit_of(hearing, &job) < TENANCY_NEEDS_UNLISTED_NODES)
        return false;
    job.exclude =
        textf("%s%s%s", outage->nodes, job.exclude ? "," : "", job.exclude ? job.exclude : "");
    return fit_of(hearing, &job) == TENANCY_FITS_NO_NODES;
}

/* Why Slurm would take the job without a look at its nodes, and let it wait; or NULL. */
static const char *why_set_aside(const struct hearing *hearing, const struct outage *outage)
{
    enum tenancy_fit fit = fit_of(hearing, &hearing->policy->job);

    if (hearing->spelling.held)
        return fit == TENANCY_FITS_NO_NODES ? "it is held, and no nodes could run it"
                                            : "it is held";
    if (fit == TENANCY_OVER_PARTITION_SIZE && !outage->conf->enforces_part_limits)
        return "it asks for a size that its partition does not allow";
    if (fit == TENANCY_OVER_PARTITION_TIME && !outage->conf->enforces_part_limits)
        return "it asks for more time than its partition allows";
    return NULL;
}

/* The test does not look at --prefer. */
static bool prefers_no_nodes(const struct hearing *hearing, const struct outage *outage)
{
    struct tenancy_request job = hearing->policy->job;

    job.constraint = NULL;
    for (const char **option = hearing->spelling.options; *option; option++)
        if (starts_with(*option, "--prefer="))
            job.constraint = *option + strlen("--prefer=");
    return job.constraint && outage->conf->checks_prefer &&
           fit_of(hearing, &job) == TENANCY_FITS_NO_NODES;
}

static struct slurm_verdict with_reason(bool takes, const char *reason)
{
    return (struct slurm_verdict){.takes = takes, .reasons = {reason}, .reason_count = 1};
}

/* For a job that has passed Slurm's checks, and so has come to the choice of nodes. */
static struct slurm_verdict place(const struct hearing *hearing, const struct outage *outage)
{
    const struct will_run *test = &hearing->test;
    const char *aside = why_set_aside(hearing, outage);

    if (aside)
        return with_reason(true, aside);
    if (prefers_no_nodes(hearing, outage))
        return with_reason(false, "No nodes that could run it are as --prefer has them");
    if (test->outcome == WILL_RUN_NO_NODES) {
        if (needs_nodes_away(hearing, outage))
            return with_reason(true, "it needs nodes that are down, drained or reserved");
        /* With --nodelist, the test looks at no other node. */
        if (fit_of(hearing, &hearing->policy->job) != TENANCY_NEEDS_UNLISTED_NODES)
            return refusal(hearing);
    }
    if (outage->partitions)
        return with_reason(true, "its partition is down");
    if (test->outcome == WILL_RUN_NOT_NOW)
        return with_reason(true, test->lines[test->line_count - 1]);
    if (hearing->spelling.dependent)
        return with_reason(true, "it depends on another job");
    return (struct slurm_verdict){
        .takes = true, .start = test->start, .nodes = test->nodes, .partition = test->partition};
}

static bool hear(struct slurm_verdict *verdict, struct setting *setting,
                 struct tenancy_submission *submission, size_t component)
{
    struct hearing hearing = {.setting = setting, .policy = &submission->verdicts[component]};
    const struct will_run *test = &hearing.test;

    if (!tenancy_submission_respell(submission, component, &hearing.spelling))
        must(NULL);
    if (hearing.spelling.withheld) {
        add_note("Slurm was not asked: this --%s cannot be handed on.", hearing.spelling.withheld);
        return false;
    }
    const struct site_conf *conf =
        hearing.spelling.hides_buffer ? conf_running(FACTS_SECONDS) : NULL;
    if (conf && conf->has_burst_buffers) {
        add_note(
            "Slurm was not asked: a burst buffer in the script or in --bbf cannot be handed on.");
        return false;
    }
    will_run_test(&hearing.test, &submission->requests[component], &hearing.spelling);
    if (test->outcome == WILL_RUN_NO_ANSWER) {
        add_note("Slurm was asked, and there is no answer: %s.", test->lines[test->line_count - 1]);
        return false;
    }
    if (depends_on_place(&hearing, submission->requests[component])) {
        add_note("Slurm's answer is left out, as it depends on where the job is submitted. "
                 "From the service's host it is: %s.",
                 test->outcome == WILL_RUN_STARTS ? "it takes the job" : test->lines[0]);
        return false;
    }
    if (test->outcome == WILL_RUN_REFUSED || test->outcome == WILL_RUN_DENIED) {
        *verdict = refusal(&hearing);
        return true;
    }
    struct outage outage;
    if (!find_outage(&outage, &hearing.policy->job, setting->facts)) {
        add_note("Slurm was asked, and the controller has stopped answering.");
        return false;
    }
    *verdict = place(&hearing, &outage);
    return true;
}

bool slurm_verdict_ask(struct slurm_verdict *verdict, struct setting *setting,
                       struct tenancy_submission *submission)
{
    const char *obstacle = why_not_ask(setting);

    /* Slurm tests each component as a job of its own, and so cannot refuse their sum. */
    if (!obstacle && submission->count > 1 && !submission->admitted)
        obstacle = "it tests the components of a job only one by one";
    if (obstacle) {
        add_note("Slurm was not asked: %s.", obstacle);
        return false;
    }
    if (!hear(verdict, setting, submission, 0))
        return false;
    for (size_t i = 1; verdict->takes && i < submission->count; i++) {
        struct slurm_verdict next;
        if (!hear(&next, setting, submission, i))
            return false;
        /* They start together: with the last, on nodes that no test has chosen for them all. */
        if (!next.start || (verdict->start && next.start > verdict->start))
            *verdict = next;
        verdict->nodes = verdict->partition = NULL;
    }
    if (verdict->takes && !submission->admitted)
        add_note(
            "Slurm would take the job although the policy as read here refuses it: the controller "
            "has another policy in force, or sees the job otherwise. See 'stenant doctor'.");
    return true;
}
