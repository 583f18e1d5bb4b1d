/* A tenant's `projects`. */
#include "load/keys/sections.h"
#include "model/allocation.h"

#define PROJECT(field) FIELD(struct tenancy_account, field)

#define AMOUNT_KEYS(id, name, key_ending, ...)                                                     \
    {"su" key_ending, &budget_amount_type, WHOLE_STRUCT, "The service units of a " name "."},      \
        {"gpu_hours" key_ending, &budget_amount_type, WHOLE_STRUCT,                                \
         "In their place, its GPU hours."},
#define NO_KEY(...)
static const struct tenancy_key project_keys[] = {
    {"title", &tenancy_prose_type, PROJECT(title), "Its name for people."},
    {"members", &tenancy_people_type, PROJECT(members),
     "Those of the tenant's members who may use it; all if left out."},
    {"default", &tenancy_flag_type, PROJECT(is_default), "Takes the jobs that name no project."},
    {"retired", &tenancy_flag_type, PROJECT(retired),
     "With true, it is open to nobody, and keeps its history."},
    {"quota", &quota_type, PROJECT(quota), "The most that its jobs may hold together."},
    {"fairshare", &fairshare_type, PROJECT(fairshare), "Its shares within the tenant."},
    {"slurm", &association_settings_type, PROJECT(slurm),
     "Further settings of its account, by sacctmgr's names."},
    {"allocation", &allocation_kind_type, WHOLE_STRUCT, "How it is paid for."},
    {"per_member", &per_member_type, WHOLE_STRUCT, "What each member may spend of it."},
    {"carry_over", &carry_over_type, WHOLE_STRUCT,
     "The most of a quarter's amount that can be spent in the next."},
    {"warn_at", &warn_at_type, WHOLE_STRUCT,
     "When to warn of what is used; at 75% and 90% if left out."},
    {"when_spent", &when_spent_type, WHOLE_STRUCT, "With borrow, jobs go on as borrowers."},
    ALLOCATION_KINDS(AMOUNT_KEYS,
                     NO_KEY){"starts", &allocation_starts_type, WHOLE_STRUCT,
                             "A grant's first day; the day that it is applied if left out."},
    {"lasts", &allocation_lasts_type, WHOLE_STRUCT,
     "How long this grant lasts, in place of its type's term."},
    {"cluster", &allocation_cluster_type, WHOLE_STRUCT, "The one cluster that it is on."},
    {0},
};

static TENANCY_READS(read_projects)
{
    struct tenancy_tenant *tenant = field;
    const struct tenancy_account *usual = NULL;
    const struct tenancy_yaml_pair *pairs = NULL;
    size_t count = expect_entries(reader, node, &pairs);
    bool good = true;

    tenant->projects = tenancy_arena_alloc(reader->arena, count, sizeof(*tenant->projects));
    for (size_t i = 0; tenant->projects && i < count; i++) {
        struct tenancy_account *project = &tenant->projects[tenant->project_count];

        *project = (struct tenancy_account){.tenant = tenant, .place = pairs[i].key.place};
        project->name = tenancy_expect_name(reader, &pairs[i].key, TENANCY_ACCOUNT_NAME, "project");
        reader->key = pairs[i].key.text;
        good &= tenancy_read(reader, &pairs[i].value, type->item, project);
        if (!project->name || !declare_account(reader, project))
            continue;
        tenant->project_count++;
        project->retired |= tenant->account.retired;
        project->is_default &= !project->retired;
        if (project->is_default && usual)
            good = tenancy_fault(reader, &project->place,
                                 "only one project can be the default, and '%s' is", usual->name);
        else if (project->is_default)
            usual = project;
    }
    return good && tenant->project_count == count;
}

static const struct tenancy_type project_type = {TENANCY_RECORD, .keys = project_keys,
                                                 .name = "project"};
const struct tenancy_type projects_type = {TENANCY_ENTRIES, .read = read_projects,
                                           .item = &project_type};
