/* The tables of the books. A released step never changes: append another. */
#include "books/inside.h"

const char *const store_migrations[] = {
    /* The audit trail. */
    "CREATE TABLE event (id INTEGER PRIMARY KEY AUTOINCREMENT, time INTEGER NOT NULL,"
    "  actor TEXT NOT NULL, run_as TEXT NOT NULL, command TEXT NOT NULL,"
    "  reason TEXT NOT NULL CHECK (reason <> ''), event TEXT NOT NULL, cluster TEXT, tenant TEXT,"
    "  account TEXT, user TEXT, summary TEXT NOT NULL, details JSON_TEXT NOT NULL);"
    /* Events that syslog or on_change has not had yet. */
    "CREATE TABLE unlogged (id INTEGER PRIMARY KEY);"
    "CREATE TABLE undelivered (id INTEGER PRIMARY KEY, attempts INTEGER NOT NULL DEFAULT 0);"
    /* What apply has made or set in Slurm, by association, and what it is about to. */
    "CREATE TABLE applied (key TEXT PRIMARY KEY, record JSON_TEXT NOT NULL) WITHOUT ROWID;"
    "CREATE TABLE intent (id INTEGER PRIMARY KEY, origin JSON_TEXT NOT NULL,"
    "  steps JSON_TEXT NOT NULL);"
    /* Jobs that have started. `ended` is 0 while one runs, `limit_seconds` if it has none. */
    "CREATE TABLE job (cluster TEXT NOT NULL, job_id INTEGER NOT NULL, submitted INTEGER NOT NULL,"
    "  account TEXT NOT NULL, user TEXT, partition TEXT, started INTEGER NOT NULL,"
    "  ended INTEGER NOT NULL, suspended_seconds INTEGER NOT NULL, limit_seconds INTEGER NOT NULL,"
    "  billing INTEGER NOT NULL, resources TEXT, name TEXT, state TEXT, nodes TEXT, comment TEXT,"
    "  uid INTEGER, PRIMARY KEY (cluster, job_id, submitted)) WITHOUT ROWID;"
    "CREATE INDEX job_by_end ON job (ended);"
    "CREATE INDEX job_by_account ON job (account, ended);"
    "CREATE TABLE credit (id INTEGER PRIMARY KEY, account TEXT NOT NULL, time INTEGER NOT NULL,"
    "  seconds INTEGER NOT NULL);"
    /* Renewals and warnings that have had their event. */
    "CREATE TABLE notice (account TEXT NOT NULL, name TEXT NOT NULL,"
    "  PRIMARY KEY (account, name)) WITHOUT ROWID;"
    /* For reports: use by day, and whose it was. */
    "CREATE TABLE day (day INTEGER PRIMARY KEY, starts INTEGER NOT NULL, ends INTEGER NOT NULL,"
    "  prices JSON_TEXT);"
    "CREATE TABLE day_used (per_user INTEGER NOT NULL, day INTEGER NOT NULL, tenant TEXT NOT NULL,"
    "  account TEXT NOT NULL, user TEXT NOT NULL, cluster TEXT NOT NULL, partition TEXT NOT NULL,"
    "  amounts TEXT NOT NULL,"
    "  PRIMARY KEY (per_user, day, tenant, account, user, cluster, partition)) WITHOUT ROWID;"
    "CREATE TABLE day_held (day INTEGER NOT NULL, tenant TEXT NOT NULL, account TEXT NOT NULL,"
    "  user TEXT NOT NULL, category TEXT NOT NULL, amount INTEGER NOT NULL,"
    "  PRIMARY KEY (day, tenant, account, user, category)) WITHOUT ROWID;"
    "CREATE TABLE account_tenant (account TEXT PRIMARY KEY, tenant TEXT NOT NULL) WITHOUT ROWID;"
    "CREATE TABLE job_output (job_id INTEGER PRIMARY KEY, submitted INTEGER NOT NULL,"
    "  path TEXT NOT NULL);"
    /* Small things by name: see store_recall(). */
    "CREATE TABLE memo (name TEXT PRIMARY KEY, value JSON_TEXT NOT NULL) WITHOUT ROWID;",

    /* Changes that Slurm has yet to show, and the policy as last applied: see session/accepted.h.
     */
    "CREATE TABLE accepted (id INTEGER PRIMARY KEY AUTOINCREMENT, state TEXT NOT NULL,"
    "  origin JSON_TEXT NOT NULL, scope JSON_TEXT NOT NULL, events JSON_TEXT NOT NULL,"
    "  trouble TEXT, sources BLOB);"
    /* Events whose act is under way: see event_announce(). */
    "CREATE TABLE announced (id INTEGER PRIMARY KEY);"
    /* Jobs that the daily sums count as running, and up to when. */
    "CREATE TABLE running (cluster TEXT NOT NULL, job_id INTEGER NOT NULL,"
    "  submitted INTEGER NOT NULL, until INTEGER NOT NULL,"
    "  PRIMARY KEY (cluster, job_id, submitted)) WITHOUT ROWID;"
    /* What tells these books, and their copies, from any others. */
    "INSERT INTO memo VALUES ('books', '{\"id\": \"' || hex(randomblob(16)) || '\"}');",
    NULL,
};

const char store_usage_tables[] = "'job', 'running', 'job_output', 'day', 'day_used', 'day_held'";
const char store_usage_memos[] = "'copied', 'metered', 'arrived', 'rechecked', 'measured'";
