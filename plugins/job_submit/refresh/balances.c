/* Picks up the balances that `stenant tick` leaves in the store, and keeps Slurm's limits at them.
 */
#include "model/balances.h"
#include "base/why.h"
#include "slurm/exported.h"
#include "state.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    LOOK_MS = 300,
    RETRY_MS = 5 * 1000,
    MOST_BYTES = 64 * 1024 * 1024,
};

static void destroy_balances(void *balances)
{
    tenancy_balances_free(balances);
}

static struct tenancy_balances *read_balances(struct tenancy_cause *why)
{
    FILE *in = store_open(TENANCY_BALANCES_FILE);
    struct stat status;
    char error[64];

    if (!in)
        return because(why, "%s", strerror_r(errno, error, sizeof(error)));
    bool fits = fstat(fileno(in), &status) == 0 && status.st_size <= MOST_BYTES;
    char *text = fits ? calloc((size_t)status.st_size + 1, 1) : NULL;
    struct tenancy_balances *balances =
        text ? tenancy_balances_parse(text, fread(text, 1, (size_t)status.st_size, in), why)
             : because(why, "it is too large");
    free(text);
    fclose(in);
    return balances;
}

static void look_at_file(struct state *state)
{
    struct balances_state *own = &state->balances;
    struct tenancy_cause why = {"out of memory"};

    uint64_t signature = store_signature(TENANCY_BALANCES_FILE);
    bool changed = signature != own->signature;
    if (!changed && (!own->trouble.text[0] || now_ms() < own->retry_at))
        return;
    own->signature = signature;
    own->retry_at = now_ms() + RETRY_MS;
    /* A file that has gone must open no budget, so it is like one that is damaged. */
    if (!signature && !state->next.balances)
        return;
    if (!shared_adopt(&state->next.balances, read_balances(&why), destroy_balances)) {
        if (changed)
            slurm_error("tenancy: cannot read " TENANCY_BALANCES_FILE
                        ": %s; the earlier balances stay",
                        why.text);
        own->trouble = why;
        state->status_changed |= changed;
        return;
    }
    own->trouble.text[0] = '\0';
    state->changed = true;
    free(own->counters);
    own->counters = NULL;
}

static void follow_counters(struct balances_state *own, const struct tenancy_balances *balances,
                            const char *cluster)
{
    bool fresh = !own->counters;

    if (fresh && !(own->counters = calloc(balances->counter_count + 1, sizeof(*own->counters))))
        return;
    struct counter *counter = own->counters;
    for (const struct tenancy_counter *found = balances->counters; found; found = found->next) {
        if (fresh)
            *counter = counter_start(found, balances->as_of);
        counter_follow(counter++, cluster);
    }
}

void balances_turn(struct state *state)
{
    struct balances_state *own = &state->balances;

    if (now_ms() < own->look_at)
        return;
    own->look_at = now_ms() + LOOK_MS;
    look_at_file(state);

    const struct tenancy_balances *balances = shared_data(state->next.balances);
    const struct tenancy_facts *facts = shared_data(state->next.facts);
    /* Before slurmctld answers, it may not have read its counters yet. */
    if (balances && facts && state->facts.answered && daemon_in_control())
        follow_counters(own, balances, facts->cluster);
}

json_t *balances_status(const struct state *state)
{
    const struct tenancy_balances *balances = shared_data(state->next.balances);

    return json_pack("{so so}", "as_of", status_time(balances ? balances->as_of : 0), "trouble",
                     status_text(state->balances.trouble.text));
}
