/* The options of sbatch, and what a command has given for each. */
#ifndef TENANCY_OPTIONS_TABLE_H
#define TENANCY_OPTIONS_TABLE_H

#include "base/text.h"
#include "options/submission.h"

/* Those that bear on a request. Each indexes its row in the table. */
enum option_id {
    OPT_ACCOUNT,
    OPT_ARRAY,
    OPT_CHDIR,
    OPT_COMMENT,
    OPT_CONSTRAINT,
    OPT_CORE_SPEC,
    OPT_CORES_PER_SOCKET,
    OPT_CPUS_PER_GPU,
    OPT_CPUS_PER_TASK,
    OPT_DISTRIBUTION,
    OPT_ERROR,
    OPT_EXCLUDE,
    OPT_EXCLUSIVE,
    OPT_EXTRA_NODE_INFO,
    OPT_GPUS,
    OPT_GPUS_PER_NODE,
    OPT_GPUS_PER_SOCKET,
    OPT_GPUS_PER_TASK,
    OPT_GRES,
    OPT_HINT,
    OPT_JOB_NAME,
    OPT_LICENSES,
    OPT_MAIL_USER,
    OPT_MEM,
    OPT_MEM_PER_CPU,
    OPT_MEM_PER_GPU,
    OPT_MINCPUS,
    OPT_NODEFILE,
    OPT_NODELIST,
    OPT_NODES,
    OPT_NTASKS,
    OPT_NTASKS_PER_CORE,
    OPT_NTASKS_PER_GPU,
    OPT_NTASKS_PER_NODE,
    OPT_NTASKS_PER_SOCKET,
    OPT_OUTPUT,
    OPT_OVERCOMMIT,
    OPT_OVERSUBSCRIBE,
    OPT_PARTITION,
    OPT_PREFER,
    OPT_QOS,
    OPT_RESERVATION,
    OPT_SOCKETS_PER_NODE,
    OPT_SPEC,
    OPT_SPREAD_JOB,
    OPT_TENANT_PRIORITY,
    OPT_THREAD_SPEC,
    OPT_THREADS_PER_CORE,
    OPT_TIME,
    OPT_TIME_MIN,
    OPT_TRES_PER_TASK,
    OPT_USE_MIN_NODES,
    OPT_VOLUME,
    OPT_WCKEY,
    OPT_WRAP,
    OPT_IDS,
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

#endif
