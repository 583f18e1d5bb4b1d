#include "load.h"

#include <stdio.h>

void print_notes(const struct tenancy_notes *notes, bool with_warnings)
{
    size_t total = notes->faults + (with_warnings ? notes->warnings : 0);
    size_t shown = 0;

    fflush(stdout);
    for (size_t i = 0; i < notes->count; i++)
        if (notes->items[i].is_fault || with_warnings) {
            fprintf(stderr, "%s\n", notes->items[i].line);
            shown++;
        }
    if (shown < total)
        trouble("%zu more are not shown", total - shown);
}

enum exit_status load_policy_file(const char *path, struct tenancy_policy **policy)
{
    struct tenancy_notes notes = {0};
    enum tenancy_outcome outcome = tenancy_policy_read(path, policy, &notes);

    print_notes(&notes, false);
    tenancy_notes_clear(&notes);
    if (outcome == TENANCY_UNREADABLE)
        return EXIT_TROUBLE;
    return outcome == TENANCY_LOADED ? EXIT_YES : EXIT_NO;
}

enum exit_status load_policy(const struct call *call, struct tenancy_policy **policy)
{
    return load_policy_file(call->policy_path, policy);
}
