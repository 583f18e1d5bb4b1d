#include "visitors.h"
#include "slurm/nss.h"
#include "task.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    BUCKETS = 8192,
    PATIENCE_MS = 250,
    RETRY_MS = 5 * 1000,    /* after a failure, or "no such user" */
    FRESH_MS = 60 * 1000,   /* an older answer is used, and asked for again */
    USABLE_MS = 300 * 1000, /* a still older one only if no other can be had */
};

struct answer {
    enum tenancy_lookup lookup;
    char *name;
    gid_t *gids;
    size_t gid_count;
};

struct visitor {
    uint32_t uid;
    struct answer answer;
    int64_t ask_after;
    int64_t usable_until;
    unsigned era;
    bool queued;
    struct visitor *next;
    struct visitor *next_in_queue;
};

/* Never held during a lookup. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t asked = PTHREAD_COND_INITIALIZER;
static pthread_cond_t answered;
static struct visitor *buckets[BUCKETS];
static struct visitor *queue;
static struct visitor **queue_end = &queue;
static int64_t busy_since; /* when the queue was last empty; 0: it is */
static unsigned era;
static bool running;
static struct witness {
    char group[512];
} witness;

static struct answer look_up(uint32_t uid, const char *witness_group)
{
    struct nss_buffer buffer = {0};
    struct passwd entry;
    struct group group;
    struct answer answer = {.lookup = nss_user(NULL, uid, &buffer, &entry)};

    if (answer.lookup == TENANCY_FOUND) {
        answer.name = strdup(entry.pw_name);
        answer.gids = nss_groups_of(entry.pw_name, entry.pw_gid, &answer.gid_count);
        if (!answer.name || !answer.gids)
            answer.lookup = TENANCY_LOOKUP_FAILED;
    }
    if (*witness_group && nss_group(witness_group, &buffer, &group) != TENANCY_FOUND)
        answer.lookup = TENANCY_LOOKUP_FAILED;
    free(buffer.bytes);
    return answer;
}

/* An outage often looks like "no such user", and one who has really gone cannot log in. So only a
 * find replaces a find. */
static void record(struct visitor *visitor, struct answer answer)
{
    int64_t now = now_ms();
    bool found = answer.lookup == TENANCY_FOUND;

    visitor->ask_after = now + (found ? FRESH_MS : RETRY_MS);
    visitor->usable_until = now + (found ? USABLE_MS : RETRY_MS);
    if (found || (answer.lookup == TENANCY_NO_SUCH_NAME && !visitor->answer.name)) {
        struct answer old = visitor->answer;
        visitor->answer = answer;
        answer = old;
    }
    free(answer.name);
    free(answer.gids);
}

static void *serve(void *unused)
{
    (void)unused;
    pthread_mutex_lock(&lock);
    for (;;) {
        while (!queue)
            pthread_cond_wait(&asked, &lock);
        struct visitor *visitor = queue;
        unsigned era_asked = era;
        struct witness copy = witness;
        pthread_mutex_unlock(&lock);
        struct answer answer = look_up(visitor->uid, copy.group);
        pthread_mutex_lock(&lock);
        record(visitor, answer);
        visitor->era = era_asked;
        visitor->queued = false;
        queue = visitor->next_in_queue;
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

static struct visitor *find(uint32_t uid)
{
    struct visitor **link = &buckets[uid % BUCKETS];

    while (*link && (*link)->uid != uid)
        link = &(*link)->next;
    if (!*link) {
        *link = malloc(sizeof(**link));
        if (*link)
            **link = (struct visitor){.uid = uid, .answer.lookup = TENANCY_LOOKUP_FAILED};
    }
    return *link;
}

static void bring_up_to_date(struct visitor *visitor)
{
    int64_t now = now_ms();
    bool expired = visitor->era != era;

    if (!visitor->queued && (expired || now >= visitor->ask_after)) {
        visitor->queued = true;
        visitor->next_in_queue = NULL;
        *queue_end = visitor;
        queue_end = &visitor->next_in_queue;
        busy_since = busy_since ? busy_since : now;
        pthread_cond_signal(&asked);
    }
    if (!expired && now < visitor->usable_until)
        return;
    /* The deadline is shared, so a service that hangs costs slurmctld one wait in all. */
    int64_t end = busy_since + PATIENCE_MS;
    struct timespec deadline = {end / 1000, end % 1000 * 1000000};
    while (visitor->queued && pthread_cond_timedwait(&answered, &lock, &deadline) == 0)
        continue;
}

bool visitors_complete(const struct tenancy_directory *directory, struct tenancy_arena *arena,
                       struct tenancy_user *user)
{
    pthread_mutex_lock(&lock);
    struct visitor *visitor = running ? find(user->uid) : NULL;
    bool known = false;

    if (visitor) {
        bring_up_to_date(visitor);
        const struct answer *answer = &visitor->answer;
        known = answer->lookup != TENANCY_LOOKUP_FAILED;
        if (!user->name && answer->name) {
            user->name = tenancy_arena_strdup(arena, answer->name);
            known = user->name;
        }
        for (size_t i = 0; known && i < answer->gid_count; i++)
            known = tenancy_directory_add_gid(directory, answer->gids[i], arena, user);
    }
    pthread_mutex_unlock(&lock);
    return known;
}
