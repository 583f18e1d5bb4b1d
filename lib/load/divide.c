/* What a department's changes may do, as far as the policy alone can tell. That is judged at every
 * load, so nothing that the platform lowers later is hidden by an older change. */
#include "base/list.h"
#include "base/text.h"
#include "load/keys/sections.h"
#include "load/stage.h"

#include <string.h>

#define PLATFORM_ALONE "only the platform's administrators may change that"

static const struct tenancy_yaml unlimited = {.kind = TENANCY_YAML_TEXT, .text = "unlimited"};

static bool has_only(const struct tenancy_yaml *value, const char *keys)
{
    for (size_t i = 0; value->kind == TENANCY_YAML_MAP && i < value->count; i++)
        if (!list_has(keys, span_of(value->pairs[i].key.text)))
            return false;
    return true;
}

const char *change_make_account(struct tenancy_reader *reader, const struct tenancy_yaml *tree,
                                struct tenancy_map *made, const struct change *change)
{
    const struct tenancy_yaml *tenants = tenancy_yaml_find(tree, "tenants");
    const struct tenancy_yaml *parent = tenancy_yaml_find(&change->value, "parent");
    bool by_platform = change->authority == TENANCY_BY_PLATFORM;

    /* A file that was cut off there must stay faulty. */
    if (!tenants || tenants->kind != TENANCY_YAML_MAP)
        return "the written policy has no map of tenants";
    if (change->authority == TENANCY_BY_TENANT)
        return PLATFORM_ALONE;
    if (change->length > 2)
        return !has_only(&change->value, "title")
                   ? "a new project has only a title; set its other keys one by one"
               : by_platform || change_depth(reader, tree, change)
                   ? NULL
                   : "the tenant is in no department";
    if (!has_only(&change->value,
                  by_platform ? "title,parent,clusters,group" : "title,parent,clusters"))
        return "a new tenant has only a title, a parent, clusters and, from the platform, a group; "
               "set its other keys one by one";

    const char *above = parent && parent->kind == TENANCY_YAML_TEXT
                            ? tenancy_change_key(reader->scratch, 1, "tenants", parent->text)
                            : NULL;
    if (!by_platform &&
        !(above && (tenancy_map_find(made, above) || tenant_in(reader, tree, above))))
        return "the tenant is in no department";
    tenancy_map_put(made, reader->scratch, change->path[1], (void *)change);
    return NULL;
}

static const struct tenancy_yaml *account_of(struct tenancy_reader *reader,
                                             const struct tenancy_yaml *tree,
                                             const struct change *change)
{
    const struct tenancy_yaml *tenant = tenant_in(reader, tree, change->path[1]);

    return strcmp(change->path[2], "projects") == 0
               ? entry_in(reader, tenancy_yaml_find(tenant, "projects"), 3, "projects",
                          change->path[3])
               : tenant;
}

static const char *divide_quota(struct tenancy_reader *reader, const struct tenancy_yaml *tree,
                                const struct change *change, const char *resource)
{
    bool is_bound = !lifts(FORM_JOB_AMOUNTS, resource, change->remove ? &unlimited : &change->value,
                           value_in(reader, account_of(reader, tree, change), "quota", resource));

    EACH_TENANT_UP (tenant, reader, tree, change)
        is_bound |= steps && lifts(FORM_JOB_AMOUNTS, resource, &unlimited,
                                   value_in(reader, tenant, "quota", resource));
    return is_bound ? NULL : "no department above the tenant has a quota of that to divide";
}

static const char *divide_guarantee(struct tenancy_reader *reader, const struct tenancy_yaml *tree,
                                    const struct change *change, const char *resource)
{
    EACH_TENANT_UP (tenant, reader, tree, change)
        if (steps && value_in(reader, tenant, "guarantee", resource))
            return NULL;
    return "no department above the tenant has a guarantee of that to divide";
}

static const char *narrow_budget(struct tenancy_reader *reader, const struct tenancy_yaml *tree,
                                 const struct change *change, const char *key)
{
    const struct tenancy_yaml *project = account_of(reader, tree, change);
    const struct tenancy_yaml *given =
        value_in(reader, project, change->path[4], change->length > 5 ? key : NULL);

    if (strcmp(key, "allocation") == 0 && !change->remove &&
        !(change->value.kind == TENANCY_YAML_TEXT && same_text(change->value.text, "grant")))
        return "a department can only give a grant";
    if (!given || strcmp(key, "warn_at") == 0)
        return NULL;
    return (starts_with(key, "su") || starts_with(key, "gpu_hours")) && !change->remove &&
                   !lifts(FORM_PRIORITY, NULL, &change->value, given)
               ? NULL
               : "a department can only lower the amount of a budget that the platform has given";
}

static const char *category_of(struct tenancy_reader *reader, const char *key)
{
    return tenancy_change_key(reader->scratch, 4, "per_hour",
                              text_or(text_in_lower_case(reader->scratch, key), key));
}

static const struct tenancy_yaml *price_in(struct tenancy_reader *reader,
                                           const struct tenancy_yaml *block, const char *category)
{
    const struct tenancy_yaml *all =
        tenancy_yaml_find(tenancy_yaml_find(block, "prices"), "per_hour");

    for (size_t i = 0; all && all->kind == TENANCY_YAML_MAP && i < all->count; i++)
        if (same_text(category_of(reader, all->pairs[i].key.text), category))
            return &all->pairs[i].value;
    return NULL;
}

/* A type with no price has that of the whole. */
static const struct tenancy_yaml *price_given(struct tenancy_reader *reader,
                                              const struct tenancy_yaml *tree,
                                              const struct change *change, const char *category)
{
    const struct tenancy_yaml *price = NULL;

    EACH_TENANT_UP (tenant, reader, tree, change)
        price = price ? price : price_in(reader, tenant, category);
    price = price ? price : price_in(reader, tree, category);
    const char *whole = price || !strchr(category, ':')
                            ? NULL
                            : tenancy_arena_copy(reader->scratch, category, strcspn(category, ":"));
    return whole ? price_given(reader, tree, change, whole) : price;
}

/* A department's invoice is the sum of those below it. */
static const char *raise_price(struct tenancy_reader *reader, const struct tenancy_yaml *tree,
                               const struct change *change, const char *key)
{
    const struct tenancy_yaml *given = price_given(reader, tree, change, category_of(reader, key));
    uint64_t least = 0, asked = 0;

    if (change->remove)
        return "a department can only take back its own price";
    if (!given || given->kind != TENANCY_YAML_TEXT || change->value.kind != TENANCY_YAML_TEXT ||
        parse_price(given->text, &least) || parse_price(change->value.text, &asked) ||
        asked >= least)
        return NULL;
    return text_or(tenancy_arena_printf(
                       reader->arena,
                       "a department can charge no less than the platform's price, which is %s",
                       tenancy_say_text(given->text).text),
                   PLATFORM_ALONE);
}

const char *change_divide(struct tenancy_reader *reader, const struct tenancy_yaml *tree,
                          const struct change *change)
{
    const char *above = change->path[change->length - 2], *last = change->path[change->length - 1];

    if (!change->rule->by_department)
        return PLATFORM_ALONE;
    if (!change_depth(reader, tree, change))
        return "the tenant is in no department";
    if (change->rule->kind == TENANCY_CHANGE_BUDGET)
        return narrow_budget(reader, tree, change, last);
    if (strcmp(change->path[2], "prices") == 0)
        return raise_price(reader, tree, change, last);
    if (strcmp(change->path[2], "guarantee") == 0)
        return divide_guarantee(reader, tree, change, last);
    if (change->length % 2 == 0 && strcmp(above, "quota") == 0)
        return divide_quota(reader, tree, change, last);
    if (list_has("title,default,department", span_of(last)) ||
        (!change->remove && !lifts(FORM_SWITCH, NULL, &change->value, NULL)))
        return NULL;
    return strcmp(last, "retired") == 0 ? "a department can only take back its own retiring"
                                        : "a department can only take back its own suspension";
}
