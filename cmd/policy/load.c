#include "policy/load.h"

#include "base/date.h"
#include "base/quantity.h"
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

SCRATCH_OWNS(scratch_policy, struct tenancy_policy *, tenancy_policy_free)

struct tenancy_policy *policy_parse(const struct tenancy_sources *sources,
                                    struct tenancy_notes *notes)
{
    return scratch_policy(tenancy_policy_parse(sources, notes ? notes : NEW_NOTES));
}

struct tenancy_policy *policy_at(const struct tenancy_sources *sources, time_t at)
{
    struct tenancy_notes *notes = NEW_NOTES;
    struct tenancy_policy *policy = scratch_policy(tenancy_policy_parse_at(sources, at, notes));

    return policy ? policy
                  : fail_as(API_REFUSED, "at that time the policy has a fault: %s",
                            notes->count ? notes->items[0].line : "out of memory");
}

static const struct tenancy_zone *zone_of(const struct tenancy_policy *policy)
{
    return policy->zone ? policy->zone : tenancy_zone_open(scratch, policy->timezone);
}

time_t policy_time(const struct tenancy_policy *policy, const char *what, const char *text,
                   bool whole_day)
{
    static const uint64_t century = UINT64_C(100) * 365 * 24 * 60 * 60;
    const struct tenancy_zone *zone = zone_of(policy);
    struct tenancy_written_time written;
    const char *complaint = tenancy_parse_time(text, &written);
    uint64_t seconds = 0;

    if (!zone)
        fail("the time zone %s cannot be read", text_or(policy->timezone, "of this host"));
    else if (!complaint)
        return (time_t)tenancy_time_in(zone, written, whole_day);
    /* Slurm would read 2027, 2027-06 and 12:00 as lengths of time. */
    else if (strpbrk(text, "smhdwSMHDW") && !tenancy_parse_seconds(text, &seconds) &&
             seconds < century)
        return time(NULL) + (time_t)seconds;
    else
        fail_as(API_BAD_REQUEST, "%s: '%s' %s, or as 14d from now", what,
                tenancy_say_text(text).text, complaint);
    return 0;
}

struct tenancy_words say_until(const struct tenancy_policy *policy, time_t until)
{
    return tenancy_say_time(must((void *)zone_of(policy)), until, true);
}

struct tenancy_sources sources_over(const struct tenancy_sources *sources,
                                    const struct tenancy_source *overlay)
{
    struct tenancy_sources *over = NEW_SOURCES;

    must(tenancy_overlay_over(over, sources, overlay) ? over : NULL);
    return *over;
}

static bool is_same_file(const char *a, const char *b)
{
    char real_a[PATH_MAX], real_b[PATH_MAX];

    return strcmp(a, b) == 0 ||
           (realpath(a, real_a) && realpath(b, real_b) && strcmp(real_a, real_b) == 0);
}

struct tenancy_sources last_good_sources(const char *path)
{
    struct tenancy_sources *stored = NEW_SOURCES, *renewed = NEW_SOURCES;
    FILE *in = client_start() ? fopen(state_path(TENANCY_STORED_POLICY), "re") : NULL;
    bool whole = in && tenancy_sources_recall(stored, in) && stored->count;

    if (in)
        fclose(in);
    if (!whole || !is_same_file(stored->items[0].name, path))
        return (struct tenancy_sources){0};
    /* The plugin does the same, a moment after each change. */
    SCRATCH_SCOPE;
    return tenancy_overlay_renew(renewed, stored, path) && policy_parse(renewed, NULL) ? *renewed
                                                                                       : *stored;
}

struct in_force in_force_read(const char *path, bool files_only)
{
    struct tenancy_sources *files = NEW_SOURCES;
    struct tenancy_notes *notes = NEW_NOTES;
    struct in_force in_force = {.outcome = tenancy_sources_read(files, path, notes)};

    if (in_force.outcome == TENANCY_LOADED) {
        in_force.sources = *files;
        if (!(in_force.policy = policy_parse(files, notes)))
            in_force.outcome = notes->out_of_memory ? TENANCY_UNREADABLE : TENANCY_FAULTY;
    }
    in_force.notes = *notes;
    if (in_force.policy || files_only)
        return in_force;
    struct tenancy_sources last = last_good_sources(path);
    if (last.count && (in_force.policy = policy_parse(&last, NULL)))
        in_force.sources = last;
    return in_force;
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
    struct in_force in_force = in_force_read(path, files_only);

    *policy = in_force.policy;
    return in_force_tell(&in_force);
}
