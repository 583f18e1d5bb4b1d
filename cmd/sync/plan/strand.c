#include "sync/plan/strand.h"

#include "client/controller.h"
#include "client/settings.h"

static const char *id_key(struct plan *plan, const char *cluster, json_int_t id)
{
    return must(tenancy_arena_printf(&plan->arena, "%s/%lld", cluster, id));
}

json_t *plan_visit_jobs(struct plan *plan, bool (*of_interest)(const struct step *step),
                        void (*visit)(struct step *step, const json_t *job))
{
    struct tree *tree = plan->session->tree;
    json_auto_t *clusters = json_object();
    json_t *silent = json_object();
    struct tenancy_map by_id = {0};

    for (const struct step *step = plan->steps; step; step = step->next)
        if (of_interest(step))
            put(clusters, step->cluster, json_true());
    for (size_t i = 0; json_object_size(clusters) && i < tree->count; i++) {
        struct association *entry = &tree->associations[i];
        *(void **)must(tenancy_map_insert(&by_id, &plan->arena,
                                          id_key(plan, entry->cluster, entry->id))) = entry;
    }
    EACH_PAIR (cluster, mark, clusters) {
        json_auto_t *jobs = controller_jobs(plan->session, cluster);
        if (!jobs) {
            add_note("%s", failure());
            put(silent, cluster, json_true());
        }
        EACH_ITEM (job, jobs) {
            const struct association *at =
                tenancy_map_find(&by_id, id_key(plan, cluster, number_at(job, "association")));
            for (; at; at = at->parent) {
                struct step *step = tenancy_map_find(&plan->by_key, at->key);
                if (step && of_interest(step))
                    visit(step, job);
            }
        }
    }
    return silent;
}

void step_add_job(struct step *step, const json_t *job)
{
    if (!step->jobs)
        step->jobs = json_array();
    append(step->jobs, json_integer(number_at(job, "id")));
}

/* How much of what a setting limits the job needs; 0 if the setting is no limit on starting. */
static json_int_t need_of(const json_t *job, const char *name)
{
    if (strcmp(name, "GrpJobs") == 0 || strcmp(name, "MaxJobs") == 0)
        return 1;
    if (strncmp(name, "GrpTRES:", strlen("GrpTRES:")) != 0)
        return 0;
    return number_at(json_object_get(job, "asks"), setting_tres(name));
}

static bool sets_limit(const struct step *step)
{
    EACH_PAIR (name, value, step->set) {
        if (step->action == ACTION_CHANGE && !step->leaving && json_is_string(value) &&
            (need_of(NULL, name) || setting_tres(name)))
            return true;
    }
    return false;
}

static void add_if_over(struct step *step, const json_t *job)
{
    bool over = false;

    EACH_PAIR (name, value, step->set) {
        over |= json_is_string(value) &&
                need_of(job, name) > strtoll(json_string_value(value), NULL, 10);
    }
    if (over && flag_at(job, "pending"))
        step_add_job(step, job);
}

void plan_strandings(struct plan *plan)
{
    json_decref(plan_visit_jobs(plan, sets_limit, add_if_over));
}
