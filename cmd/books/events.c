#include "books/events.h"

#include "util/file.h"

#include <pwd.h>
#include <syslog.h>

enum {
    EVENT_VERSION = 1,
    JOBS_SHOWN = 10,
    KEY_SECONDS = 24 * 60 * 60,
    MAX_ATTEMPTS = 10,         /* for one event */
    MAX_FAILURES_IN_A_ROW = 5, /* in one run: the hook is then broken, and the rest wait */
};

static json_t *name_of(uid_t uid)
{
    const struct passwd *entry = getpwuid(uid);
    return entry ? say("%s", entry->pw_name) : say("%u", uid);
}

/* Only root and SlurmUser can write the books, so their environment is believed. After su, the
 * kernel still knows who logged in. */
static json_t *person(void)
{
    const char *sudo = getenv("SUDO_USER");
    const char *text = read_text_file("/proc/self/loginuid", 16, &(size_t){0});
    uid_t login = text ? (uid_t)strtoul(text, NULL, 10) : (uid_t)-1;

    return sudo && *sudo ? say("%.256s", sudo) : name_of(login != (uid_t)-1 ? login : getuid());
}

json_t *event_origin(const char *command, const char *reason)
{
    if (!reason || !reason[strspn(reason, " \t\r\n\v\f")])
        return fail_as(API_BAD_REQUEST, "no change without a reason: give --reason TEXT");
    if (strlen(reason) > EVENT_MAX_REASON)
        return fail_as(API_BAD_REQUEST, "the reason is longer than %d bytes", EVENT_MAX_REASON);
    return pack("{sI so so ss so}", "time", (json_int_t)time(NULL), "actor", person(), "run_as",
                name_of(getuid()), "command", command, "reason", render_text(reason));
}

json_t *event_new(const char *name, struct event_subject subject, json_t *summary, json_t *details)
{
    return pack("{ss so so so so so so}", "event", name, "cluster", render_text(subject.cluster),
                "tenant", render_text(subject.tenant), "account", render_text(subject.account),
                "user", render_text(subject.user), "summary", summary, "details",
                details ? details : json_object());
}

json_t *event_for_hook(const json_t *origin, const json_t *event)
{
    json_t *whole = pack("{si sn}", "version", EVENT_VERSION, "id");

    json_object_update(whole, (json_t *)origin);
    json_object_update(whole, (json_t *)event);
    json_object_del(whole, "key");
    return whole;
}

bool event_key_is_new(struct store *store, const char *key)
{
    json_int_t count =
        key ? store_number(store, "SELECT count(*) FROM event_key WHERE key = ?", pack("[s]", key))
            : 0;

    if (count > 0)
        fail_as(API_REPEATED, "that was done already; only the answer was lost");
    return count == 0;
}

static bool keep_key(struct store *store, const json_t *origin)
{
    const char *key = text_at(origin, "key");
    json_int_t now = number_at(origin, "time");

    return !key || (store_run(store, "DELETE FROM event_key WHERE time < ?",
                              pack("[I]", now - KEY_SECONDS)) &&
                    store_run(store, "INSERT OR IGNORE INTO event_key VALUES (?, ?)",
                              pack("[sI]", key, now)));
}

bool event_record(struct store *store, const json_t *origin, const json_t *event, bool for_hook)
{
    static const char *const columns[] = {"time",    "actor", "run_as",  "command",
                                          "reason",  "event", "cluster", "tenant",
                                          "account", "user",  "summary", "details"};
    json_t *values = json_array();

    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        json_t *value = json_object_get(origin, columns[i]);
        append(values, json_incref(value ? value : json_object_get(event, columns[i])));
    }
    return store_run(store, "INSERT INTO event VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     values) &&
           store_run(store, "INSERT INTO unlogged VALUES (last_insert_rowid())", NULL) &&
           (!for_hook ||
            store_run(store, "INSERT INTO undelivered (id) VALUES (last_insert_rowid())", NULL)) &&
           keep_key(store, origin);
}

static bool release(struct store *store)
{
    return store_run(store, "INSERT OR IGNORE INTO undelivered (id) SELECT id FROM announced",
                     NULL) &&
           store_run(store, "DELETE FROM announced", NULL);
}

/* on_change is served without the lock, so it must not find the event before it is final. */
bool event_announce(struct store *store, const json_t *origin, const json_t *event)
{
    return store_begin(store) &&
           store_end(store,
                     release(store) && event_record(store, origin, event, false) &&
                         store_run(store, "INSERT INTO announced SELECT max(id) FROM event", NULL));
}

bool event_conclude(struct store *store, const json_t *event)
{
    if (!store_begin(store))
        return false;
    if (event)
        return store_end(
            store,
            store_run(store, "UPDATE event SET summary = ?, details = ? WHERE id IN announced",
                      pack("[OO]", json_object_get(event, "summary"),
                           json_object_get(event, "details"))) &&
                release(store));
    return store_end(store,
                     store_run(store, "DELETE FROM event WHERE id IN announced", NULL) &&
                         store_run(store, "DELETE FROM unlogged WHERE id IN announced", NULL) &&
                         store_run(store, "DELETE FROM announced", NULL));
}

bool events_log(struct store *store)
{
    json_auto_t *rows =
        store_query(store,
                    "SELECT id, time, actor, run_as, command, event, cluster, tenant, account,"
                    " user, summary, reason FROM unlogged JOIN event USING (id) ORDER BY id",
                    NULL);

    if (!json_array_size(rows))
        return rows != NULL;
    openlog("stenant", LOG_PID, LOG_AUTHPRIV);
    EACH_ITEM (row, rows) {
        /* As JSON in ASCII, no text can forge a field or a line. */
        SCRATCH_SCOPE;
        syslog(LOG_NOTICE, "%s", json_text(row, JSON_COMPACT | JSON_ENSURE_ASCII));
    }
    closelog();
    return release(store) && store_run(store, "DELETE FROM unlogged", NULL);
}

static bool count_failure(struct store *store, const json_t *event)
{
    json_int_t id = number_at(event, "id");
    trouble("event %lld (%s): %s", id, text_at(event, "event"), failure());
    json_int_t attempts =
        store_run(store, "UPDATE undelivered SET attempts = attempts + 1 WHERE id = ?",
                  pack("[I]", id))
            ? store_number(store, "SELECT attempts FROM undelivered WHERE id = ?", pack("[I]", id))
            : -1;
    if (attempts < MAX_ATTEMPTS)
        return attempts >= 0;
    trouble("giving up on event %lld after %d attempts", id, MAX_ATTEMPTS);
    return store_run(store, "DELETE FROM undelivered WHERE id = ?", pack("[I]", id));
}

static bool deliver_all(struct store *store, const char *program)
{
    json_int_t id = 0;
    int failures = 0;

    for (int in_a_row = 0; in_a_row < MAX_FAILURES_IN_A_ROW;) {
        json_auto_t *rows =
            store_query(store,
                        "SELECT ? AS version, event.* FROM undelivered JOIN event USING (id)"
                        " WHERE id > ? ORDER BY id LIMIT 1",
                        pack("[iI]", EVENT_VERSION, id));
        const json_t *event = json_array_get(rows, 0);
        if (!rows)
            return false;
        if (!event)
            break;
        id = number_at(event, "id");
        bool taken = hook_run(program, event, HOOK_SECONDS);
        in_a_row = taken ? 0 : in_a_row + 1;
        failures += !taken;
        if (taken ? !store_run(store, "DELETE FROM undelivered WHERE id = ?", pack("[I]", id))
                  : !count_failure(store, event))
            return false;
    }
    return !failures || fail("on_change failed; the changes stand, and the next tick tries again");
}

bool events_deliver(struct store *store, const char *program)
{
    if (!program)
        return store_run(store, "DELETE FROM undelivered", NULL);
    /* A hook that cannot be started costs no event an attempt. */
    if (!hook_usable(program)) {
        json_int_t any = store_number(store, "SELECT count(*) FROM undelivered", NULL);
        return any >= 0 &&
               (!any ||
                fail("on_change: %s; the changes stand, and their events are kept", failure()));
    }
    /* Whoever holds this lock will come to our events too, or else the next tick does. */
    CLOSED int lock = store_try_lock(store, "hook.lock");
    return lock < 0 || deliver_all(store, program);
}

json_t *events_find(struct store *store, const json_t *filter)
{
    static const char *const keys[] = {"tenant", "account", "user", "actor",  "event",
                                       "since",  "until",   "last", "tenants"};
    json_t *values = json_array();

    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        json_t *value = json_object_get(filter, keys[i]);
        append(values, value ? json_incref(value) : json_null());
    }
    return store_query(
        store,
        "SELECT * FROM event WHERE id IN (SELECT id FROM event"
        " WHERE (?1 IS NULL OR tenant = ?1 COLLATE NOCASE)"
        " AND (?2 IS NULL OR account = ?2 COLLATE NOCASE)"
        " AND (?3 IS NULL OR user = ?3 COLLATE NOCASE) AND (?4 IS NULL OR actor = ?4)"
        " AND (?5 IS NULL OR event = ?5 OR substr(event, 1, length(?5) + 1) = ?5 || '.')"
        " AND (?6 IS NULL OR time >= ?6) AND (?7 IS NULL OR time < ?7)"
        " AND (?9 IS NULL OR lower(tenant) IN (SELECT value FROM json_each(?9)))"
        " ORDER BY id DESC LIMIT coalesce(?8, -1)) ORDER BY id",
        values);
}

json_t *event_show(json_t *changes, json_t *event, const char *status)
{
    put(event, "status", json_string(status));
    return append(changes, event);
}

const char *say_jobs(const char *lead, const json_t *jobs)
{
    size_t count = json_array_size(jobs);
    const char *text = "";

    for (size_t i = 0; i < count && i < JOBS_SHOWN; i++)
        text =
            textf("%s%s%lld", text, i ? ", " : lead, json_integer_value(json_array_get(jobs, i)));
    return count > JOBS_SHOWN ? textf("%s and %zu more", text, count - JOBS_SHOWN) : text;
}
