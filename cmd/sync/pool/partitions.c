/* Our partitions. Each is a copy of the site's, so that all which that allows or sets holds there.
 */
#include "sync/pool/pool.h"

#include "client/jobs.h"
#include "policy/lookup.h"

enum {
    HIGHEST_TIER = 65533,
    HEAD_START_SECONDS = 5, /* for the steward, to end a victim before Slurm does */
};

/* Borrowers have the lowest tier of all lent partitions, and the shares lie above them all in the
 * order that the site has given. */
static uint32_t tier_of(const struct layout *layout, const struct partition_record *own,
                        bool borrows)
{
    uint32_t least = own->tier, most = own->tier;

    EACH (partition, &layout->lent) {
        least = (uint32_t)amount_min(least, partition->tier);
        most = (uint32_t)amount_max(most, partition->tier);
    }
    return borrows ? least : (uint32_t)amount_min(own->tier + most - least + 1, HIGHEST_TIER);
}

static uint64_t grace_of(const struct layout *layout)
{
    uint64_t notice = layout->lending ? layout->lending->notice_seconds.value : 0;

    return notice ? notice + HEAD_START_SECONDS : 0;
}

/* Its words in slurm.conf with the defaults that hold for it, but for those that we set. */
static const char *words_of(const conf_lines *lines, const char *name)
{
    static const char ours[] =
        "PartitionName,Default,Alternate,PriorityTier,PreemptMode,GraceTime,QOS";
    json_t *words = NEW_OBJECT;
    const char *text = "";

    EACH (line, lines) {
        const char *named = text_or(conf_line_value(line, "PartitionName"), "");
        if (strcasecmp(named, "DEFAULT") != 0 && !same_text(named, name))
            continue;
        EACH (word, line)
            if (!list_has_in_any_case(ours, word->key))
                put(words, lower_case(word->key), say(" %s=%s", word->key, word->value));
        if (!same_text(named, name))
            continue;
        EACH_PAIR (key, word, words)
            text = joined(text, "", json_string_value(word));
        return text;
    }
    return fail("partition %s is not in slurm.conf, from which it must be copied", name);
}

static void write_line(FILE *out, const struct layout *layout, const struct partition_record *own,
                       const char *words, const char *share)
{
    bool borrows = strcmp(share, TENANCY_BORROW) == 0;

    fprintf(out, "PartitionName=%s@%s%s PriorityTier=%u QOS=%s PreemptMode=", own->name, share,
            words, tier_of(layout, own, borrows), share_qos(share));
    if (borrows)
        fprintf(out, "REQUEUE GraceTime=%" PRIu64 "\n", grace_of(layout));
    else
        fputs("OFF\n", out);
}

/* Slurm shows only the partition that a job runs in, but ends it if any that it named has gone. */
static bool may_have_named(const struct tenancy_policy *policy, const struct job_record *job,
                           const char *name, const char *share)
{
    const struct tenancy_account *account = account_named(policy, job->account);

    if (job->phase == JOB_IS_OVER || !(job->share || job->borrows))
        return false;
    if (job->phase == JOB_WAITS)
        return list_has(job->routed, span_of(name));
    if (job->share)
        return same_text(share, job->share) || same_text(share, TENANCY_BORROW);
    return *share == '-' || !account ||
           tenancy_tenant_within(account->tenant, tenant_named(policy, share));
}

static void write_if_needed(FILE *out, const struct layout *layout, const conf_lines *lines,
                            const job_list *jobs, const char *name)
{
    const char *share = strrchr(name, '@') + 1;
    const struct job_record *needing = NULL;

    EACH (job, jobs)
        needing = !needing && may_have_named(layout->policy, job, name, share) ? job : needing;
    EACH_OF (own, layout->partitions.items, needing ? layout->partitions.count : 0) {
        const char *words = span_is((struct span){name, (size_t)(share - name) - 1}, own->name)
                                ? words_of(lines, own->name)
                                : NULL;
        if (!words)
            continue;
        fprintf(out, "# Only for job %s and its like, until they have ended:\n", needing->label);
        write_line(out, layout, own, words, share);
    }
}

static bool write_needed(FILE *out, const struct layout *layout, const conf_lines *lines,
                         const json_t *written)
{
    job_list jobs;

    if (!jobs_read((struct asking){0}, JOBS_PLAIN, &jobs))
        return fail("cannot list the jobs: %s", failure());
    EACH (partition, &layout->partitions)
        if (partition->is_ours && !json_object_get(written, partition->name))
            write_if_needed(out, layout, lines, &jobs, partition->name);
    return true;
}

const char *partitions_text(const struct layout *layout)
{
    conf_lines lines = conf_lines_read();
    json_t *written = NEW_OBJECT;
    struct writing text;
    FILE *out = writing_begin(&text);
    bool good = true;

    EACH (own, &layout->lent) {
        const char *words = words_of(&lines, own->name);
        good &= words != NULL;
        for (size_t i = 0; words && i <= layout->shares.count; i++) {
            const char *share = i < layout->shares.count ? layout->shares.items[i] : TENANCY_BORROW;
            put(written, textf("%s@%s", own->name, share), json_true());
            write_line(out, layout, own, words, share);
        }
    }
    good = good && write_needed(out, layout, &lines, written);
    const char *all = writing_end(&text);
    return good ? all : NULL;
}

static const char *differs(const struct layout *layout, const struct partition_record *own,
                           const struct partition_record *ours, const char *share)
{
    bool borrows = strcmp(share, TENANCY_BORROW) == 0;

    if (!ours)
        return textf("Slurm has no partition %s@%s", own->name, share);
    if (!same_text(ours->likeness, own->likeness))
        return textf("partition %s is no longer a copy of %s", ours->name, own->name);
    if (strcasecmp(text_or(ours->qos, ""), share_qos(share)) != 0 ||
        ours->tier != tier_of(layout, own, borrows) || ours->can_be_preempted != borrows ||
        (borrows && ours->grace_seconds != grace_of(layout)))
        return textf("partition %s has another QOS, PriorityTier, PreemptMode or GraceTime than it "
                     "needs",
                     ours->name);
    return NULL;
}

const char *partitions_differ(const struct layout *layout)
{
    struct tenancy_map by_name = {0};
    const char *what = NULL;

    EACH (partition, &layout->partitions)
        map_set(&by_name, partition->name, partition);
    EACH (own, &layout->lent)
        for (size_t i = 0; !what && i <= layout->shares.count; i++) {
            const char *share = i < layout->shares.count ? layout->shares.items[i] : TENANCY_BORROW;
            what = differs(layout, own,
                           tenancy_map_find(&by_name, textf("%s@%s", own->name, share)), share);
        }
    return what;
}
