#include "site.h"

#include "admit/admit.h"
#include "plan/plan.h"
#include "slurm/cluster.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void give_up(const char *what, const char *why)
{
    fprintf(stderr, "cannot load %s: %s\n", what, why);
    abort();
}

static const char *path_of(struct tenancy_arena *arena, const char *name)
{
    const char *top = getenv("srcdir");

    return tenancy_arena_printf(arena, "%s/tests/fuzz/site/%s", top ? top : ".", name);
}

static char *read_whole(struct tenancy_arena *arena, const char *name)
{
    FILE *file = fopen(path_of(arena, name), "re");
    char text[16384];
    size_t size = file ? fread(text, 1, sizeof(text), file) : 0;

    if (!file || !feof(file))
        give_up(name, "it is missing, or too long");
    fclose(file);
    return tenancy_arena_copy(arena, text, size);
}

const struct site *site(void)
{
    static struct site it;
    struct tenancy_notes notes = {0};
    struct tenancy_cause why;

    if (it.policy)
        return &it;
    it.path = path_of(&it.arena, "tenancy.yaml");
    if (tenancy_sources_read(&it.sources, it.path, &notes) != TENANCY_LOADED ||
        !(it.policy = tenancy_policy_parse(&it.sources, &notes)))
        give_up("the policy", notes.items[0].line);
    tenancy_notes_clear(&notes);

    it.facts_text = read_whole(&it.arena, "facts.json");
    it.balances_text = read_whole(&it.arena, "balances.json");
    json_auto_t *description = json_loads(it.facts_text, 0, NULL);
    if (!(it.facts = tenancy_facts_from(description, &why)))
        give_up("facts.json", why.text);
    it.facts->balances = tenancy_balances_parse(it.balances_text, strlen(it.balances_text), &why);
    if (!it.facts->balances)
        give_up("balances.json", why.text);

    for (char *rest = read_whole(&it.arena, "jobs"); rest && *rest;) {
        if (it.job_count == COUNT_OF(it.jobs))
            give_up("jobs", "there are too many");
        it.jobs[it.job_count++] = strsep(&rest, "\n");
    }
    return &it;
}

void record_clear(struct record *record)
{
    record->length = 0;
    record->text[0] = '\0';
}

void record_add(struct record *record, const char *format, ...)
{
    size_t room = sizeof(record->text) - record->length;
    va_list arguments;

    va_start(arguments, format);
    int length = vsnprintf(record->text + record->length, room, format, arguments);
    va_end(arguments);
    record->length += amount_min((uint64_t)length, room - 1);
}

void record_notes(struct record *record, const struct tenancy_notes *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        record_add(record, "%s\n", notes->items[i].line);
}

static void record_texts(struct record *record, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        record_add(record, texts[i] ? " '%s'" : " -", texts[i]);
}

void record_plan(struct record *record, const struct tenancy_plan *plan)
{
    record_add(record, "plan %" PRIu32 " %s %s\n", plan->uid, plan->account, plan->cluster);
    for (size_t i = 0; i < plan->mount_count; i++) {
        const struct tenancy_mount *mount = &plan->mounts[i];

        record_add(record, "%s %d '%s' %" PRIu32 " %" PRIu64 " %d", mount->name, mount->type,
                   mount->target.text, mount->target.user_names, mount->size_mib, mount->read_only);
        for (size_t j = 0; j < mount->source_count; j++)
            record_add(record, " from '%s' %" PRIu32, mount->sources[j].text,
                       mount->sources[j].user_names);
        record_texts(record, mount->options, mount->option_count);
        record_add(record, " env");
        record_texts(record, mount->env, mount->env_count);
        if (mount->create) {
            record_add(record, " create %" PRIo32, mount->mode);
            record_texts(record, (const char *[]){mount->owner, mount->group}, 2);
        }
        record_add(record, "\n");
    }
}

static void record_verdict(struct record *record, const struct tenancy_verdict *verdict)
{
    const struct tenancy_request *job = &verdict->job;

    for (const struct tenancy_message *said = verdict->messages; said; said = said->next)
        record_add(record, "%d %s %" PRIu32 ": %s\n", said->tone, said->rule, said->place.line,
                   said->text);
    if (!verdict->admitted)
        return;
    /* A request's texts stand next to each other, and so do its numbers. */
    for (size_t at = offsetof(struct tenancy_request, account);
         at < offsetof(struct tenancy_request, gres); at += sizeof(uint64_t)) {
        const void *field = (const char *)job + at;
        if (at <= offsetof(struct tenancy_request, array))
            record_texts(record, field, 1);
        else
            record_add(record, " %" PRId64, *(const int64_t *)field);
    }
    record_texts(record, job->gres, TENANCY_SCOPES);
    record_texts(record, &verdict->route.partitions, 1);
    record_texts(record, &verdict->route.licenses, 1);
    record_add(record, " %d %d %" PRIu64 "\n", job->sharing, job->kind, verdict->site_factor);
    if (verdict->plan)
        record_plan(record, verdict->plan);
}

void record_job(struct record *record, const struct job *job)
{
    record_add(record, "%s\n",
               job->trouble    ? job->trouble
               : job->admitted ? "admitted"
                               : "refused");
    for (size_t i = 0; i < job->submission.judged; i++)
        record_verdict(record, &job->submission.verdicts[i]);
    record_verdict(record, &job->update);
}

static void judge_update(struct job *job, const struct tenancy_policy *policy,
                         const struct tenancy_facts *facts, const char *const *words)
{
    const struct tenancy_verdict *before = job->submission.verdicts;

    job->admitted = false;
    job->trouble = tenancy_submission_read(
        &job->change, &(struct tenancy_command){.words = words, .user = &job->user});
    if (job->trouble)
        return;
    /* sbatch works these two out for every job; scontrol does not. */
    job->change.requests->min_cpus = TENANCY_UNSET;
    job->change.requests->name = NULL;
    tenancy_admit_update(policy, facts,
                         &(struct tenancy_update){&before->job, job->change.requests,
                                                  .has_volumes = before->plan != NULL},
                         &job->update);
    job->admitted = job->update.admitted;
}

static void judge_words(struct job *job, const struct tenancy_policy *policy,
                        const struct tenancy_facts *facts, const char **words, const char *script)
{
    static const char *const water[] = {"water"};
    static const char *const environment[] = {"SBATCH_WCKEY=key", "HOME=/home", NULL};
    uint32_t id = strcmp(words[0], "root") == 0 ? 0 : 1000;
    const char **update = words + 1;

    job->user =
        (struct tenancy_user){words[0], id, id, water, strcmp(words[0], "walter") == 0, NULL};
    while (*update && strcmp(*update, "=>") != 0)
        update++;
    if (*update)
        *update++ = NULL;
    job->trouble = tenancy_submission_read(
        &job->submission,
        &(struct tenancy_command){words + 1, script, environment, "/home", "login", &job->user, 0});
    if (job->trouble)
        return;
    job->admitted = tenancy_submission_judge(&job->submission, policy, facts, job->update.trace) &&
                    job->submission.admitted;
    if (job->admitted && *update)
        judge_update(job, policy, facts, update);
}

void job_judge(struct job *job, const struct tenancy_policy *policy,
               const struct tenancy_facts *facts, const char *line, const char *script, bool trace)
{
    *job = (struct job){.trouble = "no command"};
    tenancy_verdict_init(&job->update, trace);

    const char **words = tenancy_command_split(line, &job->submission.arena);
    if (words && words[0])
        judge_words(job, policy, facts, words, script);
    job->lacked_memory =
        job->submission.arena.failed || job->change.arena.failed || job->update.arena.failed;
    for (size_t i = 0; i < job->submission.judged; i++)
        job->lacked_memory |= job->submission.verdicts[i].arena.failed;
}

void job_clear(struct job *job)
{
    tenancy_verdict_clear(&job->update);
    tenancy_submission_clear(&job->change);
    tenancy_submission_clear(&job->submission);
}
