/* The routes from which a form is filled in. */
#include "model/nodes.h"
#include "overlay/change.h"
#include "policy/lookup.h"
#include "util/yaml_text.h"

#define EXAMPLES EXAMPLESDIR "/volume-templates.yaml"

static json_t *examples(void)
{
    struct tenancy_sources *sources = NEW_SOURCES;
    json_auto_t *file = tenancy_sources_read(sources, EXAMPLES, NEW_NOTES) == TENANCY_LOADED
                            ? yaml_text_read(sources->items)
                            : NULL;

    if (!file)
        trouble("the console offers no example templates: cannot read " EXAMPLES);

    return json_is_object(file) ? json_incref(object_in(file, "volume_templates")) : json_object();
}

json_t *node_entry(const struct tenancy_policy *policy, const char *name)
{
    const struct tenancy_node_rule *rule = tenancy_node_rule_find(policy, site_conf.cluster, name);
    const char *cluster = policy->cluster_count > 1 ? site_conf.cluster : NULL;

    if (!rule)
        return pack("{s{} ss*}", "tags", "cluster", cluster);
    json_t *entry =
        pack("{s{} ss* ss* ss*}", "tags", "owner", rule->owner ? rule->owner->account.name : NULL,
             "owner_user", rule->owner_user, "cluster", rule->cluster);
    for (size_t i = 0; i < rule->tags.count; i++) {
        const char *tag = rule->tags.items[i], *sign = strchr(tag, '=');
        const char *key = textf("%.*s", (int)strcspn(tag, "="), tag);
        put(object_in(entry, "tags"), key, render_text(sign ? sign + 1 : NULL));
    }
    if (rule->gpu_sharing.place.line)
        put(entry, "gpu_sharing", json_string(rule->gpu_sharing.value ? "true" : "false"));
    return entry;
}

static void add_for_platform(struct query *query, const struct tenancy_policy *policy, json_t *data)
{
    put(data, "volume_roots",
        policy->templates ? texts_of(policy->templates->roots.items, policy->templates->roots.count)
                          : json_array());
    put(data, "examples", examples());
    if (query_text(query, "node"))
        put(data, "node", node_entry(policy, query_text(query, "node")));
}

/* A form is named as in C: FORM_JOB_AMOUNTS is job_amounts. */
#define DESCRIBE_KEY(id, key, form, judged, title, description)                                    \
    append(keys, pack("{ss ss ss ss}", "name", key, "form", lower_case(#form) + strlen("FORM_"),   \
                      "title", title, "description", description));

static json_t *limit_keys(void)
{
    json_t *keys = json_array();

    LIMIT_KEYS(DESCRIBE_KEY)
    return keys;
}

static void add_for_tenant(struct query *query, const struct tenancy_policy *policy, json_t *data)
{
    json_t *specs = array_in(data, "specs"), *templates = array_in(data, "templates");
    /* The files may be newer than the query's policy. */
    const struct tenancy_account *account =
        tenancy_map_find(&policy->accounts, query->tenant->account.name);

    put(data, "limit_keys", limit_keys());
    put(data, "resolved",
        values_resolve(data, policy, account ? account->tenant : &(struct tenancy_tenant){0}));
    for (size_t i = 0; i < policy->spec_count; i++)
        append(specs, json_string(policy->specs[i].name));
    for (size_t i = 0; policy->templates && i < policy->templates->count; i++) {
        const struct tenancy_template *template = &policy->templates->items[i];
        if (!template_is_open_to(template, query->tenant))
            continue;
        json_t *variables = json_array();
        for (size_t j = 0; j < template->variable_count; j++)
            put(append(variables, variable_json(&template->variables[j])), "default",
                render_text(template->variables[j].fallback));
        append(templates,
               pack("{ss so so ss so}", "name", template->name, "title",
                    render_text(template->title), "description", render_text(template->description),
                    "type", tenancy_volume_types[template->type], "variables", variables));
    }
}

static json_t *describe(struct query *query, const struct overlay_file *file,
                        const struct tenancy_policy *policy)
{
    const char *tenant = query->tenant ? query->tenant->account.name : NULL;
    json_t *data = values_read(&file->before.sources, tenant);

    put(data, "digest", json_string(values_digest(data).text));
    json_t *rows = array_in(data, "changes");
    for (size_t i = 0; i < json_array_size(file->changes); i++)
        if (same_text(overlay_row_tenant(json_array_get(file->changes, i)), tenant))
            append(rows, overlay_row(file, policy, i));
    json_decref(waiting_mark(query, file, rows));
    (tenant ? add_for_tenant : add_for_platform)(query, policy, data);
    return data;
}

static json_t *show_settings(struct query *query)
{
    struct overlay_file file = OVERLAY_FILE_CLOSED;
    bool opened = overlay_file_open(&file, query->policy_path, false);
    const struct tenancy_policy *policy = file.before.policy;
    json_t *data = policy ? describe(query, &file, policy) : NULL;

    if (!policy)
        fail_as(opened ? API_CONFLICT : API_UNAVAILABLE,
                "nothing can be edited while the policy has a fault: %s",
                query->is_platform_admin ? (opened ? in_force_fault(&file.before) : failure())
                                         : "the platform's administrators must mend it");
    overlay_file_close(&file);
    return data;
}

#define SETTINGS "digest:string,values:Entries,written:Entries,changes:Change[],"
SHAPE(Resolved, "tenant:Inheritance,roles:Inheritance{},members:Inheritance{}");
SHAPE(Inheritance, "inherited:Entries,platform:Entries,in_force:Entries");
SHAPE(LimitKey, "name:string,form:string,title:string,description:string");
SHAPE(Template, "name:string,title:string?,description:string?,type:string,variables:Variable[]");

ROUTE(settings_route) = {
    .method = "GET",
    .path = "/settings",
    .summary = "Specs, volume templates, clusters, nodes and prices, as the policy spells them.",
    .callers = FOR_PLATFORM_ADMINS,
    .needs = NEEDS_BOOKS,
    .parameters = {{"node", PARAMETER_TEXT, "also all that the policy says of this node"}},
    .answer = {"Settings", SETTINGS "volume_roots:string[],examples:Entries,node?:Entries"},
    .work = show_settings,
};

ROUTE(tenant_settings_route) = {
    .method = "GET",
    .path = "/tenants/{tenant}/settings",
    .summary = "A tenant's quota, members, roles, limits and volumes, as the policy spells them.",
    .callers = FOR_TENANT_ADMINS,
    .needs = NEEDS_BOOKS,
    .parameters = {TENANT_PARAMETER},
    .answer = {"TenantSettings", SETTINGS "platform:Entries,departments:Entries[],defaults:Entries,"
                                          "prices:Entries,specs:string[],templates:Template[],"
                                          "limit_keys:LimitKey[],resolved:Resolved"},
    .work = show_settings,
};
