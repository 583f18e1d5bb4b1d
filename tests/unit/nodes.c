/* Host lists, tags and the overlay, on generated input. */
#include "admit/closed.h"
#include "base/hostlist.h"
#include "load/load.h"
#include "model/hosts.h"
#include "model/limits.h"
#include "model/overlay.h"
#include "unit.h"

#include <stdio.h>

enum {
    NAMES = 40,
    ROUNDS = 2000,
};

struct expected {
    char names[NAMES][32];
    size_t seen;
};

static bool is_next(const char *name, void *context)
{
    struct expected *expected = context;

    return expected->seen < NAMES && strcmp(name, expected->names[expected->seen++]) == 0;
}

START_TEST(a_written_host_list_reads_back_as_the_same_names)
{
    static const char *const stems[] = {"n", "gpu-", "r1n", ""};
    unsigned seed = 1;

    for (int round = 0; round < ROUNDS; round++) {
        struct tenancy_arena arena = {0};
        struct hosts hosts = {.arena = &arena};
        struct expected expected = {0};
        int stem = 0, width = 1, number = 0;

        for (size_t i = 0; i < NAMES; i++, number++) {
            if (rand_r(&seed) % 4 == 0) {
                stem = rand_r(&seed) % (int)COUNT_OF(stems);
                width = rand_r(&seed) % 12 + 1;
                number = rand_r(&seed) % 110;
            }
            snprintf(expected.names[i], sizeof(expected.names[i]), "%s%0*d", stems[stem], width,
                     number);
            hosts_add(&hosts, expected.names[i]);
        }
        ck_assert(tenancy_hostlist_each(hosts_finish(&hosts), is_next, &expected));
        ck_assert_uint_eq(expected.seen, NAMES);
        tenancy_arena_free(&arena);
    }
}

static struct tenancy_policy *parse(const char *policy, const char *overlay, size_t *faults)
{
    struct tenancy_sources sources = {0};
    struct tenancy_notes notes = {0};

    ck_assert(tenancy_sources_add(&sources, "tenancy.yaml", policy, strlen(policy)));
    if (overlay)
        ck_assert(tenancy_sources_add(&sources, "tenancy.d/" TENANCY_OVERLAY_FILE, overlay,
                                      strlen(overlay)));
    struct tenancy_policy *parsed = tenancy_policy_parse(&sources, &notes);
    *faults = notes.faults;
    tenancy_notes_clear(&notes);
    tenancy_sources_clear(&sources);
    return parsed;
}

static const char written[] = "version: 1\n"
                              "nodes: {n1: {tags: [ssd, rack=r1]}}\n"
                              "tenants: {water: {members: [{bob: admin}, eve], roles: [small],\n"
                              "  projects: [rain], limits: {max_time: 1h, per_job: {gpus: 2}}}}\n";
static const struct tenancy_node node = {"n1", "fast", &(struct tenancy_shape){0}};
static const struct tenancy_facts facts = {.nodes = &node, .node_count = 1};

START_TEST(slurm_keeps_the_terms_that_name_no_tag)
{
    static const struct {
        const char *constraint, *ours, *slurms;
        bool matches;
    } cases[] = {
        {"fast", NULL, "fast", false},
        {"ssd", "ssd", NULL, true},
        {"fast*2,rack=r2&[a|b]", "rack=r2", "fast*2&[a|b]", false},
        {"slow|rack=r1", "slow|rack=r1", NULL, true},
        {"(slow&ssd)|(fast&rack=r2)", "(slow&ssd)|(fast&rack=r2)", NULL, false},
        {"other=x&(a|ssd)", "(a|ssd)", "other=x", true},
    };
    static const char *const unclear[] = {"ssd&a|b", "ssd*2", "(ssd", "ssd)", "ssd&", "ssd a"};
    struct tenancy_arena arena = {0};
    struct tag_terms terms;
    size_t faults = 0;
    struct tenancy_policy *policy = parse(written, NULL, &faults);

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert(tags_part(policy, &facts, cases[i].constraint, &arena, &terms));
        ck_assert_pstr_eq(terms.ours, cases[i].ours);
        ck_assert_pstr_eq(terms.slurms, cases[i].slurms);
        ck_assert(cases[i].matches ==
                  (terms.ours && tags_match(policy, &facts, &node, terms.ours)));
    }
    for (size_t i = 0; i < COUNT_OF(unclear); i++)
        ck_assert_msg(!tags_part(policy, &facts, unclear[i], &arena, &terms), "%s", unclear[i]);
    tenancy_arena_free(&arena);
    tenancy_policy_free(policy);
}

#define PICK(list) (list)[(size_t)rand_r(&seed) % COUNT_OF(list)]

START_TEST(no_overlay_of_a_tenants_lifts_a_limit_or_breaks_the_loader)
{
    static const char *const paths[] = {
        "limits,max_time",    "limits,per_job,gpus",   "limits,per_job,gres/gpu",
        "limits,per_job",     "members,bob",           "members,new",
        "members,eve",        "roles,small,max_time",  "members,bob,limits,max_time",
        "roles,small",        "projects,rain,members", "members,new,limits,max_time",
        "limits,recycle",     "roles,admin,max_time",  "volumes,v",
        "limits,a,b,c,d,e,f",
    };
    static const char *const values[] = {
        "remove: true",         "value: 1",  "value: 99",
        "value: unlimited",     "value: ~",  "value: admin",
        "value: {role: small}", "value: []", "value: {max_time: 9d}",
    };
    unsigned seed = 2;
    int loaded = 0;

    for (int round = 0; round < ROUNDS; round++) {
        char text[1024] = "version: 1\nchanges:\n";
        size_t faults = 0;

        for (int i = 0; i < 3; i++) {
            const char *path = PICK(paths);
            snprintf(text + strlen(text), sizeof(text) - strlen(text),
                     "- {path: [tenants,water,%s], %s, level: tenant}\n", path, PICK(values));
        }
        struct tenancy_policy *policy = parse(written, text, &faults);
        ck_assert((policy == NULL) == (faults > 0));
        if (!policy)
            continue;
        const struct tenancy_tenant *tenant = policy->tenants;
        ck_assert(tenancy_limits_number(&tenant->limits, LIMIT_MAX_TIME).place.line &&
                  tenancy_limits_number(&tenant->limits, LIMIT_MAX_TIME).value <= 60);
        ck_assert(tenancy_limits_amounts(&tenant->limits, LIMIT_PER_JOB)->count == 1 &&
                  tenancy_limits_amounts(&tenant->limits, LIMIT_PER_JOB)->items->value <= 2);
        for (size_t i = 0; i < tenant->roles.count; i++)
            ck_assert_uint_le(
                tenancy_limits_number(&tenant->roles.items[i].limits, LIMIT_MAX_TIME).value, 60);
        for (size_t i = 0; i < tenant->member_count; i++)
            ck_assert(tenancy_limits_number(&tenant->members[i].limits, LIMIT_MAX_TIME).value <=
                      60);
        tenancy_policy_free(policy);
        loaded++;
    }
    ck_assert_int_gt(loaded, ROUNDS / 10);
}

UNIT_MAIN("nodes", a_written_host_list_reads_back_as_the_same_names,
          slurm_keeps_the_terms_that_name_no_tag,
          no_overlay_of_a_tenants_lifts_a_limit_or_breaks_the_loader)
