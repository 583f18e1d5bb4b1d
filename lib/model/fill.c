#include "model/fill.h"

#include "base/list.h"
#include "base/path.h"
#include "base/quantity.h"
#include "base/words.h"

#include <string.h>

struct filling {
    struct tenancy_arena *arena;
    const struct tenancy_template *template;
    const struct values *values;
    struct fill_problem *problem;
};

PRINTF_LIKE(3, 4)
static bool fail(struct filling *filling, const struct tenancy_place *place, const char *format,
                 ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = tenancy_arena_vprintf(filling->arena, format, arguments);
    va_end(arguments);
    if (text)
        *filling->problem = (struct fill_problem){text, place};
    return false;
}

static char *expand(struct filling *filling, const struct tenancy_pattern *pattern,
                    size_t *chosen_from)
{
    int slot = tenancy_pattern_lacks(pattern, filling->values);
    if (slot < 0)
        return tenancy_pattern_expand(filling->arena, pattern, filling->values, chosen_from);

    if (slot == TENANCY_BUILTIN_GROUP) {
        fail(filling, &pattern->place, "needs ${GROUP}, and its tenant has no `group`");
    } else if (slot < TENANCY_BUILTINS) {
        fail(filling, &pattern->place, "needs ${%s}, which is not known or cannot stand in a path",
             tenancy_builtins[slot].name);
    } else {
        const struct tenancy_variable *variable =
            &filling->template->variables[slot - TENANCY_BUILTINS];
        fail(filling, &pattern->place, "needs a value for %s: %s", variable->name,
             tenancy_variable_allowed(filling->arena, variable));
    }
    return NULL;
}

static uint32_t count_names(const char *path)
{
    uint32_t count = 0;
    for (; *(path += strspn(path, "/")); path += strcspn(path, "/"))
        count++;
    return count;
}

/* The path in HOST:/PATH, or NULL. */
static char *export_of(char *text, size_t chosen_from)
{
    char *colon = strstr(text, ":/");
    size_t length = colon ? (size_t)(colon - text) : 0;
    if (length == 0 || *text == '-' || strcspn(text, "/, ") < length || chosen_from <= length)
        return NULL;
    return colon + 1;
}

static bool fill_path(struct filling *filling, const struct tenancy_pattern *pattern,
                      const char *what, bool has_host, struct tenancy_path *path)
{
    size_t chosen_from = NOT_CHOSEN;
    char *text = expand(filling, pattern, &chosen_from);
    if (!text)
        return false;
    *path = (struct tenancy_path){
        .text = text,
        .user_names = chosen_from == NOT_CHOSEN ? 0 : count_names(text + chosen_from),
    };

    struct tenancy_words before = tenancy_say_text(text);
    char *local = has_host ? export_of(text, chosen_from) : text;
    if (!local)
        return fail(
            filling, &pattern->place,
            "has the source '%s', which is not HOST:/PATH with a host that the policy names",
            before.text);
    if (!path_tidy(local))
        return fail(filling, &pattern->place,
                    "has the %s '%s', which is not an absolute path of up to %d bytes without . "
                    "and ..",
                    what, before.text, TENANCY_MAX_PATH_BYTES);
    return true;
}

static bool fill_target(struct filling *filling, struct tenancy_mount *mount)
{
    const struct tenancy_pattern *pattern = &filling->template->target;
    if (!fill_path(filling, pattern, "target", false, &mount->target))
        return false;
    const char *directory = tenancy_path_protected(mount->target.text);
    return !directory ||
           fail(filling, &pattern->place, "cannot be mounted on %s: %s belongs to the system",
                tenancy_say_text(mount->target.text).text, directory);
}

static bool fill_sources(struct filling *filling, struct tenancy_mount *mount)
{
    const struct tenancy_patterns *patterns = &filling->template->sources;
    if (patterns->count == 0)
        return true;
    mount->sources = tenancy_arena_alloc(filling->arena, patterns->count, sizeof(*mount->sources));
    if (!mount->sources)
        return false;
    EACH (pattern, patterns)
        if (!fill_path(filling, pattern, "source", mount->type == TENANCY_NFS,
                       &mount->sources[mount->source_count++]))
            return false;
    return true;
}

static bool fill_size(struct filling *filling, struct tenancy_mount *mount)
{
    const struct tenancy_pattern *pattern = &filling->template->size;
    if (!pattern->written)
        return true;
    const char *text = expand(filling, pattern, NULL);
    if (!text)
        return false;
    const char *wrong = tenancy_parse_mib(text, &mount->size_mib);
    /* The kernel counts in bytes, and takes zero for no limit. */
    if (!wrong && (mount->size_mib == 0 || mount->size_mib > TENANCY_HUGE >> 20))
        wrong = mount->size_mib ? "is too large" : "must be more than zero";
    return !wrong || fail(filling, &pattern->place, "has the size '%s', which %s",
                          tenancy_say_text(text).text, wrong);
}

/* An item that needs an optional variable with no value is left out. */
static bool fill_list(struct filling *filling, const struct tenancy_patterns *patterns,
                      const char ***items, size_t *count)
{
    if (patterns->count == 0)
        return true;
    *items = tenancy_arena_alloc(filling->arena, patterns->count, sizeof(**items));
    if (!*items)
        return false;
    EACH (pattern, patterns) {
        if (tenancy_pattern_lacks(pattern, filling->values) >= TENANCY_BUILTINS)
            continue;
        const char *text = expand(filling, pattern, NULL);
        if (!text)
            return false;
        (*items)[(*count)++] = text;
    }
    return true;
}

static bool check_options(struct filling *filling, const struct tenancy_mount *mount)
{
    static const char for_all[] = "noexec,nosuid,nodev";
    static const char for_none[] = "suid,dev,defaults,bg,remount,bind,rbind,move,user,users,rw";
    const struct tenancy_place *place = &filling->template->options.place;
    for (size_t i = 0; i < mount->option_count; i++) {
        const char *option = mount->options[i];
        if (list_has(for_all, span_of(option)))
            continue;
        if (strpbrk(option, ", \t\""))
            return fail(filling, place, "has the option '%s'; write one option to an item",
                        tenancy_say_text(option).text);
        if (mount->type != TENANCY_NFS)
            return fail(filling, place, "has the option '%s', but its type takes only noexec",
                        tenancy_say_text(option).text);
        if (list_has(for_none, span_of(option)) && (mount->read_only || strcmp(option, "rw") != 0))
            return fail(filling, place, "has the option '%s', which is not allowed", option);
    }
    return true;
}

static bool fill_creation(struct filling *filling, struct tenancy_mount *mount)
{
    const struct tenancy_creation *create = &filling->template->create;
    mount->create = create->place.line != 0;
    mount->mode = create->mode;
    return (!create->owner.written || (mount->owner = expand(filling, &create->owner, NULL))) &&
           (!create->group.written || (mount->group = expand(filling, &create->group, NULL)));
}

bool volume_fill(struct tenancy_arena *arena, const struct tenancy_template *template,
                 const struct values *values, struct tenancy_mount *mount,
                 struct fill_problem *problem)
{
    struct filling filling = {arena, template, values, problem};
    *problem = (struct fill_problem){"cannot be filled in: out of memory", &template->place};
    *mount = (struct tenancy_mount){
        .type = template->type,
        .read_only = template->read_only || template->type == TENANCY_PROJECTION,
    };
    return fill_target(&filling, mount) && fill_sources(&filling, mount) &&
           fill_size(&filling, mount) && fill_creation(&filling, mount) &&
           fill_list(&filling, &template->env, &mount->env, &mount->env_count) &&
           fill_list(&filling, &template->options, &mount->options, &mount->option_count) &&
           check_options(&filling, mount);
}
