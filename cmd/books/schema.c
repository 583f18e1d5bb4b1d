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

    /* Budgets in GPU hours, shares, and what each quarter was given. */
    "ALTER TABLE job ADD gpus INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE job ADD qos TEXT NOT NULL DEFAULT '';"
    "UPDATE job SET gpus ="
    "  CAST(substr(resources, instr(',' || resources, ',gres/gpu=') + 9) AS INTEGER)"
    "  WHERE instr(',' || resources, ',gres/gpu=');"
    "ALTER TABLE credit ADD unit TEXT NOT NULL DEFAULT 'su';"
    "ALTER TABLE credit ADD user TEXT NOT NULL DEFAULT '';"
    "CREATE TABLE period (account TEXT NOT NULL, starts INTEGER NOT NULL, unit TEXT NOT NULL,"
    "  hours INTEGER NOT NULL, carried INTEGER NOT NULL,"
    "  PRIMARY KEY (account, starts)) WITHOUT ROWID;"
    /* Sums by all that a price depends on. */
    "ALTER TABLE day_used RENAME TO earlier;"
    "CREATE TABLE day_used (per_user INTEGER NOT NULL, day INTEGER NOT NULL, tenant TEXT NOT NULL,"
    "  account TEXT NOT NULL, user TEXT NOT NULL, cluster TEXT NOT NULL, partition TEXT NOT NULL,"
    "  qos TEXT NOT NULL, borrowed INTEGER NOT NULL, amounts TEXT NOT NULL, PRIMARY KEY"
    "  (per_user, day, tenant, account, user, cluster, partition, qos, borrowed)) WITHOUT ROWID;"
    "INSERT INTO day_used SELECT per_user, day, tenant, account, user, cluster, partition, '', 0,"
    "  amounts FROM earlier;"
    "DROP TABLE earlier;"
    /* Invoices: see meter/invoice.h. */
    "ALTER TABLE day ADD billed INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE day ADD itemised INTEGER NOT NULL DEFAULT 0;"
    "CREATE TABLE day_job (day INTEGER NOT NULL, month INTEGER NOT NULL, account TEXT NOT NULL,"
    "  cluster TEXT NOT NULL, partition TEXT NOT NULL, job_id INTEGER NOT NULL,"
    "  submitted INTEGER NOT NULL, qos TEXT NOT NULL, resources TEXT NOT NULL, user TEXT,"
    "  name TEXT, seconds INTEGER NOT NULL, PRIMARY KEY"
    "  (day, month, account, cluster, partition, job_id, submitted, qos, resources)) WITHOUT ROWID;"
    "CREATE TABLE day_late (id INTEGER PRIMARY KEY, month INTEGER NOT NULL, day INTEGER NOT NULL,"
    "  sign INTEGER NOT NULL, tenant TEXT NOT NULL, account TEXT NOT NULL, cluster TEXT NOT NULL,"
    "  partition TEXT NOT NULL, qos TEXT NOT NULL, borrowed INTEGER NOT NULL,"
    "  amounts TEXT NOT NULL);"
    "CREATE INDEX late_by_month ON day_late (month, day, account);"
    "CREATE INDEX late_by_day ON day_late (day);"
    "CREATE TABLE closed (month INTEGER PRIMARY KEY, time INTEGER NOT NULL);"
    "CREATE TABLE correction (id INTEGER PRIMARY KEY, month INTEGER NOT NULL, tenant TEXT NOT NULL,"
    "  currency TEXT NOT NULL, cents INTEGER NOT NULL, text TEXT NOT NULL);"
    "CREATE TABLE invoice_line (id INTEGER PRIMARY KEY, month INTEGER NOT NULL,"
    "  tenant TEXT NOT NULL, above TEXT NOT NULL, account TEXT NOT NULL, of_month INTEGER NOT NULL,"
    "  category TEXT NOT NULL, qos TEXT NOT NULL, borrowed INTEGER NOT NULL,"
    "  price INTEGER NOT NULL, counted INTEGER NOT NULL, currency TEXT NOT NULL,"
    "  cents INTEGER NOT NULL, text TEXT NOT NULL);"
    "CREATE INDEX line_by_month ON invoice_line (month);"
    /* What `watch` has measured: see samples/keep.h. */
    "CREATE TABLE day_idle (day INTEGER NOT NULL, tenant TEXT NOT NULL, user TEXT NOT NULL,"
    "  currency TEXT NOT NULL, first_started INTEGER NOT NULL, cpus INTEGER, memory INTEGER,"
    "  gpus INTEGER, idle_cpus INTEGER, idle_memory INTEGER, idle_gpus INTEGER, cost INTEGER,"
    "  PRIMARY KEY (day, tenant, user, currency)) WITHOUT ROWID;"
    "CREATE TABLE job_use (started INTEGER NOT NULL, job_id INTEGER NOT NULL,"
    "  until INTEGER NOT NULL, tenant TEXT NOT NULL, user TEXT NOT NULL, currency TEXT NOT NULL,"
    "  cpus INTEGER, memory INTEGER, gpus INTEGER, idle_cpus INTEGER, idle_memory INTEGER,"
    "  idle_gpus INTEGER, cost INTEGER, held_cpus INTEGER, held_memory INTEGER, held_gpus INTEGER,"
    "  peak_cpus INTEGER, peak_memory INTEGER, peak_gpus INTEGER, account TEXT, name TEXT,"
    "  PRIMARY KEY (started, job_id)) WITHOUT ROWID;"
    /* Requests are read from the audit trail: see requests/request.h. */
    "CREATE INDEX event_by_name ON event (event);"
    "CREATE TABLE event_key (key TEXT PRIMARY KEY, time INTEGER NOT NULL) WITHOUT ROWID;"
    /* For the history of jobs. `task` is such as 12_3, and `status` as from wait(). */
    "ALTER TABLE job ADD task TEXT;"
    "ALTER TABLE job ADD status INTEGER;"
    "ALTER TABLE job_output ADD errors TEXT;"
    "CREATE TABLE job_unrun (cluster TEXT NOT NULL, job_id INTEGER NOT NULL,"
    "  submitted INTEGER NOT NULL, account TEXT NOT NULL, user TEXT, partition TEXT,"
    "  ended INTEGER NOT NULL, limit_seconds INTEGER NOT NULL, resources TEXT, name TEXT,"
    "  state TEXT, comment TEXT, uid INTEGER, task TEXT,"
    "  PRIMARY KEY (cluster, job_id, submitted)) WITHOUT ROWID;"
    "CREATE INDEX unrun_by_end ON job_unrun (ended);"
    /* See meter/lent.c. */
    "CREATE TABLE hour_lent (share TEXT NOT NULL, hour INTEGER NOT NULL, resource TEXT NOT NULL,"
    "  looks INTEGER NOT NULL, guaranteed INTEGER NOT NULL, used INTEGER NOT NULL,"
    "  lent INTEGER NOT NULL, borrowed INTEGER NOT NULL,"
    "  PRIMARY KEY (share, hour, resource)) WITHOUT ROWID;",
    NULL,
};

const char store_usage_tables[] =
    "'job', 'running', 'job_output', 'day', 'day_used', 'day_held', "
    "'day_job', 'day_idle', 'job_use', 'job_unrun', 'hour_lent', 'event_key'";
const char store_usage_memos[] =
    "'copied', 'metered', 'arrived', 'rechecked', 'measured', 'sampled'";
