/* stenant specs: the ready-made job sizes that a user may ask for. */
#include "admit/admit.h"
#include "api/form.h"
#include "judge/setting.h"
#include "policy/lookup.h"

/* Other refusals, such as a site rule's, are about the rest of a job. */
static bool bars_spec(const struct tenancy_message *message)
{
    return message->tone == TENANCY_REFUSAL &&
           list_has("specs,per_job,per_user,quota,kinds,members,outsiders,suspended",
                    span_of(message->rule));
}

/* The kinds of job that could have the spec. `account` is NULL for an outsider. */
static uint64_t usable_kinds(const struct setting *setting, const struct tenancy_spec *spec,
                             const char *account)
{
    uint64_t kinds = 0;

    for (enum tenancy_kind kind = TENANCY_BATCH; kind <= TENANCY_INTERACTIVE; kind++) {
        struct tenancy_request request;
        struct tenancy_verdict verdict;
        bool barred = false;

        tenancy_request_init(&request, &setting->user, kind);
        request.spec = spec->name;
        request.account = account;
        tenancy_verdict_init(&verdict, false);
        tenancy_admit(setting->policy, NULL, &request, NULL, &verdict);
        for (const struct tenancy_message *said = verdict.messages; said; said = said->next)
            barred = barred || bars_spec(said);
        tenancy_verdict_clear(&verdict);
        kinds |= barred ? 0 : kind;
    }
    return kinds;
}

static json_t *describe(const struct setting *setting, const struct tenancy_spec *spec)
{
    const struct tenancy_policy *policy = setting->policy;
    const struct tenancy_member *member = tenancy_member_next(policy, &setting->user, NULL);
    uint64_t kinds = member ? 0 : usable_kinds(setting, spec, NULL);
    uint64_t amounts[] = {
        [TENANCY_CPUS] = TENANCY_UNSET, [TENANCY_MEMORY_MIB] = TENANCY_UNSET, [TENANCY_NODES] = 1};
    json_t *tenants = json_array();
    json_t *gres = json_object();

    EACH_TENANT (tenant, policy) {
        uint64_t here =
            role_in(setting, tenant) ? usable_kinds(setting, spec, tenant->account.name) : 0;
        if (here)
            append(tenants, json_string(tenant->account.name));
        kinds |= here;
    }
    EACH (amount, &spec->resources) {
        if (amount->resource.kind < COUNT_OF(amounts))
            amounts[amount->resource.kind] = amount->value;
        else
            put(gres, tenancy_say_resource(&amount->resource).text, render_amount(amount->value));
    }
    uint64_t own_kinds =
        spec->kinds.place.line ? spec->kinds.value : TENANCY_BATCH | TENANCY_INTERACTIVE;
    /* clang-format off */
    return pack("{ss so so so so so so so sb sb}",
        "name", spec->name,
        "description", render_text(spec->description),
        "nodes", render_amount(amounts[TENANCY_NODES]),
        "cpus", render_amount(amounts[TENANCY_CPUS]),
        "memory_mib", render_amount(amounts[TENANCY_MEMORY_MIB]),
        "gres", gres,
        "kinds", list_kinds(kinds ? kinds : own_kinds),
        "tenants", tenants,
        "enabled", spec->enabled,
        "usable", spec->enabled && kinds);
    /* clang-format on */
}

static bool has_guests(const struct tenancy_policy *policy)
{
    EACH_TENANT (tenant, policy)
        if (tenant->guest)
            return true;
    return false;
}

static json_t *list_specs(struct setting *setting)
{
    const struct tenancy_policy *policy = setting->policy;
    json_t *specs = json_array();

    /* Only Slurm knows who is a guest. */
    if (has_guests(policy))
        setting_add_cluster(setting);
    for (size_t i = 0; i < policy->spec_count; i++) {
        json_t *spec = describe(setting, &policy->specs[i]);
        if (query_flag(setting->query, "all") || flag_at(spec, "usable"))
            json_array_append(specs, spec);
        json_decref(spec);
    }
    if (json_array_size(specs) < policy->spec_count)
        add_note(
            "%s cannot use %s; --all shows every one.", setting->user.name,
            tenancy_say_count(policy->spec_count - json_array_size(specs), "further spec").text);
    return pack("{so}", "specs", specs);
}

static json_t *work(struct query *query)
{
    return setting_run(query, list_specs);
}

SHAPE(Spec, "name:string,description:string?,nodes:integer,cpus:integer?,memory_mib:integer?,gres:"
            "Resources,kinds:string[],tenants:string[],enabled:boolean,usable:boolean");

ROUTE(specs_route) = {
    .method = "GET",
    .path = "/specs",
    .summary = "The specs that a user may ask for.",
    .callers = FOR_USERS,
    .needs = NEEDS_POLICY,
    .parameters = {USER_PARAMETER,
                   {"all", PARAMETER_FLAG, "also those that they may not use", false}},
    .answer = {"Specs", NOTED "user:string,specs:Spec[]"},
    .work = work,
};

static void print(const struct call *call, json_t *data)
{
    const struct column columns[] = {
        {"SPEC", "name", COLUMN_TEXT},
        {"NODES", "nodes", COLUMN_NUMBER},
        {"CPUS", "cpus", COLUMN_NUMBER},
        {"MEMORY", "memory_mib", COLUMN_MIB},
        {"GRES", "gres", COLUMN_TEXT},
        {"KINDS", "kinds", COLUMN_TEXT},
        {"TENANTS", "tenants", COLUMN_TEXT},
        {call_option(call, "all") ? "USABLE" : NULL, "usable", COLUMN_TEXT},
        {"DESCRIPTION", "description", COLUMN_TEXT},
        {0},
    };

    render_table(columns, json_object_get(data, "specs"));
    print_remarks(data);
}

VERB(specs_verb) = {
    .name = "specs",
    .summary = "Lists the job sizes that you may ask for with --spec.",
    .prints_data = true,
    .forms = {{NULL, &specs_route, print}},
};
