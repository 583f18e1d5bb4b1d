#include "policy/load.h"

#include "client/ask.h"
#include "client/conf.h"

#include <limits.h>

void print_notes(const struct tenancy_notes *notes, bool with_warnings)
{
    size_t total = notes->faults + (with_warnings ? notes->warnings : 0);
    size_t shown = 0;

    fflush(stdout);
    EACH (note, notes)
        if (note->is_fault || with_warnings) {
            fprintf(stderr, "%s\n", note->line);
            shown++;
        }
    if (shown < total)
        trouble("%zu more are not shown", total - shown);
}

struct tenancy_policy *parse_quietly(const struct tenancy_sources *sources)
{
    struct tenancy_notes notes = {0};
    struct tenancy_policy *policy = tenancy_policy_parse(sources, &notes);

    tenancy_notes_clear(&notes);
    return policy;
}

static bool is_same_file(const char *a, const char *b)
{
    char real_a[PATH_MAX], real_b[PATH_MAX];

    return strcmp(a, b) == 0 ||
           (realpath(a, real_a) && realpath(b, real_b) && strcmp(real_a, real_b) == 0);
}

static bool read_stored(struct tenancy_sources *sources)
{

    if (!client_start())
        return false;
    const char *path = state_path(TENANCY_STORED_POLICY);
    FILE *in = fopen(path, "re");
    bool whole = in && tenancy_sources_recall(sources, in) && sources->count;
    if (in)
        fclose(in);
    return whole;
}

bool last_good_sources(struct tenancy_sources *sources, const char *path)
{
    struct tenancy_sources renewed = {0};

    if (!read_stored(sources) || !is_same_file(sources->items[0].name, path))
        return false;
    /* The plugin does the same, a moment after each change. */
    struct tenancy_policy *policy =
        tenancy_overlay_renew(&renewed, sources, path) ? parse_quietly(&renewed) : NULL;
    tenancy_sources_clear(policy ? sources : &renewed);
    if (policy)
        *sources = renewed;
    tenancy_policy_free(policy);
    return true;
}

static void read_files(struct in_force *in_force, const char *path)
{
    in_force->outcome = tenancy_sources_read(&in_force->sources, path, &in_force->notes);
    if (in_force->outcome != TENANCY_LOADED)
        tenancy_sources_clear(&in_force->sources);
    else if (!(in_force->policy = tenancy_policy_parse(&in_force->sources, &in_force->notes)))
        in_force->outcome = in_force->notes.out_of_memory ? TENANCY_UNREADABLE : TENANCY_FAULTY;
}

void in_force_read(struct in_force *in_force, const char *path, bool files_only)
{
    struct tenancy_sources last = {0};

    read_files(in_force, path);
    if (in_force->policy || files_only)
        return;
    in_force->policy = last_good_sources(&last, path) ? parse_quietly(&last) : NULL;
    tenancy_sources_clear(in_force->policy ? &in_force->sources : &last);
    if (in_force->policy)
        in_force->sources = last;
}

void in_force_clear(struct in_force *in_force)
{
    tenancy_sources_clear(&in_force->sources);
    tenancy_policy_free(in_force->policy);
    tenancy_notes_clear(&in_force->notes);
    *in_force = (struct in_force){0};
}

const char *in_force_fault(const struct in_force *in_force)
{
    if (in_force->outcome == TENANCY_LOADED)
        return NULL;
    return in_force->notes.count ? in_force->notes.items[0].line : "out of memory";
}

enum exit_status in_force_tell(const struct in_force *in_force)
{
    print_notes(&in_force->notes, false);
    if (!in_force->policy)
        return in_force->outcome == TENANCY_FAULTY ? EXIT_NO : EXIT_TROUBLE;
    if (in_force->outcome != TENANCY_LOADED)
        trouble(LAST_GOOD_POLICY_USED);
    return EXIT_YES;
}

enum exit_status load_policy(const char *path, bool files_only, struct tenancy_policy **policy)
{
    struct in_force in_force = {0};

    in_force_read(&in_force, path, files_only);
    enum exit_status status = in_force_tell(&in_force);
    *policy = in_force.policy;
    in_force.policy = NULL;
    in_force_clear(&in_force);
    return status;
}
