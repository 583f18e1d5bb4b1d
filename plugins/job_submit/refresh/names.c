/* Keeps the directory in step with the policy and the name service. The local files are read at
 * once; a directory service, which may hang, is left to a task, and earlier answers stand in. */
#include "slurm/exported.h"
#include "state.h"
#include "visitors.h"

#define STORED_NAMES "names"

enum {
    LOOK_MS = 300,
    GRACE_MS = 600, /* how long a new policy waits for groups that the old one did not name */
    RETRY_MS = 15 * 1000,
    AGAIN_MS = 60 * 1000,
};

static void destroy_directory(void *directory)
{
    tenancy_directory_free(directory);
}

static struct tenancy_directory *resolve(const struct shared *policy, const struct shared *earlier,
                                         bool offline)
{
    const struct tenancy_policy *data = policy->data;

    return tenancy_directory_resolve(
        &(struct tenancy_directory_query){.users = &data->users,
                                          .groups = &data->groups,
                                          .offline = offline,
                                          .earlier = shared_data(earlier)});
}

static bool write_directory(const void *directory, FILE *out)
{
    tenancy_directory_write(directory, out);
    return true;
}

static void ask(void *argument)
{
    struct names_errand *errand = argument;

    errand->directory = resolve(errand->policy, errand->earlier, false);
    if (errand->directory && daemon_in_control())
        store_write(STORED_NAMES, write_directory, errand->directory);
}

static uint64_t files_signature(void)
{
    static const char *const paths[] = {"/etc/passwd", "/etc/group", "/etc/nsswitch.conf"};
    uint64_t signature = 0;

    for (size_t i = 0; i < COUNT_OF(paths); i++)
        signature = file_signature(paths[i], signature);
    return signature;
}

static bool lacks_groups(const struct ingredients *next)
{
    const struct tenancy_policy *policy = next->policy->data;

    for (size_t i = 0; i < policy->groups.count; i++)
        if (tenancy_directory_group(next->directory->data, policy->groups.items[i], NULL) ==
            TENANCY_LOOKUP_FAILED)
            return true;
    return false;
}

static void read_local_files(struct state *state)
{
    struct names_state *own = &state->names;
    struct ingredients *next = &state->next;
    struct tenancy_directory *directory = resolve(next->policy, next->directory, true);
    bool new_policy = own->policy != next->policy;

    if (!shared_adopt(&next->directory, directory, destroy_directory)) {
        shared_set(&own->policy, NULL);
        return;
    }
    bool complete = tenancy_directory_complete(directory);
    visitors_set_witness(tenancy_directory_remote_group(directory));
    shared_set(&own->policy, next->policy);
    own->settled = complete || (own->settled && !new_policy);
    own->ask_at = complete ? INT64_MAX : 0;
    if (complete) {
        own->failures = 0;
        own->loaded = time(NULL);
    }
    next->groups_unasked = !own->settled && lacks_groups(next);
    if (new_policy && next->groups_unasked)
        state->publish_at = now_ms() + GRACE_MS;
    state->changed = true;
}

static void collect(struct state *state)
{
    struct names_state *own = &state->names;
    struct names_errand *errand = &own->errand;
    struct tenancy_directory *directory = errand->directory;
    bool outdated = errand->policy != state->next.policy || errand->files != own->files;

    if (shared_adopt(&state->next.directory, directory, destroy_directory)) {
        size_t failures = tenancy_directory_failures(directory);
        if (failures && !own->failures)
            slurm_error("tenancy: the name service failed for %s; its earlier answers are kept",
                        tenancy_say_count(failures, "name").text);
        else if (!failures && own->failures)
            slurm_info("tenancy: the name service answers again");
        visitors_set_witness(tenancy_directory_remote_group(directory));
        own->failures = failures;
        own->loaded = time(NULL);
        if (outdated) {
            read_local_files(state);
        } else {
            own->settled = true;
            state->next.groups_unasked = false;
            state->publish_at = 0;
            state->changed = true;
        }
    }
    if (own->ask_at)
        own->ask_at = now_ms() + (own->failures || !directory ? RETRY_MS : AGAIN_MS);
    shared_set(&errand->policy, NULL);
    shared_set(&errand->earlier, NULL);
}

static void send_errand(struct state *state)
{
    struct names_state *own = &state->names;

    shared_set(&own->errand.policy, state->next.policy);
    shared_set(&own->errand.earlier, state->next.directory);
    own->errand.files = own->files;
    own->ask_at = now_ms() + RETRY_MS;
    task_start(&own->task, "tenancy-names", ask, &own->errand);
}

void names_start(struct state *state)
{
    FILE *in = store_open(STORED_NAMES);

    if (in) {
        shared_adopt(&state->next.directory, tenancy_directory_read(in), destroy_directory);
        fclose(in);
    }
    state->names.configuration = daemon_changes().configuration;
    state->names.files = files_signature();
    if (state->next.policy)
        read_local_files(state);
}

void names_turn(struct state *state)
{
    struct names_state *own = &state->names;
    time_t configuration = daemon_changes().configuration;
    bool stale = configuration != own->configuration;

    own->configuration = configuration;
    if (now_ms() >= own->look_at) {
        uint64_t files = files_signature();
        stale |= files != own->files;
        own->files = files;
        own->look_at = now_ms() + LOOK_MS;
    }
    if (stale)
        visitors_expire();
    if (!state->next.policy)
        return;
    if (stale || own->policy != state->next.policy)
        read_local_files(state);
    if (task_collect(&own->task))
        collect(state);
    if (!own->task.busy && now_ms() >= own->ask_at)
        send_errand(state);
}

json_t *names_status(const struct state *state)
{
    const struct names_state *own = &state->names;
    const struct tenancy_policy *policy = own->settled ? shared_data(own->policy) : NULL;

    return json_pack("{so so sI}", "digest", status_text(policy ? policy->digest : NULL), "loaded",
                     status_time(own->loaded), "failures", (json_int_t)own->failures);
}
