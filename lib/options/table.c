#include "options/table.h"

#define INTO(field) .offset = offsetof(struct tenancy_request, field)
#define TEXT(field) .type = AS_TEXT, INTO(field)
#define COUNT(field) .type = AS_COUNT, INTO(field)
#define MIB(field) .type = AS_MIB, INTO(field)
#define MINUTES(field) .type = AS_MINUTES, INTO(field)
#define FLAG(field) .type = AS_FLAG, INTO(field), .argument = TAKES_NONE
#define NONE .argument = TAKES_NONE
#define MAYBE .argument = MAY_TAKE_ONE
#define BATCH .only = TENANCY_BATCH
#define INTERACTIVE .only = TENANCY_INTERACTIVE
#define ROW(id, ...) {.name = __VA_ARGS__},

/* Those of every supported release of Slurm together. */
const struct option_row option_rows[] = {
    REQUEST_OPTIONS(ROW)

    /* Other names for some of those. */
    {.name = "tasks-per-node", .same_as = "ntasks-per-node"},
    {.name = "ntasks-per-tres", .same_as = "ntasks-per-gpu"},

    /* The rest mean nothing to a policy. */
    {.name = "acctg-freq"},
    {.name = "batch", BATCH},
    {.name = "bb"},
    {.name = "bbf"},
    {.name = "begin", .letter = 'b'},
    {.name = "cluster"},
    {.name = "cluster-constraint"},
    {.name = "clusters", .letter = 'M'},
    {.name = "container"},
    {.name = "container-id"},
    {.name = "context"},
    {.name = "contiguous", NONE},
    {.name = "cpu-freq"},
    {.name = "deadline"},
    {.name = "delay-boot"},
    {.name = "dependency", .letter = 'd'},
    {.name = "export"},
    {.name = "export-file"},
    {.name = "extra"},
    {.name = "get-user-env", MAYBE},
    {.name = "gid"},
    {.name = "gpu-bind"},
    {.name = "gpu-freq"},
    {.name = "gres-flags"},
    {.name = "hold", .letter = 'H', NONE},
    {.name = "ignore-pbs", NONE},
    {.name = "input", .letter = 'i'},
    {.name = "kill-on-invalid-dep"},
    {.name = "mail-type"},
    {.name = "mcs-label"},
    {.name = "mem-bind"},
    {.name = "network"},
    {.name = "nice", MAYBE},
    {.name = "no-kill", .letter = 'k', MAYBE},
    {.name = "oom-kill-step", MAYBE},
    {.name = "open-mode"},
    {.name = "parsable", NONE},
    {.name = "power"},
    {.name = "priority"},
    {.name = "profile"},
    {.name = "propagate", MAYBE},
    {.name = "quiet", .letter = 'Q', NONE},
    {.name = "reboot", NONE},
    {.name = "resv-ports", MAYBE},
    {.name = "segment"},
    {.name = "signal"},
    {.name = "stepmgr", NONE},
    {.name = "switches"},
    {.name = "test-only", NONE},
    {.name = "tmp"},
    {.name = "tres-bind"},
    {.name = "uid"},
    {.name = "verbose", .letter = 'v', NONE},
    {.name = "wait", .letter = 'W', NONE, BATCH},
    {.name = "wait-all-nodes"},
    {.name = "bcast", MAYBE, INTERACTIVE},
    {.name = "bell", NONE, INTERACTIVE},
    {.name = "cpu-bind", INTERACTIVE},
    {.name = "disable-status", .letter = 'X', NONE, INTERACTIVE},
    {.name = "epilog", INTERACTIVE},
    {.name = "exact", NONE, INTERACTIVE},
    {.name = "immediate", .letter = 'I', MAYBE, INTERACTIVE},
    {.name = "kill-on-bad-exit", .letter = 'K', MAYBE, INTERACTIVE},
    {.name = "label", .letter = 'l', NONE, INTERACTIVE},
    {.name = "mpi", INTERACTIVE},
    {.name = "multi-prog", NONE, INTERACTIVE},
    {.name = "no-bell", NONE, INTERACTIVE},
    {.name = "no-shell", NONE, INTERACTIVE},
    {.name = "overlap", NONE, INTERACTIVE},
    {.name = "preserve-env", .letter = 'E', NONE, INTERACTIVE},
    {.name = "prolog", INTERACTIVE},
    {.name = "pty", MAYBE, INTERACTIVE},
    {.name = "quit-on-interrupt", NONE, INTERACTIVE},
    {.name = "task-epilog", INTERACTIVE},
    {.name = "task-prolog", INTERACTIVE},
    {.name = "unbuffered", .letter = 'u', NONE, INTERACTIVE},
    {.name = "wait", .letter = 'W', INTERACTIVE},
    {.name = "x11", MAYBE, INTERACTIVE},
};

const size_t option_row_count = COUNT_OF(option_rows);
_Static_assert(COUNT_OF(option_rows) <= OPT_MOST_ROWS, "struct given has a place for each row");
