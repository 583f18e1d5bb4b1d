#include "base/text.h"
#include "plan/plan.h"

#include <nettle/memops.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct opening {
    struct tenancy_arena *arena;
    const struct tenancy_plan_holder *holder; /* NULL: the marks stay */
    struct tenancy_plan *plan;
    struct tenancy_mount *mount; /* the one being read */
    struct tenancy_path *path;   /* the last that was read */
};

static const char *check_signature(const char *text, const struct tenancy_signing_key *keys,
                                   size_t key_count)
{
    static const char head[] = "v1 key=";
    static const char tail[] = " mac=";
    size_t whole = strnlen(text, TENANCY_MAX_PLAN_BYTES);
    size_t mac_length = strlen(tail) + TENANCY_MAC_DIGITS;
    if (whole == TENANCY_MAX_PLAN_BYTES ||
        whole < strlen(head) + TENANCY_KEY_ID_DIGITS + mac_length ||
        !starts_with(text + whole - mac_length, tail))
        return "the job's mount plan is not signed";
    if (!starts_with(text, head))
        return "the job's mount plan is of a version that this node does not know";

    const char *id = text + strlen(head);
    EACH_OF (key, keys, key_count) {
        char mac[TENANCY_MAC_DIGITS + 1];
        if (strncmp(key->id, id, TENANCY_KEY_ID_DIGITS) != 0)
            continue;
        key_mac(key, text, whole - mac_length, mac);
        if (memeql_sec(mac, text + whole - TENANCY_MAC_DIGITS, TENANCY_MAC_DIGITS))
            return NULL;
        return "the job's mount plan was altered after it was signed";
    }
    return "the job's mount plan was signed with another key than this node's " TENANCY_KEY_FILE;
}

static bool unescape(char *text)
{
    char *out = text;
    for (; *text; text++) {
        if (*text != '%') {
            *out++ = *text;
            continue;
        }
        if (strspn(text + 1, "0123456789ABCDEF") < 2)
            return false;
        *out++ = (char)strtol((char[]){text[1], text[2], '\0'}, NULL, 16);
        text += 2;
    }
    *out = '\0';
    return true;
}

static const char *fill_mark(struct tenancy_arena *arena, const char *text, const char *mark,
                             const char *value)
{
    size_t done = 0;
    for (const char *at; text && (at = strstr(text + done, mark));) {
        done = (size_t)(at - text) + strlen(value);
        text = tenancy_arena_printf(arena, "%.*s%s%s", (int)(at - text), text, value,
                                    at + strlen(mark));
    }
    return text;
}

static bool read_number(const char *text, uint64_t most, uint64_t *number)
{
    return text_take_number(&text, number) && !*text && *number <= most;
}

static bool read_uint32(const char *text, uint32_t *number)
{
    uint64_t wide = 0;
    bool good = read_number(text, UINT32_MAX, &wide);
    *number = (uint32_t)wide;
    return good;
}

static bool append(const char **items, size_t *count, const char *text)
{
    if (*count == TENANCY_MAX_LIST)
        return false;
    items[(*count)++] = text;
    return true;
}

static bool start_mount(struct opening *opening, const char *name)
{
    struct tenancy_plan *plan = opening->plan;
    if (plan->mount_count == TENANCY_MAX_MOUNTS)
        return false;
    struct tenancy_mount *mount = &plan->mounts[plan->mount_count++];
    *mount = (struct tenancy_mount){
        .name = name,
        .type = TENANCY_VOLUME_TYPES,
        .sources = tenancy_arena_alloc(opening->arena, TENANCY_MAX_LIST, sizeof(*mount->sources)),
        .options = tenancy_arena_alloc(opening->arena, TENANCY_MAX_LIST, sizeof(*mount->options)),
        .env = tenancy_arena_alloc(opening->arena, TENANCY_MAX_LIST, sizeof(*mount->env)),
    };
    opening->mount = mount;
    opening->path = &mount->target;
    return mount->sources && mount->options && mount->env;
}

#define IS(word) (strcmp(name, word) == 0)

static bool read_mount_word(struct opening *opening, const char *name, const char *value)
{
    struct tenancy_mount *mount = opening->mount;
    if (IS("type")) {
        for (int type = 0; type < TENANCY_VOLUME_TYPES; type++)
            if (strcmp(tenancy_volume_types[type], value) == 0)
                mount->type = (enum tenancy_volume_type)type;
    } else if (IS("target")) {
        mount->target.text = value;
    } else if (IS("source") && mount->source_count < TENANCY_MAX_LIST) {
        opening->path = &mount->sources[mount->source_count++];
        opening->path->text = value;
    } else if (IS("user_names")) {
        return read_uint32(value, &opening->path->user_names);
    } else if (IS("option")) {
        return append(mount->options, &mount->option_count, value);
    } else if (IS("env")) {
        return append(mount->env, &mount->env_count, value);
    } else if (IS("size_mib") || IS("cap_mib")) {
        return read_number(value, UINT64_MAX >> 20, &mount->size_mib);
    } else if (IS("read_only")) {
        mount->read_only = true;
    } else if (IS("create")) {
        mount->create = true;
        return read_uint32(value, &mount->mode);
    } else if (IS("owner")) {
        mount->owner = value;
    } else if (IS("group")) {
        mount->group = value;
    } else {
        return false;
    }
    return true;
}

/* A word that this release does not know may narrow the mount, so it is never passed over. */
static bool read_word(struct opening *opening, char *word)
{
    const char *name = strsep(&word, "=");
    if (!word || !unescape(word))
        return false;
    const char *value = word;
    if (opening->holder) {
        value = fill_mark(opening->arena, value, TENANCY_JOB_ID_MARK, opening->holder->job_id);
        value = fill_mark(opening->arena, value, TENANCY_NODE_MARK, opening->holder->node);
    }
    if (!value)
        return false;

    if (IS("volume"))
        return start_mount(opening, value);
    if (opening->mount)
        return read_mount_word(opening, name, value);
    if (IS("uid"))
        return read_uint32(value, &opening->plan->uid);
    if (IS("account"))
        opening->plan->account = value;
    else if (IS("cluster"))
        opening->plan->cluster = value;
    else
        return IS("key");
    return true;
}

static bool is_whole(const struct tenancy_plan *plan)
{
    EACH_OF (mount, plan->mounts, plan->mount_count) {
        if (mount->type == TENANCY_VOLUME_TYPES || !mount->target.text ||
            !(mount->type == TENANCY_TMPFS ? mount->size_mib : mount->source_count))
            return false;
    }
    return plan->mount_count > 0;
}

static bool read_plan(struct opening *opening, const char *text)
{
    const char *mac = strrchr(text, ' ');
    char *words = tenancy_arena_copy(opening->arena, text, mac ? (size_t)(mac - text) : 0);
    struct tenancy_plan *plan = tenancy_arena_alloc(opening->arena, 1, sizeof(*plan));
    struct tenancy_mount *mounts =
        tenancy_arena_alloc(opening->arena, TENANCY_MAX_MOUNTS, sizeof(*mounts));
    if (!words || !plan || !mounts)
        return false;
    *plan = (struct tenancy_plan){.uid = UINT32_MAX, .mounts = mounts};
    opening->plan = plan;

    strsep(&words, " "); /* the version */
    while (words)
        if (!read_word(opening, strsep(&words, " ")))
            return false;
    return plan->account && plan->cluster && is_whole(plan);
}

const struct tenancy_plan *tenancy_plan_open(struct tenancy_arena *arena, const char *text,
                                             const struct tenancy_signing_key *keys,
                                             size_t key_count,
                                             const struct tenancy_plan_holder *holder,
                                             const char **why)
{
    *why = check_signature(text, keys, key_count);
    return *why ? NULL : tenancy_plan_reopen(arena, text, holder, why);
}

const struct tenancy_plan *tenancy_plan_reopen(struct tenancy_arena *arena, const char *text,
                                               const struct tenancy_plan_holder *holder,
                                               const char **why)
{
    struct opening opening = {.arena = arena, .holder = holder};
    *why = NULL;
    bool understood = read_plan(&opening, text);
    if (arena->failed)
        *why = "there was no memory to read the job's mount plan";
    else if (!understood)
        *why = "the job's mount plan asks for what this node does not know; is its slurm-tenancy "
               "older than the controller's?";
    else if (opening.plan->uid != holder->uid)
        *why = "the job's mount plan was made for another user";
    else if (strcasecmp(opening.plan->account, holder->account) != 0)
        *why = "the job's mount plan was made for another account";
    else if (strcasecmp(opening.plan->cluster, holder->cluster) != 0)
        *why = "the job's mount plan was made for another cluster";
    return *why ? NULL : opening.plan;
}

const struct tenancy_plan *tenancy_plan_peek(struct tenancy_arena *arena, const char *text)
{
    struct opening opening = {.arena = arena};

    return read_plan(&opening, text) ? opening.plan : NULL;
}
