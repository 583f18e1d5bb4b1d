#include "judge/setting.h"

#include "client/state.h"
#include "model/allocation.h"
#include "model/balances.h"
#include "options/submission.h"
#include "util/file.h"
#include "util/render.h"

#include <errno.h>
#include <string.h>

enum {
    MOST_BALANCES_BYTES = 64 * 1024 * 1024,
};

void setting_note(struct setting *setting, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    json_array_append_new(setting->notes, render_text(tenancy_arena_vprintf(&setting->query->arena,
                                                                            format, arguments)));
    va_end(arguments);
}

const char *text_in(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

void print_remarks(const json_t *data)
{
    const json_t *notes = json_object_get(data, "notes");

    for (size_t i = 0; i < json_array_size(notes); i++)
        render_line("Note: %s", json_string_value(json_array_get(notes, i)));
}

enum exit_status read_facts_option(const struct call *call, json_t **description)
{
    const char *path = call_option(call, "facts");
    json_error_t error;
    struct tenancy_cause why;

    if (!path)
        return EXIT_YES;
    *description = json_load_file(path, 0, &error);
    if (!*description)
        return trouble("cannot read the facts in %s: %s", tenancy_say_whole(path).text,
                       tenancy_say_whole(error.text).text);
    struct tenancy_facts *facts = tenancy_facts_from(*description, &why);
    if (!facts) {
        json_decref(*description);
        *description = NULL;
        return trouble("%s: %s", tenancy_say_whole(path).text, why.text);
    }
    tenancy_facts_free(facts);
    return EXIT_YES;
}

static bool has_metered_account(const struct tenancy_policy *policy)
{
    for (size_t i = 0; i < policy->tenant_count; i++)
        for (size_t j = 0; j < policy->tenants[i].project_count; j++)
            if (tenancy_account_metered(&policy->tenants[i].projects[j]))
                return true;
    return false;
}

void setting_add_balances(struct setting *setting)
{
    struct tenancy_arena *arena = &setting->query->arena;
    struct tenancy_cause why;
    size_t size = 0;

    if (!setting->facts || !has_metered_account(setting->policy) || !tenancy_client_start(&why))
        return;
    struct state_path path = state_path(TENANCY_BALANCES_FILE);
    const char *text = read_text_file(path.text, MOST_BALANCES_BYTES, arena, &size);
    if (!text) {
        setting_note(setting, "balances are not known: cannot read %s: %s.", path.text,
                     strerror(errno));
        return;
    }
    setting->balances = tenancy_balances_parse(text, size, &why);
    if (!setting->balances)
        setting_note(setting, "balances are not known: %s.", why.text);
    setting->facts->balances = setting->balances;
}

void setting_add_cluster(struct setting *setting)
{
    struct tenancy_cause why;

    setting->facts = tenancy_client_facts(&why);
    if (!setting->facts) {
        setting_note(setting,
                     "the cluster cannot be reached (%s), so its nodes, partitions and accounting "
                     "are not known.",
                     why.text);
        return;
    }
    if (tenancy_standing_open(&setting->standing, &setting->user, &why))
        setting->user.accounting = &setting->standing.accounting;
    else
        setting_note(setting, "Slurm's accounting is not known for this user (%s).", why.text);
}

static bool find_user(struct setting *setting)
{
    struct query *query = setting->query;
    const char *name = query_text(query, "user");

    if (query_subject(query, name, &setting->user)) {
        if (!setting->user.name)
            query_fail(query, API_BAD_REQUEST, "your uid has no name; give one with --user");
        return setting->user.name;
    }
    /* A policy is often written on a host that lacks its users. */
    if (query->status != API_NOT_FOUND || query->served || !name || !*name)
        return false;
    query->status = 0;
    setting->user_is_unknown = true;
    setting->user =
        (struct tenancy_user){.name = name, .uid = TENANCY_NOBODY, .gid = TENANCY_NOBODY};
    setting_note(setting, "there is no user %s on this host; they count as in no group.",
                 tenancy_say_text(name).text);
    return true;
}

json_t *setting_run(struct query *query, json_t *(*work)(struct setting *setting))
{
    struct setting setting = {.query = query, .policy = query->policy, .notes = json_array()};
    json_t *data = find_user(&setting) ? work(&setting) : NULL;

    if (data) {
        json_object_set_new(data, "user", render_text(setting.user.name));
        json_object_set(data, "notes", setting.notes);
    }
    json_decref(setting.notes);
    tenancy_balances_free(setting.balances);
    tenancy_standing_close(&setting.standing);
    tenancy_facts_free(setting.facts);
    return data;
}
