#include "judge/setting.h"

#include "client/conf.h"
#include "policy/lookup.h"
#include "slurm/cluster.h"

static const struct asking asking = {.seconds = FACTS_SECONDS, .max_age = 2};

enum exit_status read_facts_option(const struct call *call, json_t **description)
{
    const char *path = call_option(call, "facts");
    json_error_t error;

    if (path && !(*description = scratch_json(json_load_file(path, 0, &error))))
        return trouble("cannot read the facts in %s: %s", tenancy_say_whole(path).text,
                       tenancy_say_whole(error.text).text);
    return !path || facts_from(*description)
               ? EXIT_YES
               : trouble("%s: %s", tenancy_say_whole(path).text, failure());
}

void setting_add_balances(struct setting *setting)
{
    if (!setting->facts || !any_metered(setting->policy, NULL) || !client_start())
        return;
    setting->facts->balances = setting->balances = balances_load();
    if (!setting->balances)
        add_note("balances are not known: %s.", failure());
}

void setting_add_cluster(struct setting *setting)
{
    setting->facts = facts_read(FACTS_SECONDS);
    if (!setting->facts)
        add_note("the cluster cannot be reached (%s), so its nodes, partitions and accounting are "
                 "not known.",
                 failure());
    else if (standing_read(&setting->standing, &setting->user))
        setting->user.accounting = &setting->standing.accounting;
    else
        add_note("Slurm's accounting is not known for this user (%s).", failure());
}

const job_list *setting_jobs(struct setting *setting)
{
    if (strstr(site_conf.hidden, "jobs") && !is_mighty(getuid()))
        return fail("Slurm keeps other users' jobs private");
    return setting->jobs.items || jobs_read(asking, JOBS_NAMED, &setting->jobs) ? &setting->jobs
                                                                                : NULL;
}

static void add_shares(struct setting *setting)
{
    const job_list *jobs = setting_jobs(setting);

    if (!jobs)
        add_note("how the guarantee is used is not known: %s.", failure());
    else if ((setting->shares = shares_sum(setting->policy, setting->facts, jobs)))
        shares_note_shortfall(setting->shares, asking);
}

json_t *setting_share(struct setting *setting, const struct tenancy_tenant *tenant)
{
    json_t *rows = json_array();

    if (!setting->shares_tried && setting->facts &&
        !json_object_get(setting->query->parameters, "facts") &&
        tenancy_lending_on(setting->policy, setting->facts->cluster) && client_start())
        add_shares(setting);
    setting->shares_tried = true;
    if (setting->shares)
        share_describe(rows, setting->shares, tenancy_share_holder(tenant));
    return rows;
}

static bool find_user(struct setting *setting)
{
    struct query *query = setting->query;
    const char *name = query_text(query, "user");

    if (query_subject(query, name, &setting->user))
        return setting->user.name ||
               fail_as(API_BAD_REQUEST, "your uid has no name; give one with --user");
    /* A policy is often written on a host that lacks its users. */
    if (failure_status() != API_NOT_FOUND || query->served || !name || !*name)
        return false;

    setting->user_is_unknown = true;
    setting->user =
        (struct tenancy_user){.name = name, .uid = TENANCY_NOBODY, .gid = TENANCY_NOBODY};
    add_note("there is no user %s on this host; they count as in no group.",
             tenancy_say_text(name).text);
    return true;
}

json_t *setting_run(struct query *query, json_t *(*work)(struct setting *setting))
{
    struct setting setting = {.query = query, .policy = query->policy};
    json_t *data = find_user(&setting) ? work(&setting) : NULL;

    if (data) {
        put(data, "user", render_text(setting.user.name));
        put(data, "notes", notes_take());
    }

    return data;
}
