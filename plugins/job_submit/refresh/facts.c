/* Keeps the nodes and partitions fresh. The question goes to our own slurmctld as any client's
 * would, and so waits for its locks: a task asks it. */
#include "slurm/cluster.h"
#include "slurm/exported.h"
#include "state.h"

#include <string.h>

#define STORED_FACTS "facts.json"

enum {
    PORT_MS = 3 * 1000, /* how long to look for the port before asking regardless */
    AFTER_CHANGE_MS = 250,
    RETRY_MS = 2 * 1000,
    /* Nodes report their sockets and GPU types as they register, mostly just after a start. */
    YOUTH_MS = 60 * 1000,
    NODES_IN_YOUTH_MS = 1000,
    NODES_MS = 15 * 1000,
    REGARDLESS_MS = 300 * 1000,
};

static void destroy_facts(void *facts)
{
    tenancy_facts_free(facts);
}

static void save(struct facts_errand *errand)
{
    if (errand->description && !errand->saved && daemon_in_control())
        errand->saved = store_write(STORED_FACTS, write_json, errand->description);
}

static void ask(void *argument)
{
    struct facts_errand *errand = argument;
    json_auto_t *description = tenancy_cluster_describe(&errand->why);

    if (description && !json_equal(description, errand->description)) {
        errand->facts = tenancy_facts_from(description, &errand->why);
        if (errand->facts) {
            json_decref(errand->description);
            errand->description = json_incref(description);
            errand->saved = false;
        }
    }
    save(errand);
}

void facts_follow(struct state *state)
{
    struct facts_state *own = &state->facts;
    struct tenancy_cause why;

    if (own->task.busy || !store_has_changed(STORED_FACTS, &own->followed))
        return;
    json_auto_t *description = store_read_json(STORED_FACTS);
    struct tenancy_facts *facts = description ? tenancy_facts_from(description, &why) : NULL;
    if (!facts || !shared_adopt(&state->next.facts, facts, destroy_facts))
        return;
    slurm_info("tenancy: %s in %s, from the stored copy",
               tenancy_say_count(facts->node_count, "node").text,
               tenancy_say_count(facts->partition_count, "partition").text);
    json_decref(own->errand.description);
    own->errand.description = NULL;
    own->answered = false;
    state->changed = true;
}

static void collect(struct state *state)
{
    struct facts_state *own = &state->facts;
    struct facts_errand *errand = &own->errand;

    if (shared_adopt(&state->next.facts, errand->facts, destroy_facts)) {
        state->changed = true;
    } else if (errand->facts) {
        json_decref(errand->description);
        errand->description = NULL;
        errand->why = (struct tenancy_cause){"out of memory"};
    }
    errand->facts = NULL;
    if (strcmp(errand->why.text, own->trouble.text) != 0) {
        state->status_changed = true;
        if (errand->why.text[0])
            slurm_error("tenancy: cannot read the nodes and partitions: %s", errand->why.text);
    }
    own->trouble = errand->why;
    if (!own->trouble.text[0]) {
        state->status_changed |= !own->answered;
        own->answered = true;
        own->loaded = time(NULL);
    }
}

/* Stamps count whole seconds, so one from the second of our question may hide a later change. */
static bool may_have_changed(time_t stamp, time_t before, time_t asked)
{
    return stamp != before || stamp == asked;
}

static bool is_due(const struct facts_state *own, int64_t now)
{
    struct daemon_changes changes = daemon_changes();
    int64_t age = now - own->asked_at;
    bool young = now < own->in_control_at + YOUTH_MS;

    if (!own->asked)
        return daemon_listens() || now >= own->in_control_at + PORT_MS;
    if (own->trouble.text[0])
        return age >= RETRY_MS;
    if (may_have_changed(changes.configuration, own->changes.configuration, own->asked) ||
        may_have_changed(changes.partitions, own->changes.partitions, own->asked) ||
        may_have_changed(changes.reservations, own->changes.reservations, own->asked))
        return age >= AFTER_CHANGE_MS;
    if (may_have_changed(changes.nodes, own->changes.nodes, own->asked))
        return age >= (young ? NODES_IN_YOUTH_MS : NODES_MS);
    return age >= REGARDLESS_MS;
}

void facts_turn(struct state *state)
{
    struct facts_state *own = &state->facts;
    int64_t now = now_ms();

    if (task_collect(&own->task))
        collect(state);
    if (own->task.busy || !daemon_has_state())
        return;
    if (now >= own->save_at) {
        own->save_at = now + RETRY_MS;
        save(&own->errand);
    }
    if (!own->in_control_at)
        own->in_control_at = now;
    if (!is_due(own, now))
        return;
    own->asked = time(NULL);
    own->changes = daemon_changes();
    own->asked_at = now;
    own->errand.why.text[0] = '\0';
    if (!task_start(&own->task, "tenancy-facts", ask, &own->errand))
        own->trouble = (struct tenancy_cause){"cannot start a thread"};
}

json_t *facts_status(const struct state *state)
{
    const struct facts_state *own = &state->facts;
    const struct tenancy_facts *facts = shared_data(state->next.facts);

    /* clang-format off */
    return json_pack("{so sb sI sI so}",
        "loaded", status_time(own->loaded),
        "stored", facts && !own->answered,
        "nodes", (json_int_t)(facts ? facts->node_count : 0),
        "partitions", (json_int_t)(facts ? facts->partition_count : 0),
        "trouble", status_text(own->trouble.text));
    /* clang-format on */
}
