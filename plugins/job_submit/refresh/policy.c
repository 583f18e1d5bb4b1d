/* Decides when the policy's files are read, and whether they replace the policy in force. */
#include "load/load.h"
#include "model/ending.h"
#include "slurm/exported.h"
#include "state.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#define STORED_UNFINISHED "unfinished"

enum {
    LOOK_MS = 300,
    QUIET_AFTER_CLOSE_MS = 250,
    QUIET_UNWITNESSED_MS = 1000, /* with no event to say that the writer has finished */
    QUIET_IF_SHORTENED_MS = 10 * 1000,
    ABANDONED_MS = 10 * 60 * 1000, /* an open file counts as finished after this long a silence */
    RETRY_MS = 5 * 1000,
    MOST_LOGGED = 20,
    MOST_IN_STATUS = 100,
};

static void destroy_policy(void *policy)
{
    tenancy_policy_free(policy);
}

/* Takes over the sources if they are good. */
static bool put_in_force(struct state *state, struct tenancy_sources *sources,
                         struct tenancy_notes *notes)
{
    struct policy_state *own = &state->policy;
    struct tenancy_policy *policy = tenancy_policy_parse(sources, notes);

    if (!shared_adopt(&state->next.policy, policy, destroy_policy)) {
        notes->out_of_memory |= policy != NULL;
        return false;
    }
    if (sources != &own->sources) {
        tenancy_sources_clear(&own->sources);
        own->sources = *sources;
        *sources = (struct tenancy_sources){0};
    }
    own->loaded = time(NULL);
    own->renew_at = 0;
    state->changed = true;
    return true;
}

enum shortening {
    NOT_SHORTENED,
    AT_A_LINE, /* an edit may well do this */
    CUT_OFF,
};

/* Is some file the beginning of its version in force? So it is when a copy has stopped half way. */
static enum shortening shortening(const struct tenancy_sources *old,
                                  const struct tenancy_sources *new, struct tenancy_notes *notes)
{
    enum shortening found = NOT_SHORTENED;

    EACH (now, new) {
        EACH (before, old) {
            if (now->size >= before->size || strcmp(now->name, before->name) != 0 ||
                memcmp(now->text, before->text, now->size) != 0)
                continue;
            /* The NUL takes in UTF-16. */
            if (now->size && (memchr("\r\n", now->text[now->size - 1], 3) ||
                              memchr("\r\n", before->text[now->size], 3) ||
                              !memchr("\r\n", before->text[before->size - 1], 3))) {
                found = AT_A_LINE;
                continue;
            }
            tenancy_notes_fault(notes, &(struct tenancy_place){.file = now->name}, "%s",
                                now->size ? "it ends in the middle of a line of the version in "
                                            "force; if it is whole, end it with a newline"
                                          : "it has become empty");
            return CUT_OFF;
        }
    }
    return found;
}

static void log_faults(const struct state *state, const struct tenancy_notes *notes)
{
    const struct policy_state *own = &state->policy;

    for (size_t i = 0; i < notes->count && i < MOST_LOGGED && notes->items[i].is_fault; i++)
        slurm_error("tenancy: %s", notes->items[i].line);
    if (own->sources.count)
        slurm_error("tenancy: %s is not used; the last good policy, %s, stays in force", own->path,
                    tenancy_sources_digest(&own->sources).text);
    else
        slurm_error("tenancy: %s is not used, and there is no earlier policy: only root's jobs run",
                    own->path);
}

static void conclude(struct state *state, struct tenancy_notes *notes, bool good, bool repeated)
{
    struct policy_state *own = &state->policy;
    const struct tenancy_policy *policy = shared_data(state->next.policy);

    if (good) {
        own->stored = false;
        slurm_info("tenancy: policy %s is in force: %s, %s", own->seen.text, own->path,
                   tenancy_say_count(policy->tenant_count, "tenant").text);
    } else if (!repeated) {
        log_faults(state, notes);
    }
    tenancy_notes_clear(&own->notes);
    own->notes = *notes;
    *notes = (struct tenancy_notes){0};
    state->status_changed |= good || !repeated;
}

/* A fault in a written file stops no delegated change: it is laid over the last good ones. */
static void follow_overlay(struct state *state)
{
    struct policy_state *own = &state->policy;
    struct tenancy_sources renewed = {0};
    struct tenancy_notes notes = {0};
    bool from_store = !state->next.policy;

    if (tenancy_overlay_renew(&renewed, &own->sources, own->path) &&
        shortening(&own->sources, &renewed, &notes) != CUT_OFF &&
        put_in_force(state, &renewed, &notes)) {
        own->stored |= from_store;
        own->unsaved = state->status_changed = true;
    }
    tenancy_sources_clear(&renewed);
    tenancy_notes_clear(&notes);
}

static void judge(struct state *state, struct tenancy_sources *sources, struct tenancy_notes *notes)
{
    struct policy_state *own = &state->policy;
    bool repeated = own->not_before && own->notes.faults;
    bool readable = tenancy_sources_read(sources, own->path, notes) == TENANCY_LOADED;

    if (watch_look(&own->watch) && own->sources.count)
        return;
    enum shortening shortened =
        readable ? shortening(&own->sources, sources, notes) : NOT_SHORTENED;
    if (shortened == AT_A_LINE && !own->watch.closed &&
        now_ms() < own->watch.changed_at + QUIET_IF_SHORTENED_MS) {
        own->not_before = own->watch.changed_at + QUIET_IF_SHORTENED_MS;
        return;
    }
    own->seen = readable ? tenancy_sources_digest(sources) : (struct tenancy_digest){""};
    bool good = readable && shortened != CUT_OFF && put_in_force(state, sources, notes);
    own->unsaved |= good;
    if (!good)
        follow_overlay(state);
    /* Such failures may pass with no change to the files. */
    own->unread = !good && (!readable || notes->out_of_memory);
    own->not_before = own->unread ? now_ms() + RETRY_MS : 0;
    conclude(state, notes, good, repeated && !readable);
}

static bool is_finished(const struct policy_state *own)
{
    int64_t quiet = own->watch.closed ? QUIET_AFTER_CLOSE_MS : QUIET_UNWITNESSED_MS;
    int64_t now = now_ms();

    if (own->watch.unfinished[0] || own->unfinished)
        quiet = ABANDONED_MS;
    return now >= own->watch.changed_at + quiet && now >= own->not_before;
}

static void read_files(struct state *state)
{
    struct tenancy_sources sources = {0};
    struct tenancy_notes notes = {0};

    judge(state, &sources, &notes);
    tenancy_sources_clear(&sources);
    tenancy_notes_clear(&notes);
    /* glibc would keep for ever what reading took. */
    malloc_trim(0);
}

static bool write_signature(const void *signature, FILE *out)
{
    return fprintf(out, "%" PRIx64 "\n", *(const uint64_t *)signature) > 0;
}

static uint64_t read_signature(void)
{
    FILE *in = store_open(STORED_UNFINISHED);
    char line[32];
    uint64_t signature = in && fgets(line, sizeof(line), in) ? strtoull(line, NULL, 16) : 0;

    if (in)
        fclose(in);
    return signature;
}

/* The next slurmctld gets no event for what has been written, so the store has to tell it. */
static void remember_writer(struct state *state)
{
    struct policy_state *own = &state->policy;
    bool open = own->watch.unfinished[0];

    if (open && own->unfinished != own->watch.signature) {
        own->unfinished = own->watch.signature;
        if (daemon_in_control())
            store_write(STORED_UNFINISHED, write_signature, &own->unfinished);
    } else if (!open && own->unfinished) {
        own->unfinished = 0;
        if (daemon_in_control())
            store_remove(STORED_UNFINISHED);
    }
}

static void report_writer(struct state *state)
{
    struct policy_state *own = &state->policy;
    bool waiting =
        own->unread && own->unfinished && now_ms() >= own->watch.changed_at + QUIET_UNWITNESSED_MS;

    if (waiting && !own->writer_reported)
        slurm_info("tenancy: %s is still being written; it is read once its writer closes it",
                   own->watch.unfinished[0] ? tenancy_say_text(own->watch.unfinished).text
                                            : own->path);
    state->status_changed |= waiting != own->writer_reported;
    own->writer_reported = waiting;
}

static void fall_back_on(struct state *state, struct tenancy_sources *stored)
{
    struct policy_state *own = &state->policy;
    struct tenancy_notes notes = {0};
    bool good = put_in_force(state, stored, &notes);

    if (good) {
        own->stored = true;
        slurm_info("tenancy: policy %s is in force, from the stored copy",
                   tenancy_sources_digest(&own->sources).text);
    } else {
        if (stored == &own->sources)
            tenancy_sources_clear(stored);
        log_faults(state, &notes);
    }
    tenancy_notes_clear(&notes);
}

void policy_start(struct state *state)
{
    struct policy_state *own = &state->policy;
    bool has_stored = store_read_sources(TENANCY_STORED_POLICY, &own->sources);

    watch_start(&own->watch, own->path);
    own->unread = true;
    if (read_signature() == own->watch.signature)
        own->unfinished = own->watch.signature;
    if (!has_stored || is_finished(own))
        read_files(state);
    if (!state->next.policy && has_stored)
        fall_back_on(state, &own->sources);
}

/* With its own files faulty, its last good policy may be far older than the controller's. */
void policy_follow(struct state *state)
{
    struct policy_state *own = &state->policy;
    struct tenancy_sources stored = {0};

    if (!own->notes.faults && !own->stored)
        own->followed = 0;
    else if (store_has_changed(TENANCY_STORED_POLICY, &own->followed) &&
             store_read_sources(TENANCY_STORED_POLICY, &stored) &&
             strcmp(tenancy_sources_digest(&stored).text,
                    tenancy_sources_digest(&own->sources).text) != 0)
        fall_back_on(state, &stored);
    tenancy_sources_clear(&stored);
}

/* The store has what the controller before had in force, and the overlay may have changed since. */
void policy_take_over(struct state *state)
{
    policy_follow(state);
    if (state->policy.notes.faults)
        follow_overlay(state);
    state->policy.unsaved = state->next.policy;
}

/* A member, a rule or a change has ended, or a rule has begun. */
static void follow_dates(struct state *state)
{
    struct policy_state *own = &state->policy;
    const struct tenancy_policy *policy = shared_data(state->next.policy);
    struct tenancy_notes notes = {0};

    if (!policy || !tenancy_policy_is_outdated(policy, time(NULL)) || now_ms() < own->renew_at)
        return;
    if (put_in_force(state, &own->sources, &notes)) {
        slurm_info("tenancy: a date in policy %s has come",
                   tenancy_sources_digest(&own->sources).text);
    } else {
        if (!own->renew_at)
            log_faults(state, &notes);
        own->renew_at = now_ms() + RETRY_MS;
    }
    tenancy_notes_clear(&notes);
    malloc_trim(0);
}

void policy_turn(struct state *state)
{
    struct policy_state *own = &state->policy;

    if (watch_listen(&own->watch) || now_ms() >= own->look_at) {
        own->look_at = now_ms() + LOOK_MS;
        watch_look(&own->watch);
    }
    if (own->watch.changes != own->changes_seen) {
        own->changes_seen = own->watch.changes;
        own->unread = true;
        own->not_before = 0;
        remember_writer(state);
    }
    if (own->unread && is_finished(own))
        read_files(state);
    follow_dates(state);
    report_writer(state);
    if (own->unsaved && daemon_in_control() && now_ms() >= own->save_at) {
        own->unsaved = !store_write(TENANCY_STORED_POLICY, write_sources, &own->sources);
        own->save_at = own->unsaved ? now_ms() + RETRY_MS : 0;
    }
}

static json_t *note_lines(const struct tenancy_notes *notes, bool faults)
{
    json_t *lines = json_array();

    for (size_t i = 0; i < notes->count && json_array_size(lines) < MOST_IN_STATUS; i++)
        if (notes->items[i].is_fault == faults)
            json_array_append_new(lines, status_text(notes->items[i].line));
    return lines;
}

json_t *policy_status(const struct state *state)
{
    const struct policy_state *own = &state->policy;
    const struct tenancy_policy *policy = shared_data(state->next.policy);

    /* clang-format off */
    return json_pack("{so so so sb so sb so so}",
        "path", status_text(own->path),
        "digest", status_text(policy ? policy->digest : NULL),
        "loaded", status_time(own->loaded),
        "stored", own->stored,
        "seen", status_text(own->seen.text),
        "being_written", own->writer_reported,
        "faults", note_lines(&own->notes, true),
        "warnings", note_lines(&own->notes, false));
    /* clang-format on */
}
