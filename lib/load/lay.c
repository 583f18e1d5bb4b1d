/* The changes are sorted into a tree of their paths, which one walk lays over the policy's. */
#include "load/lay.h"

#include "base/date.h"
#include "base/list.h"
#include "base/text.h"
#include "load/keys/sections.h"

#include <string.h>

/* Each round sees what those before it have made. */
enum round {
    NEW_TENANTS_ROUND,
    NEW_PROJECTS_ROUND,
    PLATFORM_ROUND,
    DEPARTMENT_ROUND,
    TENANT_ROUND,
    TIGHTENING_ROUND, /* and one more for each level, from the top down */
};

struct branch {
    const char *key;
    size_t depth; /* the length of its path */
    bool must_exist;
    bool is_member;
    bool visited;
    struct change *change;      /* NULL: there are only changes below it */
    const struct change *first; /* of those at or below it */
    struct tenancy_map by_key;
    struct branch *children, **last, *next;
};

static const struct tenancy_type level_type = {TENANCY_SCALAR, .read = tenancy_read_choice,
                                               .choices = tenancy_authorities};

struct written_change {
    const struct tenancy_yaml *path, *value, *unused;
    bool remove;
    int authority;
    struct tenancy_moment from, until;
};

#define WRITTEN(field) FIELD(struct written_change, field)

static const struct tenancy_key change_keys[] = {
    {"path", &tenancy_node_type, WRITTEN(path), "The keys down to the value.", .required = true},
    {"value", &tenancy_node_type, WRITTEN(value), "What takes its place."},
    {"remove", &tenancy_flag_type, WRITTEN(remove), "With true, nothing does."},
    {"level", &level_type, WRITTEN(authority), "Whose change it is.", .required = true},
    {"from", &from_type, WRITTEN(from), "When it comes back, after an exception."},
    {"until", &until_type, WRITTEN(until), "When it ends."},
    {"by", &tenancy_node_type, WRITTEN(unused), "Who made it."},
    {"time", &tenancy_node_type, WRITTEN(unused), "When."},
    {0},
};
static const struct tenancy_type change_type = {TENANCY_RECORD, .keys = change_keys};

static const struct tenancy_key file_keys[] = {
    {"version", &tenancy_node_type, WRITTEN(unused), "Of the format: 1.", .required = true},
    {"changes", &tenancy_node_type, WRITTEN(value), "Oldest first.", .required = true},
    {0},
};
static const struct tenancy_type file_type = {TENANCY_RECORD, .keys = file_keys};

static void set_aside(struct tenancy_reader *reader, struct change *change, const char *why)
{
    change->outcome->idle = why ? why : "out of memory";
    /* A removal for a time may stand for no more than the change that it has put to sleep. */
    if (change->remove && change->outcome->until.time)
        return;
    tenancy_notes_warn(reader->notes, &change->outcome->place,
                       "the change of %s is not in force: %s", change->outcome->path,
                       change->outcome->idle);
}

static bool read_change(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                        struct change *change)
{
    struct written_change written = {0};
    const struct tenancy_yaml *keys = NULL;
    const char *dotted = "";

    reader->key = "changes";
    if (!tenancy_read(reader, node, &change_type, &written) || !written.path)
        return false;
    size_t length = tenancy_expect_list(reader, written.path, &keys);
    for (; change->length < length && change->length < TENANCY_MAX_PATH; change->length++) {
        size_t at = change->length;
        const char *key = tenancy_expect_text(reader, &keys[at]);
        if (!key)
            return false;
        change->path[at] =
            tenancy_change_key(reader->scratch, at, at ? change->path[at - 1] : "", key);
        dotted = tenancy_arena_printf(reader->scratch, "%s%s%s", dotted, at ? "." : "",
                                      tenancy_say_text(change->path[at]).text);
        if (!dotted)
            return false;
    }
    if (!(change->outcome->path = tenancy_arena_strdup(reader->arena, dotted)))
        return false;
    if (written.remove == (written.value != NULL))
        return tenancy_fault(reader, &node->place, "a change has a value, or 'remove: true'");
    change->authority = change->outcome->authority = (enum tenancy_authority)written.authority;
    change->outcome->from = written.from;
    change->outcome->until = written.until;
    change->remove = written.remove;
    change->value = written.value ? *written.value : (struct tenancy_yaml){.text = ""};
    change->rule = length == change->length ? tenancy_change_rule_find(change->path, length) : NULL;
    if (!change->rule) {
        tenancy_fault(reader, &node->place, "%s can only be changed in the written policy", dotted);
        return false;
    }
    if (change->rule->kind == TENANCY_CHANGE_ACCOUNT &&
        (change->remove || written.from.time || written.until.time))
        return tenancy_fault(reader, &node->place, "a tenant or project stays until it is retired");
    return true;
}

/* Is it in force, as far as its dates go? */
static bool is_due(struct tenancy_reader *reader, struct tenancy_overlay *overlay,
                   const struct change *change)
{
    struct tenancy_change *outcome = change->outcome;
    struct tenancy_ending ending = {ENDING_OF_CHANGE, outcome->until, .what = outcome->path};

    outcome->is_part = change->rule->is_part;
    if (!outcome->from.time && !outcome->until.time)
        return true;
    if (strcmp(change->path[0], "tenants") == 0)
        ending.tenant = tenancy_arena_strdup(reader->arena, change->path[1]);
    if (ending.tenant && strcmp(change->path[2], "members") == 0)
        ending.member = tenancy_arena_strdup(reader->arena, change->path[3]);
    bool waits = !moment_has_come(reader, &outcome->from), ended = has_ended(reader, ending);
    overlay->has_lost_parts |= ended && outcome->is_part;
    if (reader->holds_over && outcome->is_part) {
        waits |= outcome->from.time != 0;
        ended = false;
    }
    if (waits || ended)
        outcome->idle = text_or(
            tenancy_arena_printf(
                reader->arena, ended ? "it held until %s" : "an exception takes its place until %s",
                tenancy_say_time(reader->policy->zone,
                                 (ended ? outcome->until : outcome->from).time, true)
                    .text),
            "");
    return !waits && !ended;
}

static size_t round_of(const struct change *change)
{
    if (change->rule->kind == TENANCY_CHANGE_ACCOUNT)
        return change->length == 2 ? NEW_TENANTS_ROUND : NEW_PROJECTS_ROUND;
    if (change->authority != TENANCY_BY_TENANT)
        return change->authority == TENANCY_BY_PLATFORM ? PLATFORM_ROUND : DEPARTMENT_ROUND;
    return change->rule->kind == TENANCY_CHANGE_LIMIT ? TIGHTENING_ROUND : TENANT_ROUND;
}

/* NULL, or why a tenant may not make this change. */
static const char *beyond_tenant(struct tenancy_reader *reader, const struct tenancy_yaml *platform,
                                 const struct tenancy_yaml *tree, struct change *change)
{
    enum tenancy_change_kind kind = change->rule->kind;
    const struct tenancy_yaml *value = &change->value;

    if (kind == TENANCY_CHANGE_SETTING || kind == TENANCY_CHANGE_BUDGET)
        return "only the platform's administrators may change that";
    if (kind == TENANCY_CHANGE_MEMBER && *change->path[3] == '@')
        return "only the platform's administrators may change a group's entry";
    if (change->remove && kind != TENANCY_CHANGE_MEMBER)
        return "a tenant can only take back its own changes of that";
    for (size_t i = 0;
         kind == TENANCY_CHANGE_MEMBER && value->kind == TENANCY_YAML_MAP && i < value->count; i++)
        if (!list_has("role,email,until", span_of(value->pairs[i].key.text)))
            return "a tenant sets only the role, email and until of a member's entry";
    return kind == TENANCY_CHANGE_LIMIT ? change_tighten(reader, platform, tree, change) : NULL;
}

static bool is_builtin_role(const struct change *change, size_t at)
{
    return at == 3 && strcmp(change->path[2], "roles") == 0 &&
           (strcmp(change->path[3], "member") == 0 || strcmp(change->path[3], "admin") == 0);
}

static void plant(struct tenancy_reader *reader, struct branch *branch, struct change *change)
{
    const char *pattern = change->rule->path;

    for (size_t at = 0; at < change->length; at++) {
        void **slot = tenancy_map_insert(&branch->by_key, reader->scratch, change->path[at]);
        if (!slot)
            return;
        if (!*slot) {
            struct branch *child = tenancy_arena_alloc(reader->scratch, 1, sizeof(*child));
            if (!child)
                return;
            *child = (struct branch){
                .key = change->path[at],
                .depth = at + 1,
                .is_member = at == 3 && strcmp(change->path[2], "members") == 0,
                .first = change,
                .last = &child->children,
            };
            *slot = *branch->last = child;
            branch->last = &child->next;
        }
        branch = *slot;
        branch->must_exist |= *pattern == '*' && !is_builtin_role(change, at);
        pattern += strcspn(pattern, ",") + (at + 1 < change->length);
    }
    if (branch->change)
        set_aside(reader, branch->change, "a later change takes its place");
    branch->change = change;
}

static void set_aside_below(struct tenancy_reader *reader, const struct branch *branch,
                            const char *why)
{
    for (const struct branch *child = branch->children; child; child = child->next) {
        if (child->change)
            set_aside(reader, child->change, why);
        set_aside_below(reader, child, why);
    }
}

static struct tenancy_yaml text_node(struct tenancy_place place, const char *text)
{
    return (struct tenancy_yaml){place, TENANCY_YAML_TEXT, (uint32_t)strlen(text), .text = text};
}

/* The pairs of a map, of a list that stands for one, or of a member's entry that is just a role. */
static size_t pairs_of(struct tenancy_reader *reader, const struct branch *branch,
                       const struct tenancy_yaml *node, const struct tenancy_yaml_pair **pairs)
{
    if (!branch->is_member || node->kind != TENANCY_YAML_TEXT)
        return expect_entries(reader, node, pairs);
    struct tenancy_yaml_pair *pair = tenancy_arena_alloc(reader->scratch, 1, sizeof(*pair));
    if (pair)
        *pair = (struct tenancy_yaml_pair){text_node(node->place, "role"), *node};
    *pairs = pair;
    return pair != NULL;
}

/* A new role must not take away the limits that the member was given. */
static void merge_member(struct tenancy_reader *reader, const struct branch *branch,
                         struct tenancy_yaml_pair *entry)
{
    const struct tenancy_yaml_pair *own = NULL, *beneath = NULL;
    size_t own_count = pairs_of(reader, branch, &branch->change->value, &own);
    size_t beneath_count = pairs_of(reader, branch, &entry->value, &beneath);
    struct tenancy_yaml_pair *pairs =
        tenancy_arena_alloc(reader->scratch, own_count + beneath_count, sizeof(*pairs));
    struct tenancy_yaml changed = {.kind = TENANCY_YAML_MAP, (uint32_t)own_count, .pairs = own};
    uint32_t count = 0;

    if (!pairs)
        return;
    for (size_t i = 0; i < own_count; i++)
        pairs[count++] = own[i];
    for (size_t i = 0; i < beneath_count; i++)
        if (!tenancy_yaml_find(&changed, beneath[i].key.text))
            pairs[count++] = beneath[i];
    entry->value =
        (struct tenancy_yaml){entry->value.place, TENANCY_YAML_MAP, count, .pairs = pairs};
}

/* Returns whether there is such a pair afterwards. */
static bool lay_change(struct tenancy_reader *reader, const struct branch *branch,
                       struct tenancy_yaml_pair *pair, bool exists)
{
    struct change *change = branch->change;
    enum tenancy_change_kind kind = change->rule->kind;

    if (change->remove && !exists) {
        set_aside(reader, change, "there is nothing to remove");
        return false;
    }
    if (exists && kind == TENANCY_CHANGE_VOLUME && change->authority == TENANCY_BY_TENANT) {
        set_aside(reader, change, "the platform has set a volume of that name");
        return true;
    }
    if (exists && kind == TENANCY_CHANGE_ACCOUNT) {
        set_aside(reader, change, "the written policy has one of that name");
        return true;
    }
    if (exists)
        change_hides(reader->notes, change->outcome, &pair->key.place);
    if (exists && !change->remove && kind == TENANCY_CHANGE_MEMBER)
        merge_member(reader, branch, pair);
    else
        *pair = (struct tenancy_yaml_pair){text_node(change->outcome->place, branch->key),
                                           change->value};
    return !change->remove;
}

static bool lay_below(struct tenancy_reader *reader, struct branch *branch,
                      struct tenancy_yaml *node);

/* Returns whether there is such a pair afterwards. */
static bool lay_branch(struct tenancy_reader *reader, struct branch *branch,
                       struct tenancy_yaml_pair *pair, bool exists)
{
    branch->visited = true;
    if (branch->change)
        exists = lay_change(reader, branch, pair, exists);
    if (!branch->children)
        return exists;
    if (!exists && branch->must_exist) {
        set_aside_below(reader, branch,
                        tenancy_arena_printf(reader->arena, "the policy has no '%s' there",
                                             tenancy_say_text(branch->key).text));
        return false;
    }
    if (!exists) {
        struct tenancy_place place = branch->first->outcome->place;
        *pair = (struct tenancy_yaml_pair){text_node(place, branch->key), {place, .text = ""}};
    }
    return lay_below(reader, branch, &pair->value) || exists;
}

/* Returns whether the node has pairs afterwards. One that had none and gets none stays as it is,
 * so that its reader still sees a file that was cut off there. */
static bool lay_below(struct tenancy_reader *reader, struct branch *branch,
                      struct tenancy_yaml *node)
{
    const struct tenancy_yaml_pair *written = NULL;
    size_t written_count = pairs_of(reader, branch, node, &written);
    struct tenancy_yaml_pair *pairs =
        tenancy_arena_alloc(reader->scratch, written_count + branch->by_key.count, sizeof(*pairs));
    uint32_t count = 0;

    if (!pairs)
        return false;
    for (size_t i = 0; i < written_count; i++) {
        struct branch *child =
            tenancy_map_find(&branch->by_key, tenancy_change_key(reader->scratch, branch->depth,
                                                                 branch->key, written[i].key.text));
        /* Host lists may overlap, and the later change must then come later. */
        if (child && branch->depth == 1 && strcmp(branch->key, "nodes") == 0 &&
            !child->change->remove) {
            change_hides(reader->notes, child->change->outcome, &written[i].key.place);
            continue;
        }
        pairs[count] = written[i];
        count += !child || lay_branch(reader, child, &pairs[count], true);
    }
    for (struct branch *child = branch->children; child; child = child->next)
        if (!child->visited)
            count += lay_branch(reader, child, &pairs[count], false);
    if (count || written_count)
        *node = (struct tenancy_yaml){node->place, TENANCY_YAML_MAP, count, .pairs = pairs};
    return count > 0;
}

static size_t read_file(struct tenancy_reader *reader, const struct tenancy_yaml *root,
                        const struct tenancy_yaml **items)
{
    const struct tenancy_yaml *version = tenancy_yaml_find(root, "version");
    struct written_change file = {0};

    if (version && (version->kind != TENANCY_YAML_TEXT || strcmp(version->text, "1") != 0)) {
        tenancy_fault(reader, &version->place,
                      "this release reads version 1 of the overlay; a later one wrote this");
        return 0;
    }
    reader->key = "changes";
    if (!tenancy_read(reader, root, &file_type, &file) || !file.value)
        return 0;
    return tenancy_expect_list(reader, file.value, items);
}

struct changes {
    struct change *items;
    size_t count;
};

static void lay_round(struct tenancy_reader *reader, const struct tenancy_yaml *platform,
                      struct tenancy_yaml *tree, struct changes changes, size_t round)
{
    struct branch root = {.key = "", .last = &root.children};
    struct tenancy_map made = {0};

    EACH (change, &changes) {
        if (!change->rule || change->round != round)
            continue;
        const char *why = round < PLATFORM_ROUND ? change_make_account(reader, tree, &made, change)
                          : round == PLATFORM_ROUND ? NULL
                          : round == DEPARTMENT_ROUND
                              ? change_divide(reader, tree, change)
                              : beyond_tenant(reader, platform, tree, change);
        if (why)
            set_aside(reader, change, why);
        else
            plant(reader, &root, change);
    }
    if (root.children)
        lay_below(reader, &root, tree);
}

struct tenancy_yaml overlay_lay(struct tenancy_reader *reader, struct tenancy_yaml *written,
                                const struct tenancy_yaml *overlay)
{
    const struct tenancy_yaml *items = NULL;
    size_t count = read_file(reader, overlay, &items);
    struct tenancy_overlay *kept = tenancy_arena_alloc(reader->arena, 1, sizeof(*kept));
    struct change *changes = tenancy_arena_alloc(reader->scratch, count, sizeof(*changes));
    struct tenancy_yaml tree = *written;
    size_t last_round = PLATFORM_ROUND;

    if (!kept || !changes ||
        !(kept->changes = tenancy_arena_alloc(reader->arena, count, sizeof(*kept->changes))))
        return tree;
    kept->count = count;
    kept->holds_over = reader->holds_over;
    reader->policy->overlay = kept;
    for (size_t i = 0; i < count; i++) {
        kept->changes[i] = (struct tenancy_change){.path = "?", .place = items[i].place};
        changes[i].outcome = &kept->changes[i];
        if (read_change(reader, &items[i], &changes[i]) && is_due(reader, kept, &changes[i]))
            changes[i].round = round_of(&changes[i]);
        else
            changes[i].rule = NULL;
    }
    for (size_t round = 0; round <= last_round; round++) {
        lay_round(reader, written, &tree, (struct changes){changes, count}, round);
        if (round == PLATFORM_ROUND)
            *written = tree;
        EACH_OF (change, changes, round == PLATFORM_ROUND ? count : 0) {
            if (change->round == TIGHTENING_ROUND)
                change->round += change_depth(reader, written, change);
            last_round = amount_max(last_round, change->round);
        }
    }
    reader->key = NULL;
    return tree;
}
