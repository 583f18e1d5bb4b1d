/* The planner, against a model of Slurm's accounting. Its users are those that every host has. */
#include "books.h"
#include "parse.h"

#include "client/jobs.h"
#include "sync/plan/plan.h"

static struct session session = {.cluster = "c"};
static json_t *slurm; /* {KEY: {"account", "user", "settings"}}, parents first */
static job_list queue;

/* The linker puts this in the place of the question to slurmctld. */
bool stand_in_jobs(struct asking how, enum job_detail detail,
                   job_list *jobs) __asm__("__wrap_jobs_read");
bool stand_in_jobs(MAYBE_UNUSED struct asking how, MAYBE_UNUSED enum job_detail detail,
                   job_list *jobs)
{
    *jobs = queue;
    return true;
}

static json_t *settings_of(const char *account, const char *user)
{
    return json_object_get(json_object_get(slurm, association_key("c", account, user, NULL)),
                           "settings");
}

static json_t *create(const char *account, const char *user)
{
    put(slurm, association_key("c", account, user, NULL),
        pack("{ss ss? s{ss ss*}}", "account", account, "user", user, "settings", "Fairshare", "1",
             "Parent", user || same_text(account, "root") ? NULL : "root"));
    return settings_of(account, user);
}

static void begin(void)
{
    session.store = books_begin();
    slurm = json_object();
    create("root", NULL);
}

static void read_model(void)
{
    struct tree *tree = session.tree = NEW(struct tree);

    tree->clusters = scratch_json(pack("{sb}", "c", true));
    tree->tres_ids = scratch_json(pack("{si si}", "cpu", 1, "gres/gpu", 1001));
    tree->associations = NEW_LIST(struct association, json_object_size(slurm));
    EACH_PAIR (key, item, slurm) {
        struct association *entry = &tree->associations[tree->count++];
        *entry = (struct association){
            .key = textf("%s", key),
            .cluster = "c",
            .account = textf("%s", text_at(item, "account")),
            .id = (uint32_t)tree->count,
            .settings = scratch_json(json_copy(json_object_get(item, "settings")))};
        *slot_in(&tree->by_key, key) = entry;
        if (text_at(item, "user")) {
            entry->user = textf("%s", text_at(item, "user"));
            void **first = slot_in(&tree->by_user, association_key("c", "", entry->user, NULL));
            entry->next_of_user = *first;
            *first = entry;
        }
        const char *parent = entry->user ? entry->account : text_at(entry->settings, "Parent");
        entry->parent = parent ? tree_account(tree, "c", parent) : NULL;
    }
}

static void carry_out(const struct step *step)
{
    json_t *settings = step->action == ACTION_ADD ? create(step->account, step->user)
                                                  : settings_of(step->account, step->user);

    EACH_PAIR (name, value, step->set) {
        if (json_is_null(value))
            json_object_del(settings, name);
        else
            put(settings, name, json_incref(value));
    }
    if (step->action == ACTION_REMOVE)
        json_object_del(slurm, step->key);
}

/* Plans for that policy, and makes the model follow. Returns a line for each change, or why not. */
static const char *apply(const char *text, bool prune)
{
    const char *lines = "";

    tenancy_policy_free((struct tenancy_policy *)session.policy);
    session.policy = parse_good(textf("version: 1\n%s\n", text));
    read_model();
    struct plan *plan = plan_make(&session, (struct plan_scope){.prune = prune});
    if (!plan)
        return failure();
    json_auto_t *applied = json_object();
    EACH (record, &session.applied)
        put(applied, record->key, record_json(record));
    EACH_ITEM (change, plan->changes) {
        lines = textf("%s%s: %s\n", lines, text_at(change, "status"), text_at(change, "summary"));
    }
    EACH_STEP (step, plan) {
        carry_out(step);
        if (step->record.kind && step->action != ACTION_REMOVE)
            put(applied, step->key, record_json(&step->record));
        else
            json_object_del(applied, step->key);
    }
    scope_drop(session.applied.memory);
    session.applied = records_read(applied);
    return lines;
}

START_TEST(a_first_plan_adds_everything_and_the_next_nothing)
{
    const char *policy = "tenants: {water: {members: [daemon], quota: {gpus: 8}, limits: "
                         "{per_user: {running_jobs: 2}}}}";

    begin();
    ck_assert_str_eq(apply(policy, false),
                     "due: add tenant water: GrpTRES:gres/gpu=8\n"
                     "due: add user daemon to water: MaxJobs=2, their default account\n");
    ck_assert_str_eq(apply(policy, false), "");
}
END_TEST

START_TEST(a_limit_of_the_site_is_given_back_and_another_left_alone)
{
    begin();
    json_t *site = create("water", NULL);
    put(site, "GrpTRES:cpu", json_string("100"));
    put(site, "GrpJobs", json_string("5"));
    ck_assert_str_eq(apply("tenants: {water: {quota: {cpus: 8}}}", false),
                     "due: change tenant water: GrpTRES:cpu 100 -> 8\n");
    ck_assert_str_eq(apply("tenants: {water: {}}", false),
                     "due: change tenant water: GrpTRES:cpu 8 -> 100\n");
    ck_assert_str_eq(text_at(settings_of("water", NULL), "GrpJobs"), "5");
}
END_TEST

START_TEST(a_change_by_hand_is_undone_and_named)
{
    begin();
    apply("tenants: {water: {quota: {cpus: 8}}}", false);
    put(settings_of("water", NULL), "GrpTRES:cpu", json_string("64"));
    ck_assert_str_eq(apply("tenants: {water: {quota: {cpus: 8}}}", false),
                     "due: change tenant water: GrpTRES:cpu 64 -> 8 (changed outside stenant)\n");
}
END_TEST

START_TEST(a_former_member_is_shut_out_and_pruned_only_without_jobs)
{
    struct job_record job = {.id = 7, .association = 4, .phase = JOB_RUNS};

    begin();
    apply("tenants: {water: {members: [daemon, bin]}}", false);
    ck_assert_str_eq(apply("tenants: {water: {members: [daemon]}}", false),
                     "due: close user bin in water: GrpSubmitJobs none -> 0, GrpJobs none -> 0\n"
                     "needs --prune: remove user bin from water\n");
    queue = (job_list){&job, 1};
    ck_assert_str_eq(apply("tenants: {water: {members: [daemon]}}", true),
                     "refused: remove user bin from water: not while it has jobs 7\n");
    queue.count = 0;
    ck_assert_str_eq(apply("tenants: {water: {members: [daemon]}}", true),
                     "due: remove user bin from water\n");
    ck_assert_ptr_null(settings_of("water", "bin"));
}
END_TEST

START_TEST(a_lower_quota_names_the_jobs_that_it_strands)
{
    struct job_record jobs[] = {{.tres = "cpu=4", .id = 1, .association = 3},
                                {.tres = "cpu=16", .id = 2, .association = 3},
                                {.tres = "cpu=16", .id = 3, .association = 3, .phase = JOB_RUNS}};

    begin();
    apply("tenants: {water: {members: [daemon], quota: {cpus: 32}}}", false);
    queue = (job_list){jobs, COUNT_OF(jobs)};
    ck_assert_str_eq(
        apply("tenants: {water: {members: [daemon], quota: {cpus: 8}}}", false),
        "due: change tenant water: GrpTRES:cpu 32 -> 8; this strands the pending jobs 2\n");
}
END_TEST

START_TEST(a_resource_that_slurm_does_not_track_stops_the_plan)
{
    begin();
    assert_has(apply("tenants: {water: {quota: {gres/fpga: 1}}}", false),
               "the policy limits gres/fpga, which Slurm does not track");
    ck_assert_ptr_null(settings_of("water", NULL));
}
END_TEST

static const char *some_policy(unsigned *seed)
{
    static const char *const members[] = {"", "daemon", "bin", "bin, daemon"};
    const char *text = "tenants:";

    for (int tenant = 0; tenant < 3; tenant++) {
        const char *quota = rand_r(seed) % 2 ? textf("cpus: %d", rand_r(seed) % 3 * 50) : "";
        const char *own = rand_r(seed) % 2 ? textf("running_jobs: %d", 1 + rand_r(seed) % 3) : "";
        text = textf("%s\n  t%d: {members: [%s], quota: {%s}, limits: {per_user: {%s}}}", text,
                     tenant, members[rand_r(seed) % 4], quota, own);
    }
    return text;
}

START_TEST(after_any_edits_a_plan_settles_and_backing_out_restores_the_site)
{
    unsigned seed = 1;
    size_t changed = 0;

    begin();
    json_t *site = create("t0", NULL);
    put(site, "GrpTRES:cpu", json_string("100"));
    put(site, "GrpWall", json_string("600"));
    json_auto_t *before = json_copy(site);
    for (int i = 0; i < 200; i++) {
        const char *policy = some_policy(&seed);
        changed += *apply(policy, true) != '\0';
        ck_assert_msg(!*apply(policy, true), "%s", policy);
    }
    ck_assert_uint_gt(changed, 150);
    apply("mode: warn\ntenants: {t0: {}}", true);
    ck_assert_msg(json_equal(site, before), "%s", json_text(site, 0));
}
END_TEST

UNIT_MAIN("planner", a_first_plan_adds_everything_and_the_next_nothing,
          a_limit_of_the_site_is_given_back_and_another_left_alone,
          a_change_by_hand_is_undone_and_named,
          a_former_member_is_shut_out_and_pruned_only_without_jobs,
          a_lower_quota_names_the_jobs_that_it_strands,
          a_resource_that_slurm_does_not_track_stops_the_plan,
          after_any_edits_a_plan_settles_and_backing_out_restores_the_site)
