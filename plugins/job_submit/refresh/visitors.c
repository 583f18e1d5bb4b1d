#include "visitors.h"
#include "names/nss.h"
#include "slurm/identity.h"
#include "state.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    BUCKETS = 8192,
    PATIENCE_MS = 250,
    RETRY_MS = 5 * 1000,    /* after a failure, "no such user" or a doubt */
    FRESH_MS = 60 * 1000,   /* an older answer is used, and asked for again */
    USABLE_MS = 300 * 1000, /* a still older one only if no other can be had */
    SAVE_MS = 200,
};

struct entry {
    struct visitor visitor; /* with only its uid, unless it was found */
    enum tenancy_lookup lookup;
    int64_t ask_after;
    int64_t usable_until;
    int64_t doubt_after;
    unsigned era;
    bool doubted;
    bool queued;
    struct entry *next;
    struct entry *next_in_queue;
};

/* Never held during a lookup, nor while a file is read or written. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t asked = PTHREAD_COND_INITIALIZER;
static pthread_cond_t answered;
static struct entry *buckets[BUCKETS];
static struct entry *queue;
static struct entry **queue_end = &queue;
static int64_t busy_since; /* when the queue was last empty; 0: it is */
static unsigned era;
static bool running;
static atomic_bool unsaved;
static atomic_bool any_vouched;
static struct witness {
    char group[512];
} witness;

static struct entry *find(uint32_t uid)
{
    struct entry **link = &buckets[uid % BUCKETS];

    while (*link && (*link)->visitor.uid != uid)
        link = &(*link)->next;
    if (!*link) {
        *link = malloc(sizeof(**link));
        if (*link)
            **link = (struct entry){.visitor.uid = uid, .lookup = TENANCY_LOOKUP_FAILED};
    }
    return *link;
}

/* Leaves in `visitor` what the entry had. */
static void exchange(struct entry *entry, struct visitor *visitor)
{
    struct visitor old = entry->visitor;

    entry->visitor = *visitor;
    entry->lookup = TENANCY_FOUND;
    if (visitor->groups)
        any_vouched = true;
    *visitor = old;
}

static enum tenancy_lookup look_up(struct visitor *visitor, bool doubted, const char *witness_group)
{
    struct nss_buffer buffer = {0};
    struct passwd user;
    struct group group;
    enum tenancy_lookup lookup = nss_user(NULL, visitor->uid, &buffer, &user);

    if (lookup == TENANCY_FOUND) {
        if (doubted)
            nss_renew(user.pw_name, user.pw_gid);
        visitor->name = strdup(user.pw_name);
        visitor->gid = user.pw_gid;
        visitor->gids = nss_groups_of(user.pw_name, user.pw_gid, &visitor->group_count);
        if (!visitor->name || !visitor->gids)
            lookup = TENANCY_LOOKUP_FAILED;
    }
    if (*witness_group && nss_group(witness_group, &buffer, &group) != TENANCY_FOUND)
        lookup = TENANCY_LOOKUP_FAILED;
    free(buffer.bytes);
    return lookup;
}

/* An outage often looks like "no such user", and one who has really gone cannot log in. So only a
 * find replaces a find. */
static void record(struct entry *entry, enum tenancy_lookup lookup, struct visitor *answer)
{
    int64_t now = now_ms();
    bool found = lookup == TENANCY_FOUND;

    entry->ask_after = now + (found ? FRESH_MS : RETRY_MS);
    entry->usable_until = now + (found ? USABLE_MS : RETRY_MS);
    if (found && !entry->visitor.groups && !visitor_equal(&entry->visitor, answer)) {
        exchange(entry, answer);
        unsaved = true;
    } else if (lookup == TENANCY_NO_SUCH_NAME && !entry->visitor.name) {
        entry->lookup = lookup;
    }
    visitor_clear(answer);
}

static void *serve(void *unused)
{
    (void)unused;
    pthread_mutex_lock(&lock);
    for (;;) {
        while (!queue)
            pthread_cond_wait(&asked, &lock);
        struct entry *entry = queue;
        struct visitor answer = {.uid = entry->visitor.uid};
        unsigned era_asked = era;
        bool doubted = entry->doubted;
        struct witness copy = witness;
        pthread_mutex_unlock(&lock);
        enum tenancy_lookup lookup = look_up(&answer, doubted, copy.group);
        pthread_mutex_lock(&lock);
        record(entry, lookup, &answer);
        /* A doubt that came meanwhile is still to be settled. */
        if (entry->doubted && !doubted)
            continue;
        entry->era = era_asked;
        entry->queued = entry->doubted = false;
        queue = entry->next_in_queue;
        if (!queue) {
            queue_end = &queue;
            busy_since = 0;
        }
        pthread_cond_broadcast(&answered);
    }
    return NULL;
}

bool visitors_start(void)
{
    pthread_condattr_t attributes;

    pthread_mutex_lock(&lock);
    if (!running && pthread_condattr_init(&attributes) == 0) {
        running = pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC) == 0 &&
                  pthread_cond_init(&answered, &attributes) == 0 &&
                  thread_start("tenancy-users", serve, NULL);
        pthread_condattr_destroy(&attributes);
    }
    bool started = running;
    pthread_mutex_unlock(&lock);
    return started;
}

static void take_stored(struct visitor *visitor, void *credentials_count)
{
    pthread_mutex_lock(&lock);
    struct entry *entry = find(visitor->uid);
    if (entry && !entry->visitor.name && (!visitor->groups || *(bool *)credentials_count))
        exchange(entry, visitor);
    pthread_mutex_unlock(&lock);
    visitor_clear(visitor);
}

void visitors_recall(void)
{
    FILE *in = store_open(VISITORS_FILE);
    bool credentials_count = identities_are_sent();

    if (in) {
        visitors_read(in, take_stored, &credentials_count);
        fclose(in);
    }
}

/* Copies the visitor at that place of a bucket, to which entries are only ever appended. */
static bool copy_next(struct entry ***link, struct visitor *copy, bool *whole)
{
    pthread_mutex_lock(&lock);
    const struct entry *entry = **link;
    *copy = (struct visitor){0};
    if (entry) {
        *whole = !entry->visitor.name || visitor_copy(copy, &entry->visitor);
        *link = &(**link)->next;
    }
    pthread_mutex_unlock(&lock);
    return entry;
}

static bool write_all(const void *unused, FILE *out)
{
    struct visitor copy;
    bool whole = true;

    (void)unused;
    visitors_write_heading(out);
    EACH_OF (bucket, buckets, BUCKETS)
        for (struct entry **link = bucket; whole && copy_next(&link, &copy, &whole);) {
            whole = whole && (!copy.name || visitor_write(&copy, out));
            visitor_clear(&copy);
        }
    return whole;
}

void visitors_save(void)
{
    static int64_t save_at;

    if (now_ms() < save_at || !atomic_exchange(&unsaved, false))
        return;
    bool saved = store_write(VISITORS_FILE, write_all, NULL);
    if (!saved)
        unsaved = true;
    save_at = now_ms() + (saved ? SAVE_MS : RETRY_MS);
}

void visitors_set_witness(const char *group)
{
    bool fits = group && strlen(group) < sizeof(witness.group);

    pthread_mutex_lock(&lock);
    snprintf(witness.group, sizeof(witness.group), "%s", fits ? group : "");
    pthread_mutex_unlock(&lock);
}

void visitors_expire(void)
{
    pthread_mutex_lock(&lock);
    era++;
    pthread_mutex_unlock(&lock);
}

void visitors_vouch(const struct visitor *sender)
{
    struct visitor copy = {0};

    pthread_mutex_lock(&lock);
    struct entry *entry = find(sender->uid);
    if (entry && !visitor_equal(&entry->visitor, sender) && visitor_copy(&copy, sender)) {
        exchange(entry, &copy);
        unsaved = true;
    }
    pthread_mutex_unlock(&lock);
    visitor_clear(&copy);
}

static void enqueue(struct entry *entry)
{
    if (entry->queued)
        return;
    entry->queued = true;
    entry->next_in_queue = NULL;
    *queue_end = entry;
    queue_end = &entry->next_in_queue;
    busy_since = busy_since ? busy_since : now_ms();
    pthread_cond_signal(&asked);
}

void visitors_doubt(uint32_t uid)
{
    pthread_mutex_lock(&lock);
    struct entry *entry = running ? find(uid) : NULL;
    if (entry && !entry->visitor.groups && now_ms() >= entry->doubt_after) {
        entry->doubt_after = now_ms() + RETRY_MS;
        entry->doubted = true;
        entry->usable_until = 0;
        enqueue(entry);
    }
    pthread_mutex_unlock(&lock);
}

static void bring_up_to_date(struct entry *entry)
{
    int64_t now = now_ms();
    bool expired = entry->era != era;

    if (expired || now >= entry->ask_after)
        enqueue(entry);
    if (!expired && now < entry->usable_until)
        return;
    /* The deadline is shared, so a service that hangs costs slurmctld one wait in all. */
    int64_t end = busy_since + PATIENCE_MS;
    struct timespec deadline = {end / 1000, end % 1000 * 1000000};
    while (entry->queued && pthread_cond_timedwait(&answered, &lock, &deadline) == 0)
        continue;
}

static bool add_vouched(const struct visitor *visitor, struct tenancy_arena *arena,
                        struct tenancy_user *user)
{
    const char **groups =
        tenancy_arena_alloc(arena, user->group_count + visitor->group_count + 1, sizeof(char *));

    for (size_t i = 0; groups && i < user->group_count; i++)
        groups[i] = user->groups[i];
    for (size_t i = 0; groups && i < visitor->group_count; i++)
        if (!(groups[user->group_count + i] = tenancy_arena_strdup(arena, visitor->groups[i])))
            return false;
    if (groups) {
        user->groups = groups;
        user->group_count += visitor->group_count;
    }
    return groups;
}

static bool add_known(const struct entry *entry, const struct tenancy_directory *directory,
                      struct tenancy_arena *arena, struct tenancy_user *user)
{
    const struct visitor *visitor = &entry->visitor;
    bool known = entry->lookup != TENANCY_LOOKUP_FAILED;

    if (!user->name && visitor->name)
        known = (user->name = tenancy_arena_strdup(arena, visitor->name));
    if (visitor->groups)
        return known && add_vouched(visitor, arena, user);
    for (size_t i = 0; known && i < visitor->group_count; i++)
        known = tenancy_directory_add_gid(directory, visitor->gids[i], arena, user);
    return known;
}

bool visitors_complete(const struct tenancy_directory *directory, bool ask,
                       struct tenancy_arena *arena, struct tenancy_user *user)
{
    if (!ask && !any_vouched)
        return false;
    pthread_mutex_lock(&lock);
    struct entry *entry = running ? find(user->uid) : NULL;
    bool vouched = entry && entry->visitor.groups;
    if (entry && ask && !vouched)
        bring_up_to_date(entry);
    bool known = entry && (ask || vouched) && add_known(entry, directory, arena, user);
    pthread_mutex_unlock(&lock);
    return known;
}
