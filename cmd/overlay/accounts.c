/* Tenants and projects that a batch makes or retires. */
#include "overlay/edit.h"

#include "books/events.h"
#include "model/nodes.h"
#include "policy/lookup.h"

#include <sys/stat.h>

static const char *noun_of(const struct edit *edit)
{
    return edit->length > 3 ? "project" : "tenant";
}

/* Would a template give it a directory that is there already? Only this host can be asked. */
static bool has_storage(const struct edit *edit, const struct tenancy_pattern *source)
{
    const struct tenancy_piece *first = source->pieces;
    struct stat about;

    if (source->count < 2 || (first->slot != TENANCY_BUILTIN_PROJECT &&
                              (first->slot != TENANCY_BUILTIN_TENANT || edit->length > 2)))
        return false;
    const char *rest = span_text((struct span){first[1].text, first[1].length});
    return lstat(textf("%.*s%s%.*s", (int)first->length, first->text, edit_account_name(edit),
                       (int)strcspn(rest, "/"), rest),
                 &about) == 0;
}

/* A name brings along the usage, the events and the storage that it has had. */
static bool check_no_past(const struct edit *edit)
{
    struct session *session = &edit->batch->session;
    const struct tenancy_templates *templates = edit->batch->before->templates;
    const char *name = edit_account_name(edit);

    if (site_conf.has_slurmdbd && !session->tree && !session_read(session))
        return fail("whether the name is free is not known: %s", failure());
    json_int_t known =
        store_number(session->store,
                     "SELECT EXISTS (SELECT 1 FROM account_tenant WHERE ?1 IN (account, tenant))"
                     " OR EXISTS (SELECT 1 FROM event WHERE ?1 IN (tenant, account) AND event NOT "
                     "LIKE 'request.%')",
                     pack("[s]", name));
    bool is_taken = known > 0 || (session->tree && json_object_get(session->tree->accounts, name));
    EACH_OF (template, templates ? templates->items : NULL, templates->count)
        EACH (source, &template->sources)
            is_taken |= has_storage(edit, source);
    return is_taken ? fail_as(API_CONFLICT, "the name %s is taken; choose another",
                              tenancy_say_text(name).text) != NULL
                    : known == 0;
}

/* One that the overlay made is on its way to Slurm. */
static bool check_above(const struct edit *edit, const struct tenancy_tenant *above)
{
    struct session *session = &edit->batch->session;

    if (above && above->account.retired)
        return fail_as(API_REFUSED, "tenant %s is retired", above->account.name);
    if (!above || !site_conf.has_slurmdbd || tenancy_overlay_wrote(&above->account.place) ||
        !tenancy_account_on_cluster(edit->batch->before, &above->account, session->cluster))
        return true;
    return session_read_books(session) &&
           (record_find(&session->applied,
                        association_key(session->cluster, above->account.name, NULL, NULL))
                .kind ||
            fail_as(API_REFUSED,
                    "tenant %s is not applied yet; root must run 'stenant apply' first",
                    above->account.name));
}

bool account_check_new(const struct edit *edit)
{
    const struct batch *batch = edit->batch;
    const struct query *query = batch->query;
    const char *name = edit_account_name(edit), *parent = text_at(edit->value, "parent");
    const struct tenancy_account *other = account_named(batch->before, name);
    const struct tenancy_tenant *tenant = edit_tenant(edit, batch->before);

    if (other &&
        query_sight(query, tenant_named(query->policy, other->tenant->account.name)) == SEES_ALL)
        return fail_as(API_CONFLICT, "there is already a %s%s called %s",
                       other->retired ? "retired " : "",
                       other == &other->tenant->account ? "tenant" : "project", name);
    if (other)
        return fail_as(API_CONFLICT, "the name %s is taken; choose another", name);
    if (parent && !edit_department(edit))
        return fail_as(API_NOT_FOUND, "there is no tenant %s to be its department",
                       tenancy_say_text(parent).text);
    /* Hooks put its members into that group, which may be one that gives root. */
    if (json_object_get(edit->value, "group") &&
        (query_by_login(query) || !is_mighty(query->user.uid)))
        return fail_as(API_FORBIDDEN,
                       "only root, on the command line, may give a tenant its Unix group");
    return check_above(edit, tenant ? tenant : edit_department(edit)) &&
           (batch->authority == TENANCY_BY_PLATFORM || check_no_past(edit));
}

static bool check_retiring(const struct tenancy_policy *policy, const struct tenancy_tenant *tenant)
{
    const char *name = tenant->account.name;

    EACH_WITHIN (below, policy, tenant)
        if (!below->account.retired)
            return fail_as(API_REFUSED, "tenant %s is below %s; retire that first",
                           below->account.name, name);
    for (const struct tenancy_node_rule *rule = policy->nodes ? policy->nodes->first : NULL; rule;
         rule = rule->next)
        if (rule->owner == tenant)
            return fail_as(API_REFUSED, "tenant %s owns node %s, which must be handed over first",
                           name, rule->name);
    EACH_OF (cluster, policy->clusters, policy->cluster_count)
        if (same_text(cluster->owner, name))
            return fail_as(API_REFUSED,
                           "tenant %s owns cluster %s, which must be handed over first", name,
                           cluster->name);
    return true;
}

static bool check_kept(const struct batch *batch, const struct tenancy_account *was)
{
    return was->retired || account_named(batch->after, was->name) ||
           fail_as(API_REFUSED,
                   "only the overlay has %s, which this would delete; retire it, or write it "
                   "into the policy first: see 'stenant overlay --yaml'",
                   was->name);
}

static bool check_place(const struct edit *edit)
{
    const struct batch *batch = edit->batch;
    const struct tenancy_tenant *was = edit_tenant(edit, batch->before),
                                *is = edit_tenant(edit, batch->after);
    const struct tenancy_account *account = account_named(batch->before, edit_account_name(edit));

    if (!is || !was)
        return true;
    if (edit->value && edit_has(edit, edit->length - 1, "retired") && account && account->retired &&
        account_named(batch->after, account->name)->retired)
        return fail_as(API_CONFLICT, "%s is retired already", account->name);
    if (is->account.retired)
        return was->account.retired
                   ? !edit->value || edit_has(edit, 2, "title") ||
                         fail_as(API_REFUSED, "tenant %s is retired", is->account.name)
                   : check_retiring(batch->after, is);
    if (edit->value && edit_has(edit, 2, "parent") && !is->department)
        return fail_as(API_NOT_FOUND, "there is no tenant %s to be its department", is->parent);
    return !(was->account.retired || edit_has(edit, 2, "parent")) ||
           check_above(edit, tenant_named(batch->before, department_name(is)));
}

bool accounts_check(struct batch *batch)
{
    if (!batch->before)
        return true;
    EACH_TENANT (tenant, batch->before) {
        if (!check_kept(batch, &tenant->account))
            return false;
        EACH_PROJECT (project, tenant)
            if (!check_kept(batch, project))
                return false;
    }
    EACH_EDIT (edit, batch)
        if (!check_place(edit))
            return false;
    return true;
}

/* Hooks learn of each who leaves or comes back with the tenant. */
static void tell_members(const struct batch *batch, const struct tenancy_tenant *tenant,
                         json_t *events)
{
    EACH_OF (member, tenant->members, tenant->member_count)
        append(events, member_event(batch, tenant->account.name,
                                    textf("%s%s", member->is_group ? "@" : "", member->name),
                                    json_object()));
}

bool account_tell(const struct edit *edit, json_t *details, json_t *events)
{
    const struct batch *batch = edit->batch;
    const char *name = edit_account_name(edit), *noun = noun_of(edit);
    const struct tenancy_account *was = account_named(batch->before, name),
                                 *is = account_named(batch->after, name);
    bool is_new = edit_is_kind(edit, TENANCY_CHANGE_ACCOUNT);

    if (!is || !(is_new || (was && was->retired != is->retired &&
                            edit_has(edit, edit->length - 1, "retired"))))
        return false;
    const struct tenancy_account *above = tenancy_account_above(is);
    const char *verb = is_new ? "create" : is->retired ? "retire" : "restore";
    append(events,
           event_new(
               textf("%s.%s", noun, verb),
               (struct event_subject){batch->session.cluster, edit_tenant_name(edit), name, NULL},
               say("%s %s %s%s", verb, noun, name, above ? textf(" in %s", above->name) : ""),
               details));
    if (!is_new && is == &is->tenant->account)
        tell_members(batch, (is->retired ? was : is)->tenant, events);
    return true;
}
