/* A plan's way into Slurm and the books: as one batch, or as several if it adds very many users. A
 * batch is declared, written as one transaction, read back and booked. */
#include "sync/plan/plan.h"

/* Batches grow with the site: at each commit that adds an association, slurmctld searches its list
 * of all users once for every user. */
enum {
    LEAST_BATCH = 1000,
    MOST_BATCHES = 5,
    MAX_DEPTH = 1000,
};

/* All accounts and limits are in force before the first new user can run. Removals go with the last
 * batch, when their users have other defaults. */
enum stage {
    STAGE_FIRST,
    STAGE_USERS,
    STAGE_REMOVALS
};

/* A step that changes Slurm or the books. */
struct task {
    const struct step *step;
    size_t number; /* in the plan's order */
    size_t rank;   /* what the tasks are sorted by, before their numbers */
    int depth;
    bool is_audited; /* by an earlier batch */
};

struct tasks {
    struct task *items;
    size_t count;
};

/* The account that an association will be below; NULL for root's. */
static const char *parent_of(const struct step *step)
{
    const char *parent = step->user ? step->account : text_at(step->set, "Parent");

    return parent ? parent : step->actual ? text_at(step->actual->settings, "Parent") : "root";
}

static int depth_of(struct plan *plan, const char *cluster, const char *account)
{
    int depth = 0;

    for (; account && strcmp(account, "root") != 0 && depth < MAX_DEPTH; depth++) {
        const char *key = association_key(cluster, account, NULL, NULL);
        const struct step *step = tenancy_map_find(&plan->by_key, key);
        const struct association *actual = tenancy_map_find(&plan->session->tree->by_key, key);
        account = step ? parent_of(step) : actual ? text_at(actual->settings, "Parent") : NULL;
    }
    return depth;
}

static bool list_tasks(struct plan *plan, struct tasks *tasks)
{
    tasks->items = NEW_LIST(struct task, plan->by_key.count);
    EACH_STEP (step, plan) {
        json_auto_t *before = record_json(&step->before);
        json_auto_t *record = record_json(&step->record);
        if (step->action == ACTION_KEEP && json_equal(before, record))
            continue;
        int depth = step->user || !is_cluster(step->cluster)
                        ? 0
                        : depth_of(plan, step->cluster, step->account);
        if (depth == MAX_DEPTH && (step->action == ACTION_ADD || text_at(step->set, "Parent")))
            return fail("account %s would be below itself", step->account);
        size_t number = tasks->count++;
        tasks->items[number] = (struct task){.step = step, .number = number, .depth = depth};
    }
    return true;
}

static int by_rank(const void *a, const void *b)
{
    const struct task *first = a, *second = b;

    if (first->rank != second->rank)
        return first->rank < second->rank ? -1 : 1;
    return first->number < second->number ? -1 : first->number > second->number;
}

static void sort_tasks(struct tasks tasks)
{
    qsort(tasks.items, tasks.count, sizeof(*tasks.items), by_rank);
}

/* Before 23.11, slurmdbd renumbers all that lies to the right in its tree whenever an addition has
 * another parent than the last. So the tree is filled from left to right, while the right is empty.
 * New accounts will lie to the left of the old, in the order in which they are added. */
static void rank_from_left(struct tasks tasks, const struct tree *tree)
{
    struct tenancy_map coming = {0};

    EACH (task, &tasks) {
        if (!task->step->user)
            *slot_in(&coming, task->step->key) = task;
    }
    EACH (task, &tasks) {
        const struct step *step = task->step;
        task->rank = 0;
        if (step->action != ACTION_ADD)
            continue;
        const char *key = association_key(step->cluster, parent_of(step), NULL, NULL);
        const struct association *present = tenancy_map_find(&tree->by_key, key);
        const struct task *added = tenancy_map_find(&coming, key);
        task->rank = present ? SIZE_MAX / 2 + (size_t)(present - tree->associations)
                     : added ? added->number
                             : 0;
    }
}

/* Returns their number. */
static size_t list_writes(struct tasks tasks, struct write *writes)
{
    size_t count = 0;

    EACH (task, &tasks) {
        const struct step *step = task->step;
        if (step->action != ACTION_KEEP)
            writes[count++] = (struct write){.action = step->action,
                                             .key = step->key,
                                             .cluster = step->cluster,
                                             .account = step->account,
                                             .user = step->user,
                                             .organization = step->record.tenant,
                                             .id = step->actual ? step->actual->id : 0,
                                             .depth = task->depth,
                                             .set = step->set,
                                             .is_default = step->is_default,
                                             .stays_default = step->stays_default};
    }
    return count;
}

static bool commit_batch(struct session *session, struct tasks tasks)
{
    SCRATCH_SCOPE;
    struct intent *intents = NEW_LIST(struct intent, tasks.count);
    struct write *writes = NEW_LIST(struct write, tasks.count);

    EACH (task, &tasks) {
        const struct step *step = task->step;
        bool stays = step->action != ACTION_REMOVE;
        intents[task - tasks.items] = (struct intent){
            step->key, step->action == ACTION_ADD || (step->actual && stays), step->set,
            stays ? scratch_json(record_json(&step->record)) : json_null(),
            task->is_audited ? NEW_ARRAY : step->events};
    }
    if (!intents_declare(session, intents, tasks.count))
        return false;
    rank_from_left(tasks, session->tree);
    sort_tasks(tasks);
    size_t count = list_writes(tasks, writes);
    if (count && !write_all(&session->dbd, session->tree, writes, count))
        return false;
    /* Slurm's library reconnects without a word, and then commits half a transaction. So only what
     * Slurm shows afterwards counts as done. */
    if (!session_read(session))
        return false;
    EACH_OF (intent, intents, tasks.count) {
        if (!intent_is_shown(intent, session->tree))
            return fail("Slurm did not take the change to %s", intent->key);
    }
    return true;
}

/* No association of a user may come in an earlier batch than one that the plan has before it. The
 * first is their default, and the first in a tenant is audited as their joining it; a plan that is
 * made after an interruption would do neither for a user who is there already. */
static void keep_order_of_each_user(struct tasks users)
{
    struct tenancy_map later = {0};

    for (struct task *task = users.items + users.count; task-- > users.items;) {
        void **slot = slot_in(&later, task->step->user);
        const struct task *next = *slot;
        if (next && next->rank < task->rank)
            task->rank = next->rank;
        *slot = task;
    }
}

/* For each user that it creates, 24.11 reads all associations: so they come while there are few. */
static bool create_users(struct session *session, struct tasks users, size_t size)
{
    struct write *writes = NEW_LIST(struct write, users.count);

    list_writes(users, writes);
    for (size_t done = 0; done < users.count; done += size) {
        fprintf(stderr, "stenant: creating users: %zu%% done\n", 100 * done / users.count);
        if (!write_users(&session->dbd, session->tree, writes + done,
                         amount_min(size, users.count - done)))
            return false;
    }
    return true;
}

/* In a batch of their own, in which the books learn that they are ours. */
static bool create_qos(struct session *session, struct tasks tasks)
{
    struct intent *intents = NEW_LIST(struct intent, tasks.count);
    struct write *writes = NEW_LIST(struct write, tasks.count);
    size_t count = 0;

    EACH (task, &tasks) {
        const struct step *step = task->step;
        if (step->action != ACTION_ADD || step->record.kind != FOR_QOS)
            continue;
        struct record bare = step->record;
        bare.settings = NEW_OBJECT;
        list_writes((struct tasks){task, 1}, &writes[count]);
        intents[count++] = (struct intent){step->key, true, NEW_OBJECT,
                                           scratch_json(record_json(&bare)), step->events};
        task->is_audited = true;
    }
    return !count ||
           (intents_declare(session, intents, count) &&
            write_qos_names(&session->dbd, session->tree, writes, count) && session_read(session));
}

static bool commit_tasks(struct session *session, struct tasks tasks)
{
    struct tasks first = {tasks.items, 0}, users = {0};

    EACH (task, &tasks) {
        const struct step *step = task->step;
        task->rank = step->action == ACTION_REMOVE              ? STAGE_REMOVALS
                     : step->action == ACTION_ADD && step->user ? STAGE_USERS
                                                                : STAGE_FIRST;
        first.count += task->rank == STAGE_FIRST;
        users.count += task->rank == STAGE_USERS;
    }
    size_t size = amount_max(LEAST_BATCH, (session->tree->count + users.count) / MOST_BATCHES + 1);
    if (users.count <= size)
        return !tasks.count || commit_batch(session, tasks);

    sort_tasks(tasks);
    users.items = first.items + first.count;
    if (!create_users(session, users, size) || (first.count && !commit_batch(session, first)))
        return false;
    rank_from_left(users, session->tree);
    keep_order_of_each_user(users);
    sort_tasks(users);
    for (size_t done = 0; done < users.count; done += size) {
        bool is_last = users.count - done <= size;
        struct tasks batch = {users.items + done,
                              is_last ? tasks.count - first.count - done : size};
        fprintf(stderr, "stenant: adding users to accounts: %zu of %zu done\n", done, users.count);
        if (!commit_batch(session, batch))
            return false;
    }
    return true;
}

bool plan_apply(struct plan *plan)
{
    struct session *session = plan->session;
    struct tasks tasks = {0};
    if (!list_tasks(plan, &tasks) || !create_qos(session, tasks) || !commit_tasks(session, tasks))
        return false;
    EACH_ITEM (change, plan->changes) {
        if (same_text(text_at(change, "status"), "due"))
            put(change, "status", json_string("done"));
    }
    return !plan->people || people_remember(plan->people, session->store);
}
