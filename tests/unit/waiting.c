/* A job that waits while the nodes and the policy change, beside the same job submitted anew. */
#include "admit/waiting.h"
#include "admit/admit.h"
#include "api/verb.h"
#include "base/hostlist.h"
#include "load/load.h"
#include "names/visitor.h"
#include "slurm/cluster.h"
#include "unit.h"
#include "util/stamp.h"

enum {
    NODES = 8,
    ROUNDS = 500,
};

struct site {
    struct tenancy_policy *policy;
    struct tenancy_facts *facts;
};

/* Node n0 is always there, shared and tagged, so that every job fits. */
static struct site roll_site(unsigned *seed)
{
    static const char *const rules[] = {"{tags: [ssd]}", "{owner: fire}", "{owner_user: bob}",
                                        "{owner: water, tags: [ssd]}", "{tags: [hdd]}"};
    char text[1024] = "version: 1\ntenants: {water: {members: [bob]}, fire: {members: [eve]}}\n"
                      "nodes:\n  n0: {tags: [ssd]}\n";
    json_t *nodes = json_array(), *numbers = json_array();
    struct tenancy_sources sources = {0};
    struct tenancy_notes notes = {0};
    struct tenancy_cause why;

    for (int i = 0; i < NODES; i++) {
        if (i && rand_r(seed) % 3)
            snprintf(text + strlen(text), sizeof(text) - strlen(text), "  n%d: %s\n", i,
                     rules[(size_t)rand_r(seed) % COUNT_OF(rules)]);
        if (i > 1 && rand_r(seed) % 4 == 0)
            continue;
        json_array_append_new(numbers, json_integer((json_int_t)json_array_size(nodes)));
        json_array_append_new(nodes,
                              json_pack("{so si}", "name", json_sprintf("n%d", i), "shape", 0));
    }
    json_auto_t *description = json_pack(
        "{si ss s[{si si}] so s[{ss sb s[{ss so}]}]}", "version", TENANCY_DESCRIPTION_VERSION,
        "cluster", "lab", "shapes", "cpus", 4, "memory_mib", 4000, "nodes", nodes, "partitions",
        "name", "cpu", "default", true, "sets", "hostlist", "n[0-7]", "nodes", numbers);
    ck_assert(tenancy_sources_add(&sources, "tenancy.yaml", text, strlen(text)));
    struct site site = {tenancy_policy_parse(&sources, &notes),
                        tenancy_facts_from(description, &why)};
    ck_assert(site.policy && site.facts);
    tenancy_notes_clear(&notes);
    tenancy_sources_clear(&sources);
    return site;
}

static bool add_bit(const char *name, void *bits)
{
    *(unsigned *)bits |= 1U << (name[1] - '0');
    return true;
}

static unsigned bits_of(const char *list)
{
    unsigned bits = 0;

    ck_assert(!list || tenancy_hostlist_each(list, add_bit, &bits));
    return bits;
}

START_TEST(a_waiting_job_ends_up_excluding_what_a_new_one_would)
{
    static const struct tenancy_user bob = {.name = "bob", .uid = 1000};
    unsigned seed = 12;
    int changes = 0;

    for (int round = 0; round < ROUNDS; round++) {
        struct site before = roll_site(&seed), after = roll_site(&seed);
        struct tenancy_verdict old, fresh, followed, again;
        struct tenancy_request asked;

        tenancy_request_init(&asked, &bob, TENANCY_BATCH);
        asked.constraint = round % 2 ? "ssd" : NULL;
        asked.exclude = round % 3 ? NULL : "n1";
        tenancy_verdict_init(&old, false);
        tenancy_verdict_init(&fresh, false);
        tenancy_verdict_init(&followed, false);
        tenancy_verdict_init(&again, false);
        tenancy_admit(before.policy, before.facts, &asked, NULL, &old);
        tenancy_admit(after.policy, after.facts, &asked, NULL, &fresh);
        ck_assert(old.admitted && fresh.admitted);

        struct tenancy_request job = old.job;
        struct tenancy_waiting waiting = {
            .job = &job, .tags = old.tags, .kept_off = old.kept_off, .user_is_known = true};
        struct tenancy_placement now =
            tenancy_place_waiting(after.policy, after.facts, &waiting, &followed);
        ck_assert_uint_eq(bits_of(now.own), bits_of(asked.exclude));
        ck_assert_uint_eq(bits_of(now.own) | bits_of(followed.kept_off),
                          bits_of(fresh.job.exclude));
        ck_assert(now.changed || bits_of(old.job.exclude) == bits_of(fresh.job.exclude));
        changes += now.changed;

        job.exclude = fresh.job.exclude;
        waiting.kept_off = followed.kept_off;
        ck_assert(!tenancy_place_waiting(after.policy, after.facts, &waiting, &again).changed);

        for (struct tenancy_verdict *const *verdict =
                 (struct tenancy_verdict *[]){&old, &fresh, &followed, &again, NULL};
             *verdict; verdict++)
            tenancy_verdict_clear(*verdict);
        tenancy_policy_free(before.policy);
        tenancy_policy_free(after.policy);
        tenancy_facts_free(before.facts);
        tenancy_facts_free(after.facts);
    }
    ck_assert_int_gt(changes, ROUNDS / 2);
}

START_TEST(a_field_of_the_stamp_changes_and_the_rest_of_the_comment_stays)
{
    const char *comment =
        "site,off=x tenancy:v=1,kind=batch,off=n[1;3],tags=a tenancy:held=qos,was=free[]";

    ck_assert_pstr_eq(stamp_field(comment, "off"), "n[1,3]");
    ck_assert_pstr_eq(stamp_field(comment, "was"), NULL);
    ck_assert_pstr_eq(stamp_field(NULL, "off"), NULL);
    ck_assert_pstr_eq(stamp_with_field(comment, "off", NULL),
                      "site,off=x tenancy:v=1,kind=batch,tags=a tenancy:held=qos,was=free[]");
    ck_assert_pstr_eq(stamp_with_field("tenancy:v=1,kind=batch more", "off", "a,b"),
                      "tenancy:v=1,kind=batch,off=a;b more");
}

static void count_equal(struct visitor *visitor, void *context)
{
    const struct visitor **expected = context;

    ck_assert(visitor_equal(visitor, (*expected)++));
    visitor_clear(visitor);
}

START_TEST(visitors_read_back_whatever_their_names)
{
    const struct visitor written[] = {
        {4000000000U, 100, "a \"b\"\n", 2, (gid_t[]){100, 4000000001U}, NULL},
        {7, 8, "DOM\\eve", 1, (gid_t[]){9}, (char *[]){"domain users"}}};
    const struct visitor *next = written;
    FILE *file = tmpfile();

    visitors_write_heading(file);
    ck_assert(visitor_write(&written[0], file));
    fputs("[1, 2, \"cut\n", file);
    ck_assert(visitor_write(&written[1], file));
    rewind(file);
    visitors_read(file, count_equal, (void *)&next);
    ck_assert_ptr_eq(next, written + 2);
    fclose(file);
}

UNIT_MAIN("waiting", a_waiting_job_ends_up_excluding_what_a_new_one_would,
          a_field_of_the_stamp_changes_and_the_rest_of_the_comment_stays,
          visitors_read_back_whatever_their_names)
