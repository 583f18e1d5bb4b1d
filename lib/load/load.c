/* The top-level keys, and loading from start to end. */
#include "load/load.h"
#include "base/quantity.h"
#include "load/keys/sections.h"
#include "load/lay.h"
#include "model/terms.h"

#include <errno.h>
#include <string.h>
#include <time.h>

enum {
    /* The rest of 1 GiB is for the files' text, that of the policy in force, and the notes. */
    MOST_BYTES_IN_ARENAS = (1 << 30) - 3 * TENANCY_MAX_POLICY_BYTES,
    DEFAULT_PRIORITY_STEP = 1000,
    /* Even many levels stay within what Slurm lets a site add to a priority. */
    MOST_PRIORITY_STEP = 100000000,
};

static TENANCY_READS(read_version)
{
    const char *text = tenancy_expect_text(reader, node);
    uint64_t version = 0;

    if (text && (tenancy_parse_count(text, &version) || version != 1))
        return tenancy_fault(reader, &node->place, "this release reads version 1, not '%s'",
                             tenancy_say_text(text).text);
    return text != NULL;
}

/* Into a bool: is it the second of two choices? */
static TENANCY_READS(read_alternative)
{
    int choice = 0;
    bool good = tenancy_read_choice(reader, node, type, &choice);

    *(bool *)field = choice == 1;
    return good;
}

static TENANCY_READS(read_step)
{
    struct tenancy_number step = {0};
    bool good = tenancy_read_bounded(reader, node, type, &step);

    *(uint64_t *)field = step.value;
    return good;
}

static TENANCY_READS(read_nothing)
{
    return true;
}

static const char *const modes[] = {"enforce", "warn", NULL};
static const char *const verdicts[] = {"refuse", "allow", NULL};
static const char *const homes[] = {"tenant", "slurm", NULL};
static const struct tenancy_type version_type = {TENANCY_SCALAR, .read = read_version, .least = 1,
                                                 .most = 1};
static const struct tenancy_type mode_type = {TENANCY_SCALAR, .read = read_alternative,
                                              .choices = modes};
static const struct tenancy_type outsiders_type = {TENANCY_SCALAR, .read = read_alternative,
                                                   .choices = verdicts};
static const struct tenancy_type home_type = {TENANCY_SCALAR, .read = read_alternative,
                                              .choices = homes};
static const struct tenancy_type step_type = {TENANCY_SCALAR, .read = read_step,
                                              .most = MOST_PRIORITY_STEP};
static const struct tenancy_type anything_type = {TENANCY_ANYTHING, .read = read_nothing};

#define POLICY(field) FIELD(struct tenancy_policy, field)

static const struct tenancy_key policy_keys[] = {
    {"version", &version_type, WHOLE_STRUCT, "The version of the format: 1.", .required = true},
    {"mode", &mode_type, POLICY(warn_only), "With warn, a refusal becomes a warning."},
    {"outsiders", &outsiders_type, POLICY(outsiders_allowed),
     "What becomes of users and accounts that the policy does not name."},
    {"default_account", &home_type, POLICY(keeps_default_account),
     "With slurm, a member's job that names no account goes to their default one in Slurm."},
    {"admins", &tenancy_people_type, POLICY(admins),
     "The platform's administrators, besides root."},
    {"exempt", &tenancy_people_type, POLICY(exempt),
     "Those whose jobs skip rules and limits; root if left out."},
    {"admins_read_output", &tenancy_flag_type, POLICY(admins_read_output),
     "With true, tenants' administrators read their jobs' output whatever its mode."},
    {"contact", &tenancy_prose_type, POLICY(contact), "Where to get help; it ends every refusal."},
    {"priority_step", &step_type, POLICY(priority_step),
     "What a level of --tenant-priority adds to Slurm's priority; 1000 if left out."},
    {"specs", &specs_type, WHOLE_STRUCT, "Shapes of job, for sbatch --spec=NAME."},
    {"defaults", &limits_type, POLICY(defaults), "Limits that hold where nothing else sets them."},
    {"qos", &qos_type, WHOLE_STRUCT,
     "The QOS that stenant makes and keeps, and what holds under each."},
    {"slurm", &association_settings_type, POLICY(slurm),
     "Settings of the account root, by sacctmgr's names."},
    {"rules", &rules_type, POLICY(rules),
     "The site's rules; they run in order, before the limits."},
    {"volume_roots", &volume_roots_type, WHOLE_STRUCT,
     "Directories that hold the sources of templates made outside this file."},
    {"volume_templates", &volume_templates_type, WHOLE_STRUCT,
     "Kinds of storage, from which tenants make volumes."},
    {"timezone", &timezone_type, POLICY(timezone),
     "The zone of days, months and quarters; the controller's if left out."},
    {"on_change", &program_type, POLICY(on_change),
     "A program that gets each audited event as JSON on standard input."},
    {"allocation_types", &allocation_types_type, WHOLE_STRUCT,
     "What coop, grant and condo projects may use."},
    {"clusters", &clusters_type, WHOLE_STRUCT,
     "The clusters that share this policy and one slurmdbd."},
    {"lending", &lending_type, WHOLE_STRUCT, "Where guarantees hold, and how they are lent."},
    {"prices", &prices_type, POLICY(prices), "What use costs; left out, no cost is shown."},
    {"tenants", &tenants_type, WHOLE_STRUCT, "The tenants; each is the Slurm account of its name.",
     .required = true},
    {"measure_storage", &program_type, POLICY(measure_storage),
     "A program that prints the bytes in the directory it is given; du if left out."},
    {"nodes", &nodes_type, WHOLE_STRUCT, "Owners, tags and GPU sharing, by host list."},
    {"x-", &anything_type, WHOLE_STRUCT, "Not read: a place for anchors.", .is_prefix = true},
    {0},
};
const struct tenancy_type tenancy_policy_type = {TENANCY_RECORD, .keys = policy_keys};

static void exempt_root(struct tenancy_reader *reader, const struct tenancy_yaml *all)
{
    struct tenancy_yaml root = {
        .place = all->place, .kind = TENANCY_YAML_TEXT, .count = 4, .text = "root"};

    tenancy_read(reader, &root, &tenancy_people_type, &reader->policy->exempt);
}

static void read_policy(struct tenancy_reader *reader, const struct tenancy_sources *sources)
{
    struct tenancy_stages stages;

    if (!stages_read(reader, sources, &stages))
        return;
    const struct tenancy_yaml all = stages.in_force;
    reader->policy->priority_step = DEFAULT_PRIORITY_STEP;
    declare_tenants(reader, tenancy_yaml_find(&all, "tenants"));
    people_start(reader, tenancy_yaml_find(&all, "tenants"));
    if (!tenancy_yaml_find(&all, "exempt"))
        exempt_root(reader, &all);
    tenancy_read(reader, &all, &tenancy_policy_type, reader->policy);
    allocations_finish(reader);
    lending_finish(reader);
    overlay_confine(reader);
    if (!reader->notes->faults && !reader->arena->failed && !reader->scratch->failed)
        tenancy_policy_compile(reader->policy, reader->scratch);
}

/* `*holds_over` is as the reader's, and afterwards whether that could make a difference. */
static struct tenancy_policy *parse(const struct tenancy_sources *sources, int64_t at,
                                    bool *holds_over, struct tenancy_notes *notes)
{
    struct tenancy_place whole = {.file = sources->count ? sources->items[0].name : NULL};
    struct tenancy_allowance allowance = {.left = MOST_BYTES_IN_ARENAS};
    struct tenancy_arena arena = {.allowance = &allowance};
    struct tenancy_arena scratch = {.allowance = &allowance};
    struct tenancy_mentions mentions = {0};
    struct tenancy_policy *policy = tenancy_arena_alloc(&arena, 1, sizeof(*policy));

    if (policy) {
        struct tenancy_reader reader = {.arena = &policy->arena,
                                        .scratch = &scratch,
                                        .notes = notes,
                                        .policy = policy,
                                        .mentions = &mentions,
                                        .holds_over = *holds_over};
        policy->arena = arena;
        policy->at = at;
        memcpy(policy->digest, tenancy_sources_digest(sources).text, sizeof(policy->digest));
        if (sources->count)
            read_policy(&reader, sources);
        else
            tenancy_notes_fault(notes, &whole, "there is no file to read");
    }
    *holds_over = policy && policy->overlay && policy->overlay->has_lost_parts;
    notes->out_of_memory |= !policy || policy->arena.failed || scratch.failed;
    if (allowance.exceeded) {
        /* The other notes are about what could not be read. */
        tenancy_notes_clear(notes);
        tenancy_notes_fault(notes, &whole,
                            "the policy would take more than the limit of 1 GiB of memory");
    } else if (notes->out_of_memory) {
        tenancy_notes_fault(notes, &whole, "out of memory");
    }
    tenancy_arena_free(&scratch);
    if (policy)
        policy->arena.allowance = NULL;
    tenancy_notes_sort(notes);
    if (!notes->faults)
        return policy;
    tenancy_policy_free(policy);
    return NULL;
}

struct tenancy_policy *tenancy_policy_parse_at(const struct tenancy_sources *sources, int64_t at,
                                               struct tenancy_notes *notes)
{
    bool holds_over = false;
    struct tenancy_policy *policy = parse(sources, at, &holds_over, notes);
    struct tenancy_notes again = {0};

    if (!policy && holds_over && !notes->out_of_memory &&
        (policy = parse(sources, at, &holds_over, &again))) {
        tenancy_notes_warn(&again, &(struct tenancy_place){.file = sources->items[0].name},
                           "changes that have ended stay in force, as the policy needs one: %s",
                           notes->items[0].line);
        tenancy_notes_clear(notes);
        *notes = again;
        return policy;
    }
    tenancy_notes_clear(&again);
    return policy;
}

struct tenancy_policy *tenancy_policy_parse(const struct tenancy_sources *sources,
                                            struct tenancy_notes *notes)
{
    return tenancy_policy_parse_at(sources, time(NULL), notes);
}

enum tenancy_outcome tenancy_policy_read(const char *path, struct tenancy_policy **policy,
                                         struct tenancy_notes *notes)
{
    struct tenancy_sources sources = {0};
    enum tenancy_outcome outcome = tenancy_sources_read(&sources, path, notes);
    int error = errno;

    *policy = outcome == TENANCY_LOADED ? tenancy_policy_parse(&sources, notes) : NULL;
    if (outcome == TENANCY_LOADED && !*policy) {
        outcome = notes->out_of_memory ? TENANCY_UNREADABLE : TENANCY_FAULTY;
        error = notes->out_of_memory ? ENOMEM : 0;
    }
    tenancy_sources_clear(&sources);
    errno = error;
    return outcome;
}

void tenancy_policy_free(struct tenancy_policy *policy)
{
    if (policy)
        tenancy_arena_free(&policy->arena);
}
