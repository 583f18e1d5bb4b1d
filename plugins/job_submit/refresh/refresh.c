/* The refresh thread: gives each part its turn, publishes what has changed, and writes the status.
 */
#include "config.h"

#include "counts.h"
#include "slurm/exported.h"
#include "state.h"
#include "visitors.h"

#include <dlfcn.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STATUS_FILE "status.json"

enum {
    STATUS_VERSION = 1,
    TURN_MS = 100,
    BRISK_TURN_MS = 5, /* while an answer is awaited that jobs cannot do without */
    BRISK_FOR_MS = 3 * 1000,
    KEY_MS = 500,
    FOLLOW_MS = 300,
    COUNTS_MS = 5 * 1000,
    HEARTBEAT_MS = 60 * 1000,
    MOST_WAIT_MS = 2 * 1000, /* of slurmctld for this thread, which a file system may be holding */
};

static struct state state;
static char key_path[PATH_MAX];
static uid_t slurm_user;
static time_t started;
static bool running;
static atomic_bool resting;
static atomic_bool waking; /* from a rest, and the snapshot is still that of before */
static atomic_bool in_turn;

json_t *status_text(const char *text)
{
    if (!text || !*text)
        return json_null();
    json_t *string = json_string(text);
    return string ? string : json_string(tenancy_say_text(text).text);
}

json_t *status_time(time_t time)
{
    return time ? json_integer(time) : json_null();
}

static bool write_status(void)
{
    /* clang-format off */
    json_auto_t *status = json_pack("{si ss si so so sb so so so so so so}",
        "version", STATUS_VERSION,
        "release", PACKAGE_VERSION,
        "pid", (int)getpid(),
        "started", status_time(started),
        "written", status_time(time(NULL)),
        "ready", state.next.policy && state.facts.answered && state.names.settled,
        "policy", policy_status(&state),
        "facts", facts_status(&state),
        "names", names_status(&state),
        "balances", balances_status(&state),
        "counts", counts_status(),
        "volume_trouble", status_text(state.next.key_trouble.text));
    /* clang-format on */
    return store_write(STATUS_FILE, write_json, status);
}

static void wait_while(const atomic_bool *flag)
{
    for (int64_t end = now_ms() + MOST_WAIT_MS; *flag && now_ms() < end;)
        poll(NULL, 0, 1);
}

/* slurmctld exits with no fini(), and exit handlers may free what a turn uses. */
static void rest_for_exit(void)
{
    resting = true;
    wait_while(&in_turn);
}

static void read_key(void)
{
    struct tenancy_signing_key key = {0};
    struct tenancy_cause trouble = {""};

    if (tenancy_key_load(key_path, slurm_user, &key, &trouble))
        trouble.text[0] = '\0';
    state.changed |= memcmp(key.secret, state.next.key.secret, sizeof(key.secret)) != 0 ||
                     strcmp(trouble.text, state.next.key_trouble.text) != 0;
    state.next.key = key;
    state.next.key_trouble = trouble;
    explicit_bzero(&key, sizeof(key));
}

static void publish(void)
{
    /* With the directory of another policy, a member could pass as an outsider. */
    if (state.changed && now_ms() >= state.publish_at && state.names.policy == state.next.policy &&
        snapshot_publish(&state.next)) {
        state.changed = false;
        state.status_changed = true;
    }
    snapshot_sweep();
}

/* False in a standby. */
static bool take_up_role(void)
{
    static bool was_in_control;
    static int64_t follow_at;
    bool in_control = daemon_in_control();

    if (in_control && !was_in_control) {
        store_remove_drafts();
        policy_take_over(&state);
        visitors_recall();
        state.status_changed = true;
    } else if (!in_control && now_ms() >= follow_at) {
        policy_follow(&state);
        facts_follow(&state);
        follow_at = now_ms() + FOLLOW_MS;
    }
    was_in_control = in_control;
    return in_control;
}

static void keep_status(void)
{
    static int64_t status_at;
    static int64_t counts_at;
    static int64_t look_at;
    static uint64_t signature;
    int64_t now = now_ms();

    /* The process that a reconfigure replaces may have had the last word. */
    if (now >= look_at) {
        state.status_changed |= store_signature(STATUS_FILE) != signature;
        look_at = now + KEY_MS;
    }
    if (state.status_changed || now >= status_at || (now >= counts_at && counts_changed())) {
        state.status_changed = false;
        counts_at = now + COUNTS_MS;
        status_at = now + (write_status() ? HEARTBEAT_MS : KEY_MS);
        signature = store_signature(STATUS_FILE);
    }
}

static void take_turn(void)
{
    static int64_t key_at;
    bool woken = waking;
    bool in_control = take_up_role();

    if (woken)
        watch_catch_up(&state.policy.watch);
    policy_turn(&state);
    names_turn(&state);
    facts_turn(&state);
    balances_turn(&state);
    bare_turn(&state);
    if (now_ms() >= key_at || state.changed) {
        read_key();
        key_at = now_ms() + KEY_MS;
    }
    publish();
    if (in_control)
        visitors_save();
    if (woken && !state.changed)
        waking = false;
    /* The status speaks only of what is in force, and a standby leaves it to the controller. */
    if (!state.changed && in_control)
        keep_status();
}

static void *run(void *unused)
{
    int64_t brisk_until = now_ms() + BRISK_FOR_MS;

    (void)unused;
    for (;;) {
        in_turn = true;
        if (!resting)
            take_turn();
        in_turn = false;
        bool brisk =
            now_ms() < state.publish_at || (!state.facts.answered && now_ms() < brisk_until);
        poll(NULL, 0, brisk ? BRISK_TURN_MS : TURN_MS);
    }
    return NULL;
}

static void find_beside_slurm_conf(const char *name, char path[PATH_MAX])
{
    char *found = get_extra_conf_path((char *)name);

    snprintf(path, PATH_MAX, "%s", found ? found : name);
    slurm_xfree((void **)&found);
}

/* Slurm 22.05 unloads a plugin that a reconfigure has dropped. */
static bool stay_in_memory(void)
{
    Dl_info self;

    return dladdr(&state, &self) && dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
}

void refresh_start(void)
{
    waking = running;
    resting = false;
    if (running) {
        wait_while(&waking);
        return;
    }
    if (!started) {
        started = time(NULL);
        slurm_user = slurm_conf.slurm_user_id;
        find_beside_slurm_conf("tenancy.yaml", state.policy.path);
        find_beside_slurm_conf(TENANCY_KEY_FILE, key_path);
        store_start(slurm_conf.state_save_location);
        policy_start(&state);
        names_start(&state);
        visitors_recall();
        facts_follow(&state);
        balances_turn(&state);
        bare_turn(&state);
        read_key();
        (void)atexit(rest_for_exit);
        state.changed = true;
        if (state.names.policy == state.next.policy)
            state.changed = !snapshot_publish(&state.next);
    }
    running = stay_in_memory() && visitors_start() && thread_start("tenancy", run, NULL);
    if (!running)
        slurm_error(
            "tenancy: cannot start its threads; nothing is read again until slurmctld restarts");
}

void refresh_stop(void)
{
    resting = true;
}
