#include "meter/meter.h"
#include "model/variable.h"

#include "meter/category.h"
#include "model/prices.h"
#include "policy/lookup.h"
#include "util/child.h"

#include <ctype.h>
#include <fcntl.h>
#include <pwd.h>
#include <sys/stat.h>

enum {
    PATIENCE_SECONDS = 20,         /* of the tick */
    MEASURE_SECONDS = 6 * 60 * 60, /* for one directory */
    MIB = 1024 * 1024,
};

static const char memo_name[] = "measured";
/* {TENANT: {VOLUME: MiB}} */
static const char sizes_name[] = "volume_sizes";

/* Whose directory is being worked out. */
struct holder {
    struct session *session;
    const struct tenancy_tenant *tenant;
    const struct tenancy_volume *volume;
    const char *account;
    const char *user; /* "" for a directory that is not one user's */
};

static bool mentions(const struct tenancy_pattern *pattern, int slot)
{
    EACH_OF (piece, pattern->pieces, pattern->count)
        if (piece->slot == slot)
            return true;
    return false;
}

/* NULL if only a job can tell. */
static const char *value_of(const struct holder *holder, int slot)
{
    const struct tenancy_template *template = holder->volume->template;
    const struct passwd *user = slot == TENANCY_BUILTIN_UID ? getpwnam(holder->user) : NULL;
    struct values values = {{
        [TENANCY_BUILTIN_TENANT].text = holder->tenant->account.name,
        [TENANCY_BUILTIN_TENANT_ID].text = holder->tenant->id,
        [TENANCY_BUILTIN_GROUP].text = holder->tenant->group,
        [TENANCY_BUILTIN_PROJECT].text = holder->account,
        [TENANCY_BUILTIN_USER].text = holder->user,
        [TENANCY_BUILTIN_UID].text = user ? textf("%u", user->pw_uid) : "-1",
        [TENANCY_BUILTIN_CLUSTER].text = holder->session->cluster,
    }};

    tenancy_values_preset(&values, holder->volume);
    return slot < TENANCY_BUILTINS ||
                   template->variables[slot - TENANCY_BUILTINS].set_by == TENANCY_SET_BY_TENANT
               ? values.slots[slot].text
               : NULL;
}

/* Where a job or its user picks the rest, it is the directory above. That may be several holders',
 * and is then nobody's. */
static void add_directory(json_t *directories, const struct holder *holder,
                          const struct tenancy_pattern *source)
{
    const char *path = "";
    bool whole = true, own = false;

    for (size_t i = 0; whole && i < source->count; i++) {
        const struct tenancy_piece *piece = &source->pieces[i];
        const char *value = piece->slot < 0 ? "" : value_of(holder, piece->slot);
        path = textf("%s%.*s%s", path, (int)piece->length, piece->text, value ? value : "");
        whole = value != NULL;
        own |= whole && piece->slot >= 0 && piece->slot != TENANCY_BUILTIN_CLUSTER;
    }
    const char *slash = whole ? NULL : strrchr(path, '/');
    json_t *directory =
        object_in(directories, slash ? textf("%.*s", (int)(slash - path), path) : path);
    const char *tenant = holder->tenant->account.name;

    if (!json_object_size(directory))
        json_object_update_new(
            directory, pack("{ss ss ss so sb}", "tenant", tenant, "account", holder->account,
                            "user", holder->user, "category",
                            say(TENANCY_STORAGE_PREFIX "%s", holder->volume->template->metered_as),
                            "shared", !whole && !own));
    put(object_in(directory, "volumes"), holder->volume->name, json_true());
    if (!same_text(text_at(directory, "tenant"), tenant))
        put(directory, "shared", json_true());
    if (!same_text(text_at(directory, "account"), holder->account))
        put(directory, "account", json_string(tenant));
    if (!same_text(text_at(directory, "user"), holder->user))
        put(directory, "user", json_string(""));
}

static void add_source(json_t *directories, struct holder holder,
                       const struct tenancy_pattern *source, const json_t *groups)
{
    const struct tenancy_tenant *tenant = holder.tenant;
    size_t projects = mentions(source, TENANCY_BUILTIN_PROJECT) ? tenant->project_count : 0;
    json_auto_t *users =
        mentions(source, TENANCY_BUILTIN_USER) || mentions(source, TENANCY_BUILTIN_UID)
            ? roster_read(tenant, groups)
            : pack("{sb}", "", true);

    for (size_t i = 0; i == 0 || i < projects; i++) {
        holder.account = projects ? tenant->projects[i].name : tenant->account.name;
        EACH_PAIR (user, entry, users) {
            holder.user = user;
            add_directory(directories, &holder, source);
        }
    }
}

static json_t *list_directories(struct session *session, const json_t *groups)
{
    json_t *directories = json_object();

    EACH_TENANT (tenant, session->policy) {
        for (size_t j = 0; tenant->volumes && j < tenant->volumes->count; j++) {
            const struct tenancy_volume *volume = &tenant->volumes->items[j];
            const struct tenancy_template *template = volume->template;
            for (size_t k = 0; template->metered_as && k < template->sources.count; k++)
                add_source(directories, (struct holder){session, tenant, volume, NULL, NULL},
                           &template->sources.items[k], groups);
        }
    }
    return directories;
}

json_t *storage_due(struct session *session, bool again)
{
    json_auto_t *memo = store_recall(session->store, memo_name);
    json_int_t day = store_number(session->store, "SELECT max(day) FROM day", NULL);

    if (!memo || day < 0)
        return NULL;
    if (number_at(memo, "day") == day && !again)
        return json_object();
    json_auto_t *groups = groups_read(session->store, session->policy);
    json_auto_t *directories = groups ? list_directories(session, groups) : NULL;
    if (!groups)
        return NULL;
    /* With nothing to measure there may still be yesterday's amounts to drop. */
    if (!json_object_size(directories) && !number_at(memo, "directories"))
        return json_object();
    return pack("{sI ss? sO}", "day", day, "command", session->policy->measure_storage,
                "directories", directories);
}

static bool name_holder(const void *directory)
{
    return !setenv("TENANCY_TENANT", text_at(directory, "tenant"), 1) &&
           !setenv("TENANCY_PROJECT", text_at(directory, "account"), 1) &&
           !setenv("TENANCY_USER", text_at(directory, "user"), 1) &&
           !setenv("TENANCY_METERED_AS",
                   text_at(directory, "category") + strlen(TENANCY_STORAGE_PREFIX), 1);
}

/* False comes with failure(). */
static bool measure(const char *command, const char *path, const json_t *directory, json_int_t *mib)
{
    SCRATCH_SCOPE;
    const char *const own[] = {command, path, NULL}, *const du[] = {"nice", "du", "-sB1",
                                                                    "--",   path, NULL};
    struct program program = {.words = command ? own : du,
                              .seconds = MEASURE_SECONDS,
                              .prepare = name_holder,
                              .context = directory};
    char *text = NULL, *end = NULL;

    if (!command && *path != '/')
        return fail("it is on no file system of this host; name a program in measure_storage");
    if (!command && lstat(path, &(struct stat){0}) != 0 && errno == ENOENT)
        return true;
    int status = program_run(&program, &text);
    /* du exits with 1 when a file goes while it counts, and names the file. */
    if (status < 0 || status > (command ? 0 : 1))
        return fail("%s failed", command ? command : "du");
    errno = 0;
    long long bytes = strtoll(text, &end, 10);
    if (errno || end == text || bytes < 0 || (*end && !isspace((unsigned char)*end)))
        return fail("%s printed no number of bytes", command ? command : "du");
    *mib = (json_int_t)amount_boxes((uint64_t)bytes, MIB);
    return true;
}

/* A volume inside another one of the same name is counted with that. */
static bool lies_in_another(const json_t *directories, const char *path)
{
    const json_t *inner = json_object_get(directories, path);

    for (const char *slash = path; (slash = strchr(slash + (*slash != '\0'), '/'));) {

        const json_t *outer =
            json_object_get(directories, textf("%.*s", (int)(slash - path), path));
        if (outer && !flag_at(outer, "shared") &&
            same_text(text_at(outer, "category"), text_at(inner, "category")))
            return true;
    }
    return false;
}

/* A volume with a directory of unknown size is null. */
static void add_to_volumes(json_t *by_tenant, const json_t *directory, bool known, json_int_t mib)
{
    json_t *volumes = object_in(by_tenant, text_at(directory, "tenant"));

    EACH_PAIR (name, mark, json_object_get(directory, "volumes")) {
        if (!known)
            put(volumes, name, json_null());
        else if (!json_is_null(json_object_get(volumes, name)))
            count_up(volumes, name, mib);
    }
}

/* Gives [[tenant, account, user, category, MiB or null if it is not known]...]. */
static json_t *measure_all(json_t *due, json_t *by_tenant, bool *good)
{
    json_t *directories = json_object_get(due, "directories"), *sizes = json_array();

    EACH_PAIR (path, directory, directories) {
        if (flag_at(directory, "shared")) {
            trouble("note: %s is not metered, since it is not one tenant's alone",
                    tenancy_say_text(path).text);
            continue;
        }
        if (lies_in_another(directories, path))
            continue;
        json_int_t mib = 0;
        bool known = measure(text_at(due, "command"), path, directory, &mib);
        if (!known) {
            trouble("cannot measure %s: %s; its last size stands", tenancy_say_text(path).text,
                    failure());
            *good = false;
        }
        add_to_volumes(by_tenant, directory, known, mib);
        append(sizes, pack("[sssso]", text_at(directory, "tenant"), text_at(directory, "account"),
                           text_at(directory, "user"), text_at(directory, "category"),
                           known ? json_integer(mib) : json_null()));
    }
    return sizes;
}

static bool record(const json_t *due, json_t *sizes, json_t *by_tenant)
{
    struct store *store = store_open(state_location(), STORE_WRITE);
    json_auto_t *memo = pack("{sO sI}", "day", json_object_get(due, "day"), "directories",
                             (json_int_t)json_array_size(sizes));

    if (!store)
        return false;
    bool good = store_begin(store) &&
                store_run(store,
                          "DELETE FROM day_held WHERE day = ?1 AND category LIKE 'storage/%'"
                          " AND (tenant, account, user, category) NOT IN (SELECT "
                          "json_extract(value, '$[0]'), json_extract(value, '$[1]'),"
                          "  json_extract(value, '$[2]'), json_extract(value, '$[3]') FROM "
                          "json_each(?2) WHERE json_extract(value, '$[4]') IS NULL)",
                          pack("[OO]", json_object_get(due, "day"), sizes)) &&
                store_run(store,
                          "INSERT OR IGNORE INTO day_held SELECT ?1, json_extract(value, '$[0]'), "
                          "json_extract(value, '$[1]'), json_extract(value, '$[2]'),"
                          " json_extract(value, '$[3]'), sum(json_extract(value, '$[4]')) AS mib "
                          "FROM json_each(?2) GROUP BY 2, 3, 4, 5"
                          " HAVING mib > 0",
                          pack("[OO]", json_object_get(due, "day"), sizes)) &&
                store_remember(store, memo_name, memo) &&
                store_remember(store, sizes_name, by_tenant);
    good = store_end(store, good);
    store_close(store);
    return good;
}

static bool work(json_t *due)
{
    struct store *store = store_open(state_location(), STORE_WRITE_NOW);
    /* Without it, another measurement or another stenant is at work, and a later tick will do. */
    int lock = store ? store_try_lock(store, "storage.lock") : -1;
    bool good = true;

    store_close(store);
    if (lock < 0)
        return true;
    json_auto_t *by_tenant = json_object();
    json_auto_t *sizes = measure_all(due, by_tenant, &good);
    if (record(due, sizes, by_tenant))
        return good;
    failed();
    return false;
}

bool storage_measure(json_t *due)
{
    if (!json_object_size(due))
        return true;
    fflush(NULL);
    pid_t child = fork();
    if (child < 0) {
        trouble("cannot measure storage: %s", strerror(errno));
        return false;
    }
    if (child == 0) {
        int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
        setsid();
        dup2(nothing, STDIN_FILENO);
        dup2(nothing, STDOUT_FILENO);
        _exit(!work(due));
    }
    return child_wait(child, PATIENCE_SECONDS) <= 0;
}

json_t *storage_sizes(struct store *store, const char *tenant)
{
    json_auto_t *by_tenant = store ? store_recall(store, sizes_name) : NULL;
    return json_incref(json_object_get(by_tenant, tenant));
}
