/* Bob's --volume options, one to a line. Each mount stays within its template in site/. */
#include "../fuzz.h"

#include "admit/admit.h"
#include "plan/plan.h"

#include <fnmatch.h>

#define MATCHES(pattern, text) (fnmatch(pattern, text, 0) == 0)

static uint32_t names_after(const char *path, size_t start)
{
    uint32_t count = 0;

    for (path += start; *path; path++)
        count += *path == '/';
    return count;
}

static void check_target(const struct tenancy_path *target, const char *usual, bool under_data)
{
    const char *text = target->text;
    bool in_data = under_data && MATCHES("/data/?*", text);

    if (strcmp(text, usual) == 0)
        return;
    MUST(in_data || MATCHES("/mnt/?*", text));
    MUST(!MATCHES("*[!A-Za-z0-9._/-]*", text));
    /* Root must look up none of the names that the user chose. */
    MUST(target->user_names == names_after(text, strlen(in_data ? "/data" : "/mnt")));
}

static void check_mount(const struct tenancy_mount *mount)
{
    const char *source = mount->source_count ? mount->sources[0].text : "";

    if (mount->type == TENANCY_SCRATCH) {
        MUST_EQUAL(source, "/local/scratch");
        if (strcmp(mount->target.text, "/tmp") != 0)
            check_target(&mount->target, "/mnt/tmp", false);
        MUST_EQUAL(mount->env[0] + strlen("TMPDIR="), mount->target.text);
    } else if (mount->type == TENANCY_BIND) {
        MUST(MATCHES("/local/cache/water/?*", source) && names_after(source, 0) == 4);
        MUST(mount->sources[0].user_names == !MATCHES("*/common", source));
        MUST(mount->option_count == 1 && mount->mode == 02770);
        MUST_EQUAL(mount->owner, "bob");
        check_target(&mount->target, "/mnt/cache", true);
    } else if (mount->type == TENANCY_TMPFS) {
        MUST_EQUAL(mount->target.text, "/dev/shm");
        MUST(mount->size_mib > 0 && mount->size_mib <= 8192);
    } else {
        MUST(mount->type == TENANCY_NFS && mount->read_only); /* config is for admins */
        MUST_EQUAL(source, "nfs.example.org:/export/datasets");
        check_target(&mount->target, "", false);
    }
}

void fuzz_one(char *text, size_t size, struct tenancy_arena *arena)
{
    struct tenancy_user bob = {.name = "bob", .uid = 1000, .gid = 1000};
    struct tenancy_request request;
    struct tenancy_verdict verdict;

    (void)size;
    (void)arena;
    tenancy_request_init(&request, &bob, TENANCY_BATCH);
    request.volumes = text;
    tenancy_verdict_init(&verdict, true);
    tenancy_admit(site()->policy, site()->facts, &request, NULL, &verdict);
    check_job(&(struct job){.submission = {.verdicts = &verdict, .judged = 1}});
    MUST(!verdict.admitted || verdict.plan); /* tmp is always there */
    for (size_t i = 0; verdict.admitted && i < verdict.plan->mount_count; i++)
        check_mount(&verdict.plan->mounts[i]);
    tenancy_verdict_clear(&verdict);
}
