#include "snapshot.h"
#include "model/member.h"
#include "names/directory.h"
#include "visitors.h"

#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define NO_POLICY "there is no valid policy yet; slurmctld's log and 'stenant check' say why"
#define STARTING "the controller has only just started; try again in a moment"

struct record {
    struct snapshot snapshot;
    atomic_size_t readers;
    struct ingredients held;
    struct tenancy_facts
        facts; /* a view of the shared ones, with the balances and the key's trouble */
    struct record *next;
};

static struct record first = {.snapshot.trouble = STARTING};
/* Guards only the step from reading `current` to being counted as its reader. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct record *current = &first;
static struct record *replaced;

void shared_set(struct shared **holder, struct shared *shared)
{
    struct shared *old = *holder;

    if (shared)
        shared->holders++;
    *holder = shared;
    if (old && --old->holders == 0) {
        old->destroy(old->data);
        free(old);
    }
}

bool shared_adopt(struct shared **holder, void *data, void (*destroy)(void *data))
{
    struct shared *fresh = data ? malloc(sizeof(*fresh)) : NULL;

    if (fresh) {
        *fresh = (struct shared){data, destroy, 0};
        shared_set(holder, fresh);
    } else if (data) {
        destroy(data);
    }
    return fresh;
}

static void hold(struct ingredients *holder, const struct ingredients *ingredients)
{
    shared_set(&holder->policy, ingredients->policy);
    shared_set(&holder->facts, ingredients->facts);
    shared_set(&holder->directory, ingredients->directory);
    shared_set(&holder->balances, ingredients->balances);
    shared_set(&holder->bare, ingredients->bare);
    *holder = *ingredients;
}

bool snapshot_publish(const struct ingredients *ingredients)
{
    struct record *record = calloc(1, sizeof(*record));

    if (!record)
        return false;
    hold(&record->held, ingredients);
    bool has_key = !record->held.key_trouble.text[0];
    record->snapshot.policy = shared_data(ingredients->policy);
    record->snapshot.key = has_key ? &record->held.key : NULL;
    if (ingredients->facts) {
        record->facts = *(const struct tenancy_facts *)ingredients->facts->data;
        record->facts.volume_trouble = has_key ? NULL : record->held.key_trouble.text;
        record->facts.balances = shared_data(ingredients->balances);
        record->facts.bare_nodes = shared_data(ingredients->bare);
        record->snapshot.facts = &record->facts;
    }
    if (!ingredients->policy)
        record->snapshot.trouble = NO_POLICY;
    else if (!ingredients->facts)
        record->snapshot.trouble = STARTING;

    pthread_mutex_lock(&lock);
    struct record *old = current;
    current = record;
    pthread_mutex_unlock(&lock);
    if (old != &first) {
        old->next = replaced;
        replaced = old;
    }
    return true;
}

void snapshot_sweep(void)
{
    for (struct record **link = &replaced; *link;) {
        struct record *record = *link;
        if (atomic_load(&record->readers)) {
            link = &record->next;
            continue;
        }
        *link = record->next;
        hold(&record->held, &(struct ingredients){0});
        explicit_bzero(&record->held.key, sizeof(record->held.key));
        free(record);
        /* glibc would keep for ever what an old policy or directory took. */
        malloc_trim(0);
    }
}

const struct snapshot *snapshot_acquire(void)
{
    pthread_mutex_lock(&lock);
    struct record *record = current;
    atomic_fetch_add(&record->readers, 1);
    pthread_mutex_unlock(&lock);
    return &record->snapshot;
}

void snapshot_release(const struct snapshot *snapshot)
{
    atomic_fetch_sub(&((struct record *)snapshot)->readers, 1);
}

bool snapshot_user(const struct snapshot *snapshot, uint32_t uid, uint32_t gid,
                   struct tenancy_arena *arena, struct tenancy_user *user)
{
    const struct ingredients *held = &((const struct record *)snapshot)->held;
    const struct tenancy_directory *directory = shared_data(held->directory);
    const struct tenancy_user *listed = directory ? tenancy_directory_uid(directory, uid) : NULL;

    *user = listed ? *listed : (struct tenancy_user){.name = uid ? NULL : "root", .uid = uid};
    user->gid = gid;
    if (!directory || !snapshot->policy)
        return uid == 0;
    const struct tenancy_policy *policy = snapshot->policy;
    bool known =
        uid == 0 || (listed && (tenancy_directory_complete(directory) || !policy->groups.count));
    if (uid && visitors_complete(directory, !known, arena, user))
        known = known || !held->groups_unasked;
    /* Slurm has checked the job's gid against the credential of its sender. */
    if (!tenancy_directory_add_gid(directory, gid, arena, user))
        return false;
    /* While the name service is down, earlier answers that make someone a member still hold. */
    return known || (user->name && tenancy_member_next(policy, user, NULL));
}

bool snapshot_doubt(const struct snapshot *snapshot, uint32_t uid)
{
    const struct tenancy_directory *directory =
        shared_data(((const struct record *)snapshot)->held.directory);
    bool doubtful = uid && directory && !tenancy_directory_complete(directory) &&
                    snapshot->policy && snapshot->policy->groups.count;

    if (doubtful)
        visitors_doubt(uid);
    return doubtful;
}
