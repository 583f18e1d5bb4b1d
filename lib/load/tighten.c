/* A tenant's limit holds only while it is within the platform's. That is judged at every load, so
 * a limit that the platform lowers later is never hidden by an older change. */
#include "base/quantity.h"
#include "load/stage.h"
#include "recycle/judge.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* The value of the most specific block that sets `key`, from the change's own level outward. */
static const struct tenancy_yaml *in_force(struct tenancy_reader *reader,
                                           const struct tenancy_yaml *tree,
                                           const struct change *change, const char *key,
                                           const char *resource)
{
    const struct tenancy_yaml *own = tenant_in(reader, tree, change->path[1]), *value = NULL;
    const char *role = strcmp(change->path[2], "roles") == 0 ? change->path[3] : NULL;

    if (strcmp(change->path[2], "members") == 0) {
        const struct tenancy_yaml *member =
            entry_in(reader, tenancy_yaml_find(own, "members"), 3, "members", change->path[3]);
        const struct tenancy_yaml *name =
            member && member->kind == TENANCY_YAML_MAP ? tenancy_yaml_find(member, "role") : member;
        value = value_in(reader, tenancy_yaml_find(member, "limits"), key, resource);
        role = name && name->kind == TENANCY_YAML_TEXT ? name->text : "member";
    }
    if (role && !value)
        value =
            value_in(reader, entry_in(reader, tenancy_yaml_find(own, "roles"), 3, "roles", role),
                     key, resource);
    EACH_TENANT_UP (tenant, reader, tree, change)
        if (!value)
            value = value_in(reader, tenancy_yaml_find(tenant, "limits"), key, resource);
    return value ? value : value_in(reader, tenancy_yaml_find(tree, "defaults"), key, resource);
}

/* What cannot be parsed is a fault wherever it stands, and is left for its reader to report. */
static bool is_over(const struct tenancy_yaml *value, const struct tenancy_yaml *most,
                    const char *(*parse)(const char *, uint64_t *))
{
    uint64_t asked = 0, allowed = 0;

    if (!most || value->kind != TENANCY_YAML_TEXT || parse(value->text, &asked))
        return false;
    return most->kind != TENANCY_YAML_TEXT || parse(most->text, &allowed) || asked > allowed;
}

static bool is_subset(const struct tenancy_yaml *value, const struct tenancy_yaml *whole,
                      int (*compare)(const char *, const char *))
{
    const struct tenancy_yaml *asked = NULL, *allowed = NULL;
    size_t asked_count = items_of(value, &asked);
    size_t allowed_count = items_of(whole, &allowed);

    for (size_t i = 0; i < asked_count; i++) {
        bool found = asked[i].kind != TENANCY_YAML_TEXT;
        for (size_t j = 0; !found && j < allowed_count; j++)
            found =
                allowed[j].kind == TENANCY_YAML_TEXT && !compare(asked[i].text, allowed[j].text);
        if (!found)
            return false;
    }
    return true;
}

static void add_entries(struct tenancy_reader *reader, struct tenancy_yaml *value,
                        const struct tenancy_yaml *given)
{
    const struct tenancy_yaml *own = NULL, *theirs = NULL;
    size_t own_count = items_of(value, &own);
    size_t count = own_count + items_of(given, &theirs);
    struct tenancy_yaml *items = tenancy_arena_alloc(reader->scratch, count, sizeof(*items));

    for (size_t i = 0; items && i < count; i++)
        items[i] = i < own_count ? own[i] : theirs[i - own_count];
    if (items)
        *value =
            (struct tenancy_yaml){value->place, TENANCY_YAML_LIST, (uint32_t)count, .items = items};
}

/* In seconds, among the entries of `recycle` at or below the node; TENANCY_UNLIMITED if it has
 * none.
 */
static uint64_t shortest_span(const struct tenancy_yaml *node)
{
    const struct tenancy_yaml *idle = tenancy_yaml_find(node, "idle_for");
    const struct tenancy_yaml *span = idle ? idle : tenancy_yaml_find(node, "running_for");
    uint64_t seconds = 0;

    if (span && span->kind == TENANCY_YAML_TEXT && !tenancy_parse_seconds(span->text, &seconds))
        return seconds;
    seconds = TENANCY_UNLIMITED;
    for (size_t i = 0; node && node->kind == TENANCY_YAML_LIST && i < node->count; i++)
        seconds = amount_min(seconds, shortest_span(&node->items[i]));
    for (size_t i = 0; node && node->kind == TENANCY_YAML_MAP && i < node->count; i++)
        seconds = amount_min(seconds, shortest_span(&node->pairs[i].value));
    return seconds;
}

/* A notice is always given whole, so a long one would put off the platform's entries too. False if
 * the platform has none for this tenant. */
static bool find_usual_notice(struct tenancy_reader *reader, const struct tenancy_yaml *tree,
                              const struct change *change, struct tenancy_words *notice)
{
    uint64_t span = shortest_span(tenancy_yaml_find(tree, "defaults"));

    EACH_TENANT_UP (tenant, reader, tree, change)
        span = amount_min(span, shortest_span(tenant));
    uint64_t seconds = tenancy_usual_notice(span);

    snprintf(notice->text, sizeof(notice->text), "%" PRIu64 "%s",
             seconds % 60 ? seconds : seconds / 60, seconds % 60 ? "s" : "m");
    return span != TENANCY_UNLIMITED;
}

bool lifts(enum tenancy_limit_form form, const char *resource, const struct tenancy_yaml *value,
           const struct tenancy_yaml *given)
{
    static const struct tenancy_yaml lowest = {.kind = TENANCY_YAML_TEXT, .count = 1, .text = "1"};
    bool on = true;

    switch (form) {
    case FORM_JOB_AMOUNTS:
    case FORM_USER_AMOUNTS:
        return is_over(value, given,
                       resource && !strcmp(resource, "memory") ? tenancy_parse_mib
                                                               : tenancy_parse_gres_count);
    case FORM_MINUTES:
        return is_over(value, given, tenancy_parse_minutes);
    case FORM_SECONDS:
        return is_over(value, given, tenancy_parse_seconds);
    case FORM_PRIORITY:
        return is_over(value, given ? given : &lowest, tenancy_parse_count);
    case FORM_KINDS:
    case FORM_QOS:
    case FORM_SPECS:
        return given && !is_subset(value, given, form == FORM_SPECS ? strcmp : strcasecmp);
    case FORM_SWITCH:
        return value->kind == TENANCY_YAML_TEXT && !tenancy_parse_flag(value->text, &on) && !on;
    case FORM_CHOICE:
    case FORM_ONE_QOS:
    case FORM_RECYCLING:
        break;
    }
    return false;
}

const char *change_tighten(struct tenancy_reader *reader, const struct tenancy_yaml *platform,
                           const struct tenancy_yaml *tree, struct change *change)
{
    size_t at = !strcmp(change->path[2], "limits") ? 3 : !strcmp(change->path[2], "roles") ? 4 : 5;
    const char *resource = at + 1 < change->length ? change->path[at + 1] : NULL;
    enum tenancy_limit id = tenancy_limit_named(change->path[at]);

    if (id == TENANCY_LIMITS)
        return "that is no limit which a tenant may set";
    if (limit_has_amounts(id) && !resource)
        return "a tenant sets one resource at a time";
    if (change->value.kind == TENANCY_YAML_NOTHING)
        return "it has no value";

    if (id == LIMIT_QOS || id == LIMIT_DEFAULT_QOS)
        change->outcome->opens_qos =
            is_subset(&change->value, in_force(reader, platform, change, "qos", NULL), strcasecmp);
    if (id == LIMIT_DEFAULT_QOS && !change->outcome->opens_qos)
        return "a tenant chooses its default among the QOS that the platform lists for it";

    const struct tenancy_yaml *given = in_force(reader, tree, change, change->path[at], resource);
    struct tenancy_words notice;
    struct tenancy_yaml usual = {.kind = TENANCY_YAML_TEXT, .text = notice.text};
    if (id == LIMIT_RECYCLE_NOTICE && !given && find_usual_notice(reader, tree, change, &notice))
        given = &usual;
    /* The shortest entry sets how often every node reports, for all tenants. */
    if (id == LIMIT_RECYCLE && shortest_span(&change->value) < 60)
        return "a tenant's entries wait for at least 1 minute";
    if (id == LIMIT_RECYCLE)
        add_entries(reader, &change->value, given);
    if (!lifts(tenancy_limit_keys[id].form, resource, &change->value, given))
        return NULL;
    const char *why = given && given->kind == TENANCY_YAML_TEXT
                          ? tenancy_arena_printf(reader->arena,
                                                 "a tenant can only tighten the platform's limit, "
                                                 "which is %s",
                                                 tenancy_say_text(given->text).text)
                          : NULL;
    return why ? why : "a tenant can only tighten the platform's limit";
}
