/* stenant slurm-conf: what slurm.conf needs for the policy. */
#include "api/form.h"
#include "client/accounts.h"
#include "policy/load.h"
#include "sync/pool/pool.h"
#include "sync/sync.h"

static bool has_all_qos(const struct layout *layout)
{
    live_qos_list qos;

    if (!live_qos_read((struct asking){0}, &qos))
        return fail("cannot read the QOS from slurmctld: %s", failure());
    for (size_t i = 0; i <= layout->shares.count; i++) {
        const char *name =
            share_qos(i < layout->shares.count ? layout->shares.items[i] : TENANCY_BORROW);
        if (!live_qos_find(&qos, name))
            return fail_as(API_REFUSED,
                           "run 'stenant apply' first: it makes QOS %s, without which slurmctld "
                           "would not start with these partitions",
                           name);
    }
    return true;
}

/* With `all`, even if Slurm has them as they should be. NULL comes with failure(). */
static const char *partitions_for(const struct tenancy_policy *policy, bool all)
{
    struct layout layout = {.policy = policy};

    if (!tenancy_lending_on(policy, site_conf.cluster))
        return !all ? ""
               : partitions_read((struct asking){0}, &layout.partitions)
                   ? partitions_text(&layout)
                   : fail("cannot list the partitions: %s", failure());
    if (!layout_read(&layout, policy) || !layout_check(&layout, NULL) || !has_all_qos(&layout))
        return NULL;
    return all || partitions_differ(&layout) ? partitions_text(&layout) : "";
}

static enum exit_status run(const struct call *call)
{
    bool only_partitions = call_option(call, "partitions") != NULL;
    struct tenancy_policy *policy = NULL;
    enum exit_status status = load_policy(call->policy_path, true, &policy);

    if (status != EXIT_YES)
        return status;
    const char *partitions = client_start() ? partitions_for(policy, only_partitions) : NULL;
    if (!partitions)
        return failed();
    const char *lines = only_partitions ? "" : setup_lacks(policy);

    fputs(lines, stdout);
    if (only_partitions)
        puts("# Made by 'stenant slurm-conf --partitions', for the end of slurm.conf.");
    else if (*partitions)
        puts("# At the end, in place of any earlier ones. With --partitions only these are "
             "printed,\n# for a file that slurm.conf includes:");
    else if (!*lines)
        puts("# slurm.conf needs no new line.");
    fputs(partitions, stdout);
    return EXIT_YES;
}

VERB(slurm_conf_verb) = {
    .name = "slurm-conf",
    .summary = "Print the lines that slurm.conf lacks for the policy.",
    .options = {{"partitions", NULL, "only the partitions for lending, and all of them"}},
    .run = run,
};
