/* A written template amounts to root on every node. One that the overlay made must not: it reaches
 * only into volume_roots, and puts nothing in the way of a job that did not ask for it. */
#include "base/list.h"
#include "base/path.h"
#include "base/text.h"
#include "load/lay.h"
#include "model/variable.h"

#include <string.h>

#define DELEGATED "template %s is not in the written policy, so "
#define TARGETS "/mnt"

static bool is_delegated(const struct tenancy_template *template)
{
    return !template->faulty && tenancy_overlay_wrote(&template->place);
}

/* Nobody can have put anything in it, and no other job sees it. */
static bool starts_empty(const struct tenancy_template *template)
{
    return template->type == TENANCY_SCRATCH || template->type == TENANCY_TMPFS;
}

/* The directory that holds a path whatever its variables are, since a filled-in path has no `..`
 * and a node follows no link. NULL if there is none. It may begin with HOST:. */
static const char *bound_of(struct tenancy_reader *reader, const struct tenancy_pattern *pattern)
{
    char *text =
        tenancy_arena_copy(reader->scratch, pattern->pieces->text, pattern->pieces->length);
    char *path = text ? strchr(text, '/') : NULL;

    if (path && pattern->count > 1)
        strrchr(path, '/')[1] = '\0';
    return path && path_tidy(path) ? text : NULL;
}

static void confine_sources(struct tenancy_reader *reader, const struct tenancy_template *template)
{
    const struct tenancy_names *roots = &reader->policy->templates->roots;

    EACH (source, &template->sources) {
        const char *bound = bound_of(reader, source);
        const char *list = NULL;
        bool within = false;
        for (size_t j = 0; j < roots->count; j++) {
            within |= bound && tenancy_path_within(bound, roots->items[j]);
            list = comma_append(reader->scratch, list, roots->items[j]);
        }
        if (!within)
            tenancy_fault(reader, &source->place,
                          DELEGATED "its source '%s' must begin with one of volume_roots: %s",
                          template->name, tenancy_say_text(source->written).text,
                          list ? list : "the policy lists none");
    }
}

static bool may_meet(struct tenancy_reader *reader, const struct tenancy_pattern *one,
                     const struct tenancy_pattern *other)
{
    const char *a = bound_of(reader, one), *b = bound_of(reader, other);

    return a && b && (tenancy_path_within(a, b) || tenancy_path_within(b, a));
}

/* Root opens the source of a bind or a projection, past the directories that close jobs' scratch.
 */
static void keep_from_scratch(struct tenancy_reader *reader,
                              const struct tenancy_template *template,
                              const struct tenancy_template *other)
{
    if (other->faulty || (template->type == TENANCY_SCRATCH) == (other->type == TENANCY_SCRATCH))
        return;
    EACH (source, &template->sources)
        for (size_t j = 0; j < other->sources.count; j++)
            if (may_meet(reader, source, &other->sources.items[j]))
                tenancy_fault(reader, &source->place,
                              DELEGATED
                              "its source must lie apart from that of template %s: one of "
                              "them holds jobs' scratch directories",
                              template->name, other->name);
}

static bool is_target(const struct tenancy_template *template, const char *path)
{
    return path && (tenancy_path_within(path, TARGETS) ||
                    (starts_empty(template) && list_has("/tmp,/var/tmp,/dev/shm", span_of(path))));
}

static bool target_is_confined(struct tenancy_reader *reader,
                               const struct tenancy_template *template)
{
    const struct tenancy_pattern *target = &template->target;
    const struct tenancy_piece *pieces = target->pieces;

    if (target->count == 1)
        return is_target(template, bound_of(reader, target));
    if (pieces[0].length)
        return strncmp(target->written, TARGETS "/", strlen(TARGETS "/")) == 0;
    if (target->count > 2 || pieces[1].length || pieces[0].slot < TENANCY_BUILTINS)
        return false;

    const struct tenancy_variable *variable =
        &template->variables[pieces[0].slot - TENANCY_BUILTINS];
    bool good = !variable->fallback || is_target(template, variable->fallback);
    for (size_t i = 0; i < variable->choices.count; i++)
        good &= is_target(template, variable->choices.items[i]);
    for (size_t i = 0; i < variable->under.count; i++)
        good &= tenancy_path_within(variable->under.items[i], TARGETS);
    return good;
}

/* No list of the names that make a program load code, as LD_PRELOAD does, could be whole. */
static void confine_env(struct tenancy_reader *reader, const struct tenancy_template *template)
{
    EACH (pattern, &template->env) {
        const char *entry = pattern->written;
        size_t length = strcspn(entry, "=");
        if (!starts_with(entry, "VOLUME_") &&
            !(starts_empty(template) &&
              list_has("TMPDIR,TMP,TEMP,SCRATCH", (struct span){entry, length}) &&
              strcmp(entry + length + 1, template->target.written) == 0))
            tenancy_fault(reader, &pattern->place,
                          DELEGATED
                          "it cannot set %.*s like this: it may set names that begin with "
                          "VOLUME_, and a scratch or tmpfs may set TMPDIR, TMP, TEMP or "
                          "SCRATCH to its target",
                          template->name, (int)length, entry);
    }
}

/* Others could name another server, as addr= does. */
static void confine_options(struct tenancy_reader *reader, const struct tenancy_template *template)
{
    static const char harmless[] = "noexec,nosuid,nodev,ro,rw,noatime,vers,nfsvers,hard,soft,"
                                   "rsize,wsize,timeo,retrans,nconnect,actimeo,proto";

    EACH (pattern, &template->options) {
        const char *option = pattern->written;
        if (!list_has(harmless, (struct span){option, strcspn(option, "=")}))
            tenancy_fault(reader, &pattern->place, DELEGATED "it cannot have the option '%s'",
                          template->name, tenancy_say_text(option).text);
    }
}

static bool is_left_out_or(const struct tenancy_pattern *pattern, const char *list)
{
    return !pattern->written || list_has(list, span_of(pattern->written));
}

static void confine_creation(struct tenancy_reader *reader, const struct tenancy_template *template)
{
    const struct tenancy_creation *create = &template->create;

    if (!is_left_out_or(&create->owner, "${USER},${UID}") ||
        !is_left_out_or(&create->group, "${GROUP},${GID}") || (create->mode & 04002))
        tenancy_fault(reader, &create->place,
                      DELEGATED
                      "what it creates belongs to root, ${USER} or ${UID}, and to root, "
                      "${GROUP} or ${GID}; and is neither setuid nor open for all to write",
                      template->name);
}

static void confine_template(struct tenancy_reader *reader, const struct tenancy_template *template)
{
    const struct tenancy_templates *templates = reader->policy->templates;

    confine_sources(reader, template);
    for (size_t i = 0; i < templates->count; i++)
        keep_from_scratch(reader, template, &templates->items[i]);
    if (!target_is_confined(reader, template))
        tenancy_fault(reader, &template->target.place,
                      DELEGATED "its target must be below " TARGETS "; that of a scratch or tmpfs "
                                "may also be /tmp, /var/tmp or /dev/shm",
                      template->name);
    confine_env(reader, template);
    confine_options(reader, template);
    confine_creation(reader, template);
}

static void confine_volumes(struct tenancy_reader *reader, const struct tenancy_tenant *tenant)
{
    for (size_t i = 0; tenant->volumes && i < tenant->volumes->count; i++) {
        const struct tenancy_volume *volume = &tenant->volumes->items[i];
        const struct tenancy_template *template = volume->template;
        if (volume->always && template && is_delegated(template) && !starts_empty(template))
            tenancy_fault(reader, &volume->place,
                          DELEGATED
                          "volume %s of tenant %s cannot be 'always': jobs must ask for it",
                          template->name, volume->name, tenant->account.name);
    }
}

void overlay_confine(struct tenancy_reader *reader)
{
    const struct tenancy_policy *policy = reader->policy;

    if (!policy->overlay || !policy->templates || reader->arena->failed || reader->scratch->failed)
        return;
    EACH (template, policy->templates)
        if (is_delegated(template))
            confine_template(reader, template);
    EACH_OF (tenant, policy->tenants, policy->tenant_count)
        confine_volumes(reader, tenant);
}
