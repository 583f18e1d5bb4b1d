/* Checks of the policy itself: its files, whether it is in force, and what it names. */
#include "admit/admission.h"
#include "config.h"

#include "doctor/doctor.h"
#include "policy/load.h"
#include "policy/lookup.h"
#include "slurm/cluster.h"

#include <libgen.h>
#include <sys/stat.h>

enum {
    RELOAD_TENTHS = 40, /* of a second: twice what the plugin takes over an edit */
};

void check_policy(struct exam *exam)
{
    struct in_force in_force = in_force_read(exam->policy_path, false);
    enum tenancy_outcome outcome = in_force.outcome;
    const char *first = in_force_fault(&in_force);
    exam->policy = in_force.policy;
    if (outcome == TENANCY_FAULTY)
        exam_note(exam, FINDING_GAP, "Mend what 'stenant check' lists.",
                  "The policy has %s, so the last good one stays in force. The first: %s.",
                  tenancy_say_count(in_force.notes.faults, "fault").text, first);
    else if (outcome == TENANCY_UNREADABLE && access(exam->policy_path, F_OK) && errno == ENOENT)
        exam_note(exam, FINDING_GAP, "Run 'stenant init'.", "There is no %s.", exam->policy_path);
    else if (outcome == TENANCY_UNREADABLE)
        exam_note(exam, FINDING_UNCHECKED, "Run this as root.", "%s", first);
    else if (exam->policy->warn_only)
        exam_note(exam, FINDING_ADVICE, "Set 'mode: enforce' once the warnings look right.",
                  "The policy is in warn mode: it refuses no job and sets no quota.");
}

static void check_writers(struct exam *exam, const char *path)
{
    struct stat file;

    if (stat(path, &file) == 0 && (file.st_mode & S_IWOTH))
        exam_note(
            exam, FINDING_GAP, textf("chmod o-w %s", path),
            "Every user can write to %s, and so lift their limits or have root mount any path.",
            path);
}

void check_permissions(struct exam *exam)
{
    struct tenancy_sources *sources = NEW_SOURCES;
    const char *directory = dirname(textf("%s", exam->policy_path));

    check_writers(exam, directory);
    check_writers(exam, textf("%s/" TENANCY_PARTS_DIRECTORY, directory));
    tenancy_sources_read(sources, exam->policy_path, NEW_NOTES);
    EACH (source, sources)
        check_writers(exam, source->name);
}

static bool is_current(const struct exam *exam, const json_t *status)
{
    return status && number_at(status, "written") >= exam->running->started;
}

static bool has_digest(const struct exam *exam, const json_t *status)
{
    return strcmp(text_or_empty(json_object_get(status, "policy"), "digest"),
                  exam->policy->digest) == 0;
}

/* The plugin may be just about to notice an edit. */
static json_t *await_status(const struct exam *exam, const char *path)
{
    for (int tenths = 0;; tenths++) {
        json_t *status = json_load_file(path, 0, NULL);
        if (tenths == RELOAD_TENTHS ||
            (is_current(exam, status) && has_digest(exam, status) && flag_at(status, "ready")))
            return status;
        json_decref(status);
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    }
}

static void judge_status(struct exam *exam, const json_t *status)
{
    const json_t *policy = json_object_get(status, "policy");
    const char *fault = json_string_value(json_array_get(json_object_get(policy, "faults"), 0));
    const char *facts = text_or_empty(json_object_get(status, "facts"), "trouble");
    const char *volumes = text_or_empty(status, "volume_trouble");
    const char *state = *text_or_empty(policy, "digest") ? "has another policy in force"
                                                         : "has no policy, and refuses users' jobs";

    if (!has_digest(exam, status) && fault)
        exam_note(exam, FINDING_GAP, "Mend that; SlurmUser must be able to read every file.",
                  "slurmctld %s. It says: %s", state, fault);
    else if (!has_digest(exam, status))
        exam_note(exam, FINDING_GAP,
                  textf("After an upgrade, restart slurmctld. Else save this one as %s on the "
                        "controller, and close it.",
                        text_or_empty(policy, "path")),
                  "slurmctld %s.", state);
    else if (*facts || !flag_at(status, "ready"))
        exam_note(exam, FINDING_GAP, "See slurmctld's log.",
                  "The plugin lacks current facts about nodes or users: %s.",
                  *facts ? facts : "it is still waiting for them");
    if (*volumes && exam->policy->templates)
        exam_note(exam, FINDING_GAP, "Mend that on the controller.",
                  "slurmctld refuses jobs with volumes: %s.", volumes);
    if (number_at(json_object_get(status, "names"), "failures"))
        exam_note(exam, FINDING_ADVICE, "Try 'getent passwd' and 'getent group' on the controller.",
                  "The name service fails for some users or groups; their last answers stand.");
    if (strcmp(text_or_empty(status, "release"), PACKAGE_VERSION) != 0)
        exam_note(exam, FINDING_ADVICE, "Restart slurmctld.",
                  "slurmctld has release %s of the plugin loaded, and this is " PACKAGE_VERSION ".",
                  text_or_empty(status, "release"));
}

void check_in_force(struct exam *exam)
{
    const char *directory = exam->conf->state_dir;
    const char *path = textf("%s/tenancy/status.json", directory);
    struct stat file;

    if (!strstr(exam->conf->job_submit, "tenancy")) {
        exam_note(exam, FINDING_GAP, "Mend JobSubmitPlugins, as above.", "No policy is in force.");
        return;
    }
    state_location();
    if (stat(textf("%s/clustername", directory), &file) != 0 ||
        (stat(path, &file) != 0 && errno == EACCES)) {
        exam_note(exam, FINDING_UNCHECKED, "Run this as root on the controller.",
                  "Cannot see the plugin's status in %s.", directory);
        return;
    }
    json_auto_t *status = await_status(exam, path);
    if (is_current(exam, status))
        judge_status(exam, status);
    else
        exam_note(exam, FINDING_GAP,
                  "SlurmUser must be able to write there. See slurmctld's log, and restart it.",
                  "The plugin has not written %s since slurmctld started.", path);
}

/* Each name once. */
static void note_unknown(struct exam *exam, json_t *told, const struct tenancy_place *place,
                         const char *what)
{
    if (!json_object_get(told, what))
        exam_note(exam, FINDING_ADVICE, "Check its spelling, upper and lower case too.",
                  "%s:%u: this cluster has no %s.", place->file, place->line, what);
    put(told, what, json_true());
}

static bool some_node_has(const struct tenancy_facts *facts, const struct tenancy_resource *wanted)
{
    EACH_OF (node, facts->nodes, facts->node_count)
        if (shape_gres(node->shape, wanted->gres, wanted->type))
            return true;
    return false;
}

static void check_qos_names(struct exam *exam, json_t *told, const char *known)
{
    limits_list blocks = limits_in(exam->policy, NULL);

    EACH (limits, &blocks) {
        const struct tenancy_names *names = tenancy_limits_names(limits, LIMIT_QOS);
        EACH (name, names)
            if (!list_has(known, span_of(*name)))
                note_unknown(exam, told, &names->place, textf("QOS %s", *name));
    }
    EACH_OF (qos, exam->policy->qos, exam->policy->qos_count)
        if (!list_has(known, span_of(qos->name)))
            note_unknown(exam, told, &qos->place, textf("QOS %s", qos->name));
}

void check_names(struct exam *exam)
{
    struct tenancy_facts *facts = facts_read(FACTS_SECONDS);
    struct tenancy_amounts amounts = amounts_in(exam->policy, NULL, OF_QUOTAS | OF_JOBS);
    json_auto_t *told = json_object();

    if (!facts) {
        exam_note(exam, FINDING_UNCHECKED, NULL, "Cannot read the nodes: %s.", failure());
        return;
    }
    EACH_TENANT (tenant, exam->policy)
        EACH_OF (access, tenant->partitions, tenant->partition_count)
            if (!tenancy_partition_find(facts, access->partition))
                note_unknown(exam, told, &access->place, textf("partition %s", access->partition));
    EACH_OF (partition, facts->partitions, facts->partition_count)
        if (partition->hidden_nodes)
            exam_note(exam, FINDING_ADVICE,
                      "Add cloud to PrivateData in slurm.conf, which makes Slurm show them.",
                      "Slurm hides %s of partition %s, so jobs are judged without their sizes.",
                      tenancy_say_count(partition->hidden_nodes, "node").text, partition->name);
    EACH (amount, &amounts)
        if (amount->resource.kind == TENANCY_GRES && !some_node_has(facts, &amount->resource))
            note_unknown(exam, told, &amount->place, tenancy_say_resource(&amount->resource).text);
    if (exam->accounting && exam->accounting->qos)
        check_qos_names(exam, told, exam->accounting->qos);
}
