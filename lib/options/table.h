/* The options of sbatch, and what a command has given for each. */
#ifndef TENANCY_OPTIONS_TABLE_H
#define TENANCY_OPTIONS_TABLE_H

#include "base/text.h"
#include "options/submission.h"

/* Those that bear on a request: ROW(id, name, the rest of its struct option_row). table.c has the
 * words in capitals, and the other options. */
/* clang-format off */
#define REQUEST_OPTIONS(ROW) \
    ROW(ACCOUNT, "account", .variable = "SBATCH_ACCOUNT", TEXT(account), .letter = 'A', \
        .lasts = true) \
    ROW(ARRAY, "array", .variable = "SBATCH_ARRAY_INX", TEXT(array), .letter = 'a', .lasts = true) \
    ROW(BORROW, "borrow", TEXT(borrow)) \
    ROW(CHDIR, "chdir", .letter = 'D', .lasts = true) \
    ROW(COMMENT, "comment", TEXT(comment), .lasts = true) \
    ROW(CONSTRAINT, "constraint", .variable = "SBATCH_CONSTRAINT", TEXT(constraint), \
        .letter = 'C') \
    ROW(CORE_SPEC, "core-spec", .variable = "SBATCH_CORE_SPEC", .letter = 'S') \
    ROW(CORES_PER_SOCKET, "cores-per-socket", COUNT(cores_per_socket)) \
    ROW(CPUS_PER_GPU, "cpus-per-gpu", .variable = "SBATCH_CPUS_PER_GPU", COUNT(cpus_per_gpu)) \
    ROW(CPUS_PER_TASK, "cpus-per-task", COUNT(cpus_per_task), .letter = 'c') \
    ROW(DISTRIBUTION, "distribution", .variable = "SBATCH_DISTRIBUTION", .letter = 'm') \
    ROW(ERROR, "error", .variable = "SBATCH_ERROR", TEXT(error), .letter = 'e', .lasts = true) \
    ROW(EXCLUDE, "exclude", TEXT(exclude), .letter = 'x', .lasts = true) \
    ROW(EXCLUSIVE, "exclusive", .variable = "SBATCH_EXCLUSIVE", .argument = MAY_TAKE_ONE) \
    ROW(EXTRA_NODE_INFO, "extra-node-info", .letter = 'B') \
    ROW(GPUS, "gpus", .variable = "SBATCH_GPUS", .letter = 'G') \
    ROW(GPUS_PER_NODE, "gpus-per-node", .variable = "SBATCH_GPUS_PER_NODE") \
    ROW(GPUS_PER_SOCKET, "gpus-per-socket", .variable = "SBATCH_GPUS_PER_SOCKET") \
    ROW(GPUS_PER_TASK, "gpus-per-task", .variable = "SBATCH_GPUS_PER_TASK") \
    ROW(GRES, "gres", .variable = "SBATCH_GRES") \
    ROW(HINT, "hint", .variable = "SBATCH_HINT") \
    ROW(JOB_NAME, "job-name", .variable = "SBATCH_JOB_NAME", TEXT(name), .letter = 'J', \
        .lasts = true) \
    ROW(LICENSES, "licenses", TEXT(licenses), .letter = 'L') \
    ROW(MAIL_USER, "mail-user", TEXT(mail_user)) \
    ROW(MEM, "mem", .variable = "SBATCH_MEM_PER_NODE", MIB(mib_per_node), .lasts = true) \
    ROW(MEM_PER_CPU, "mem-per-cpu", .variable = "SBATCH_MEM_PER_CPU", MIB(mib_per_cpu)) \
    ROW(MEM_PER_GPU, "mem-per-gpu", .variable = "SBATCH_MEM_PER_GPU", MIB(mib_per_gpu)) \
    ROW(MINCPUS, "mincpus", COUNT(min_cpus_per_node)) \
    ROW(NODEFILE, "nodefile", .letter = 'F') \
    ROW(NODELIST, "nodelist", TEXT(nodelist), .letter = 'w') \
    ROW(NODES, "nodes", .letter = 'N') \
    ROW(NO_REQUEUE, "no-requeue", .variable = "SBATCH_NO_REQUEUE", .argument = TAKES_NONE) \
    ROW(NTASKS, "ntasks", COUNT(tasks), .letter = 'n') \
    ROW(NTASKS_PER_CORE, "ntasks-per-core", COUNT(tasks_per_core)) \
    ROW(NTASKS_PER_GPU, "ntasks-per-gpu", COUNT(tasks_per_gpu)) \
    ROW(NTASKS_PER_NODE, "ntasks-per-node", COUNT(tasks_per_node)) \
    ROW(NTASKS_PER_SOCKET, "ntasks-per-socket", COUNT(tasks_per_socket)) \
    ROW(OUTPUT, "output", .variable = "SBATCH_OUTPUT", TEXT(output), .letter = 'o', .lasts = true) \
    ROW(OVERCOMMIT, "overcommit", .variable = "SBATCH_OVERCOMMIT", FLAG(overcommit), \
        .letter = 'O') \
    ROW(OVERSUBSCRIBE, "oversubscribe", .letter = 's', .argument = TAKES_NONE) \
    ROW(PARTITION, "partition", .variable = "SBATCH_PARTITION", TEXT(partition), .letter = 'p') \
    ROW(PREFER, "prefer", TEXT(prefer)) \
    ROW(QOS, "qos", .variable = "SBATCH_QOS", TEXT(qos), .letter = 'q', .lasts = true) \
    ROW(REQUEUE, "requeue", .variable = "SBATCH_REQUEUE", .argument = TAKES_NONE) \
    ROW(RESERVATION, "reservation", .variable = "SBATCH_RESERVATION", TEXT(reservation), \
        .lasts = true) \
    ROW(SOCKETS_PER_NODE, "sockets-per-node", COUNT(sockets_per_node)) \
    ROW(SPEC, "spec", TEXT(spec)) \
    ROW(SPREAD_JOB, "spread-job", .variable = "SBATCH_SPREAD_JOB", FLAG(spread)) \
    ROW(TENANT_PRIORITY, "tenant-priority", TEXT(priority)) \
    ROW(THREAD_SPEC, "thread-spec", .variable = "SBATCH_THREAD_SPEC") \
    ROW(THREADS_PER_CORE, "threads-per-core", .variable = "SBATCH_THREADS_PER_CORE", \
        COUNT(threads_per_core)) \
    ROW(TIME, "time", .variable = "SBATCH_TIMELIMIT", MINUTES(minutes), .letter = 't', \
        .lasts = true) \
    ROW(TIME_MIN, "time-min", MINUTES(min_minutes), .lasts = true) \
    ROW(TRES_PER_TASK, "tres-per-task", .variable = "SBATCH_TRES_PER_TASK") \
    ROW(USE_MIN_NODES, "use-min-nodes", .variable = "SBATCH_USE_MIN_NODES", FLAG(use_min_nodes)) \
    ROW(VOLUME, "volume", TEXT(volumes)) \
    ROW(WCKEY, "wckey", .variable = "SBATCH_WCKEY", TEXT(wckey), .lasts = true) \
    ROW(WRAP, "wrap", .lasts = true)
/* clang-format on */

/* Each indexes its row in the table. */
#define OPTION_ID(id, ...) OPT_##id,
enum option_id {
    REQUEST_OPTIONS(OPTION_ID) OPT_IDS,
    OPT_MOST_ROWS = 192, /* with those that mean nothing to a policy */
};

enum option_argument {
    TAKES_ONE,
    TAKES_NONE,
    MAY_TAKE_ONE, /* only after = */
};

/* How a value goes into a request. */
enum option_type {
    BY_HAND, /* in request.c, or not at all */
    AS_TEXT,
    AS_COUNT,
    AS_MIB,
    AS_MINUTES,
    AS_FLAG,
};

struct option_row {
    const char *name;
    const char *variable;
    const char *same_as; /* the name of the option that this one is another name for */
    size_t offset;       /* in struct tenancy_request */
    enum option_type type;
    enum option_argument argument;
    enum tenancy_kind only; /* 0: of sbatch, srun and salloc alike */
    char letter;
    bool lasts; /* into the later components of a heterogeneous job */
};

extern const struct option_row option_rows[];
extern const size_t option_row_count;

/* The value of each option, "" if it has none; NULL: not given. */
struct given {
    const char *values[OPT_MOST_ROWS];
    bool from_variable[OPT_MOST_ROWS];
};

/* Works out a request as sbatch works out a job_desc. Returns NULL, or what is wrong. */
const char *request_from_given(const struct given *given, const struct tenancy_command *command,
                               struct tenancy_arena *arena, struct tenancy_request *request);

/* Never NULL. */
#define options_trouble(...) text_or(tenancy_arena_printf(__VA_ARGS__), "out of memory")

/* The words of the #SBATCH lines of one component, ending with NULL. Returns NULL, or what is
 * wrong. `*more` tells whether another component follows. */
const char *script_words(const char *script, size_t component, struct tenancy_arena *arena,
                         const char ***words, bool *more);

/* Has it a #BB, #BB_LUA or #DW line? */
bool script_has_buffer(const char *script);

#endif
