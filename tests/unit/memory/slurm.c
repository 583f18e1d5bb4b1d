/* The same for lib/slurm/, with stand-ins for the controller and the name service. */
#include "../unit.h"
#include "failing.h"

#include "admit/admit.h"
#include "names/directory.h"
#include "slurm/cluster.h"
#include "slurm/daemon/daemon.h"
#include "slurm/daemon/job_desc.h"
#include "slurm/exported.h"

#include <stdio.h>
#include <unistd.h>

static int record_bytes(const char *bytes, size_t size, void *record)
{
    record_add(record, "%.*s", (int)size, bytes);
    return 0;
}

static bool describe_cluster(const void *nothing, struct record *result)
{
    struct tenancy_cause why;
    json_auto_t *description = tenancy_cluster_describe(&why);

    (void)nothing;
    stop_failing();
    if (description)
        json_dump_callback(description, record_bytes, result, JSON_COMPACT);
    else
        record_add(result, "%s", why.text);
    return description || !is_about_memory(why.text);
}

START_TEST(the_cluster_is_described_whole_or_not_at_all)
{
    const char *result = fail_everywhere(describe_cluster, NULL);

    assert_has(result, "\"features\":\"fast\"");
    assert_has(result, "\"default_minutes\":30");
}
END_TEST

static bool submit(const void *name, struct record *result)
{
    struct tenancy_user user = {.name = name, .uid = 1000};
    struct associations associations;
    struct tenancy_request request;
    struct tenancy_verdict verdict;

    tenancy_verdict_init(&verdict, false);
    user.accounting = associations_open(&associations, user.uid, &verdict.arena);
    tenancy_request_init(&request, &user, TENANCY_BATCH);
    request.partition = "cpu,cpu";
    tenancy_admit(site()->policy, site()->facts, &request, NULL, &verdict);
    record_job(result, &(struct job){.submission = {.verdicts = &verdict, .judged = 1},
                                     .admitted = verdict.admitted});
    bool answered = verdict.admitted || !verdict.arena.failed;
    tenancy_verdict_clear(&verdict);
    return answered;
}

static bool write_job(const void *nothing, struct record *result)
{
    struct tenancy_request asked, admitted;
    job_desc_msg_t job = {0};

    (void)nothing;
    tenancy_request_init(&asked, NULL, TENANCY_BATCH);
    admitted = asked;
    admitted.account = "water";
    admitted.gres[TENANCY_PER_JOB] = "gpu:a100:2";
    admitted.cpus_per_gpu = 3;
    admitted.mib_per_gpu = 4;
    const char *why = job_desc_write(&job, &asked, &admitted);
    char **texts[] = {&job.account, &job.tres_per_job, &job.cpus_per_tres, &job.mem_per_tres};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        record_add(result, "%s;", *texts[i] ? *texts[i] : "");
        slurm_xfree((void **)texts[i]);
    }
    return !why || !is_about_memory(why);
}

START_TEST(a_job_keeps_its_defaults_and_all_that_is_written_into_it)
{
    slurm_conf.accounting_storage_type = "accounting_storage/slurmdbd";
    assert_has(fail_everywhere(submit, "dave"), "admitted\n 'furnace'");
    assert_has(fail_everywhere(submit, "bob"), "admitted\n 'climate'");
    assert_has(fail_everywhere(write_job, NULL), "gpu:a100:2;");
}
END_TEST

static bool read_facts(const void *description, struct record *result)
{
    struct tenancy_cause why;
    struct tenancy_facts *facts = tenancy_facts_from(description, &why);

    if (!facts) {
        record_add(result, "%s", why.text);
        return !is_about_memory(why.text);
    }
    record_add(result, "%zu nodes in %zu bytes", facts->nodes_by_name.count,
               facts->arena.bytes - facts->arena.left);
    tenancy_facts_free(facts);
    return true;
}

static bool describe_gres(const void *text, struct record *result)
{
    json_auto_t *items = tenancy_describe_gres(text);

    for (size_t i = 0; i < json_array_size(items); i++) {
        const char *type = json_string_value(json_object_get(json_array_get(items, i), "type"));
        record_add(result, "%s;", type ? type : "any");
    }
    return items;
}

START_TEST(facts_are_whole_or_missing)
{
    json_auto_t *description = json_loads(site()->facts_text, 0, NULL);

    assert_has(fail_everywhere(read_facts, description), "7 nodes");
    ck_assert_str_eq(fail_everywhere(describe_gres, "gpu:a100:4,shard:8"), "a100;any;");
}
END_TEST

static char scratch[] = "/tmp/tenancy-memory-XXXXXX";

static const char *in_scratch(const char *name)
{
    static char path[64];

    snprintf(path, sizeof(path), "%s/%s", scratch, name);
    return path;
}

static void write_file(const char *name, const char *text)
{
    FILE *file = fopen(in_scratch(name), "we");

    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

/* A directory that admits to a failed lookup has given no answer. */
static bool record_directory(struct tenancy_directory *directory, struct record *result)
{
    const struct tenancy_user *found = NULL;
    struct tenancy_arena arena = {0};
    bool answered = directory && !tenancy_directory_failures(directory);

    if (answered && tenancy_directory_user(directory, "bob", &found) == TENANCY_FOUND) {
        struct tenancy_user bob = *found;
        answered = tenancy_directory_add_gid(directory, 102, &arena, &bob);
        for (size_t i = 0; i < bob.group_count; i++)
            record_add(result, "%s;", bob.groups[i]);
        record_add(result, "%d", tenancy_directory_complete(directory));
    }
    tenancy_arena_free(&arena);
    tenancy_directory_free(directory);
    return answered;
}

static bool read_names(const void *path, struct record *result)
{
    FILE *in = fopen(path, "re");
    bool answered = in && record_directory(tenancy_directory_read(in), result);

    if (in)
        fclose(in);
    return answered;
}

static bool resolve_names(const void *query, struct record *result)
{
    return record_directory(tenancy_directory_resolve(query), result);
}

START_TEST(nobody_loses_a_group)
{
    static const char *const files[][2] = {
        {"names",
         "slurm-tenancy names 1\nu 1000 100 bob\ng 100 0 water\nm 0 0 bob\ng 102 0 air\n"
         "g 103 0 a-name-so-long-that-getline-must-make-its-buffer-larger-in-mid-file-"
         "which-it-does-only-for-more-than-120-bytes-in-one-line\ng 101 0 fire\nm 0 0 bob\n"},
        {"passwd", "bob:x:1000:100::/:/bin/sh\n"},
        {"group", "water:x:100:\nfire:x:101:bob\nair:x:102:\n"},
        {"nsswitch.conf", "passwd: files\ngroup: files\ninitgroups: files sss\n"},
    };
    struct tenancy_names groups = {.items = (const char *[]){"water", "fire", "air"}, .count = 3};
    struct tenancy_names users = {.items = (const char *[]){"bob"}, .count = 1};

    ck_assert_ptr_nonnull(mkdtemp(scratch));
    for (size_t i = 0; i < COUNT_OF(files); i++)
        write_file(files[i][0], files[i][1]);
    ck_assert_str_eq(fail_everywhere(read_names, in_scratch("names")), "fire;water;air;0");
    struct tenancy_directory_query query = {&users, &groups, .offline = true, .etc = scratch};
    ck_assert_str_eq(fail_everywhere(resolve_names, &query), "fire;water;air;0");

    write_file("nsswitch.conf", "passwd: files\ngroup: sss\n");
    query.offline = false;
    query.groups = &(struct tenancy_names){.items = (const char *[]){"remote"}, .count = 1};
    assert_has(fail_everywhere(resolve_names, &query), "remote;");
    for (size_t i = 0; i < COUNT_OF(files); i++)
        ck_assert_int_eq(unlink(in_scratch(files[i][0])), 0);
    ck_assert_int_eq(rmdir(scratch), 0);
}
END_TEST

UNIT_MAIN("memory_slurm", the_cluster_is_described_whole_or_not_at_all,

          a_job_keeps_its_defaults_and_all_that_is_written_into_it, facts_are_whole_or_missing,
          nobody_loses_a_group)
