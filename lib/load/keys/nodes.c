
#include "model/nodes.h"
#include "base/hostlist.h"
#include "load/keys/sections.h"
#include "model/allocation.h"
#include "model/overlay.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_TAGS = 32,          /* of one node */
    MOST_MENTIONS = 1 << 17, /* of nodes, in all entries together */
};

struct spreading {
    struct tenancy_reader *reader;
    struct tenancy_nodes *nodes;
    struct tenancy_node_rule **last;
    struct tenancy_node_rule entry;
    size_t mentions;
    bool stopped; /* by a fault that has been reported */
};

static TENANCY_READS(read_owner)
{
    const struct tenancy_policy *policy = reader->policy;
    const char *name = tenancy_expect_name(reader, node, TENANCY_ACCOUNT_NAME, "tenant");
    const struct tenancy_account *account = name ? tenancy_map_find(&policy->accounts, name) : NULL;
    struct tenancy_node_rule *rule = field;

    if (!account)
        return name && tenancy_fault_unknown(reader, &node->place, "tenant", name, policy->tenants,
                                             policy->tenant_count, sizeof(*policy->tenants));
    if (account != &account->tenant->account)
        return tenancy_fault(reader, &node->place,
                             "'%s' is a project; a node's owner is a tenant, such as '%s'", name,
                             account->tenant->account.name);
    rule->owner = account->tenant;
    rule->owner_place = node->place;
    return true;
}

static TENANCY_READS(read_owner_user)
{
    struct tenancy_node_rule *rule = field;
    const char *name = tenancy_expect_person(reader, node);

    if (name && *name == '@')
        return tenancy_fault(reader, &node->place,
                             "owner_user is one user; give a group's nodes to its tenant");
    if (name && rule->owner)
        return tenancy_fault(reader, &node->place, "give owner or owner_user, not both");
    rule->owner_user = name;
    rule->owner_place = node->place;
    return name != NULL;
}

static const char *tag_with_key(const struct tenancy_names *tags, const char *tag)
{
    size_t length = strcspn(tag, "=");

    for (size_t i = 0; i < tags->count; i++)
        if (strcspn(tags->items[i], "=") == length && strncmp(tags->items[i], tag, length) == 0)
            return tags->items[i];
    return NULL;
}

/* `rack: r1`, `ssd` and, as --constraint spells it, `rack=r1`. */
static const char *read_tag(struct tenancy_reader *reader, const struct tenancy_yaml_pair *pair)
{
    const char *sign = strchr(pair->key.text, '=');
    struct tenancy_yaml key = pair->key;
    struct tenancy_yaml value = pair->value;

    if (sign && value.kind == TENANCY_YAML_NOTHING) {
        key.count = (uint32_t)(sign - key.text);
        value = (struct tenancy_yaml){key.place, TENANCY_YAML_TEXT, pair->key.count - key.count - 1,
                                      .text = sign + 1};
        if (!(key.text = tenancy_arena_copy(reader->scratch, key.text, key.count)))
            return NULL;
    }
    const char *name = tenancy_expect_name(reader, &key, TENANCY_PLAIN_NAME, "tag");
    if (value.kind == TENANCY_YAML_NOTHING)
        return name;
    const char *text = tenancy_expect_name(reader, &value, TENANCY_PLAIN_NAME, "tag");
    return name && text ? tenancy_arena_printf(reader->arena, "%s=%s", name, text) : NULL;
}

static TENANCY_READS(read_tags)
{
    struct tenancy_names *tags = field;
    const struct tenancy_yaml_pair *pairs = NULL;
    size_t count = expect_entries(reader, node, &pairs);

    if (count > MOST_TAGS)
        return tenancy_fault(reader, &node->place, "more than the limit of %d tags", MOST_TAGS);
    tags->place = node->place;
    tags->items = tenancy_arena_alloc(reader->arena, count, sizeof(*tags->items));
    for (size_t i = 0; tags->items && i < count; i++) {
        const char *tag = read_tag(reader, &pairs[i]);
        if (tag && tag_with_key(tags, tag))
            tenancy_fault(reader, &pairs[i].key.place, "tag '%s' is given twice", tag);
        else if (tag)
            tags->items[tags->count++] = tag;
    }
    return tags->count == count;
}

static const struct tenancy_type owner_type = {TENANCY_SCALAR, .read = read_owner};
static const struct tenancy_type owner_user_type = {TENANCY_SCALAR, .read = read_owner_user};
static const struct tenancy_type tags_type = {TENANCY_ENTRIES, .read = read_tags,
                                              .item = &tenancy_name_type};

#define RULE(field) FIELD(struct tenancy_node_rule, field)

static const struct tenancy_key node_keys[] = {
    {"owner", &owner_type, WHOLE_STRUCT, "The only tenant whose jobs run there."},
    {"owner_user", &owner_user_type, WHOLE_STRUCT, "The only user whose jobs run there."},
    {"tags", &tags_type, RULE(tags), "Keys and values, for --constraint=KEY=VALUE."},
    {"gpu_sharing", &tenancy_switch_type, RULE(gpu_sharing), "Allows shard and mps jobs there."},
    {"cluster", &cluster_name_type, RULE(cluster), "Their cluster, if the policy has several."},
    {0},
};
static const struct tenancy_type entry_type = {TENANCY_RECORD, .keys = node_keys};

static bool clash(struct spreading *spreading, const char *name, const char *what,
                  const struct tenancy_place *earlier)
{
    spreading->stopped = true;
    return tenancy_fault(spreading->reader, &spreading->entry.place,
                         "node %s already has %s, from %s:%" PRIu32, name, what, earlier->file,
                         earlier->line);
}

static bool add_tags(struct spreading *spreading, struct tenancy_node_rule *rule)
{
    const struct tenancy_names *more = &spreading->entry.tags;
    size_t count = rule->tags.count + more->count;

    if (!more->count || !rule->tags.count) {
        rule->tags = more->count ? *more : rule->tags;
        return true;
    }
    if (count > MOST_TAGS)
        return clash(spreading, rule->name, "too many tags for these", &rule->tags.place);
    const char **items = tenancy_arena_alloc(spreading->reader->arena, count, sizeof(*items));
    for (size_t i = 0; items && i < count; i++) {
        items[i] = i < more->count ? more->items[i] : rule->tags.items[i - more->count];
        const char *other = i < more->count ? tag_with_key(&rule->tags, items[i]) : NULL;
        if (other)
            return clash(spreading, rule->name, other, &rule->tags.place);
    }
    if (items)
        rule->tags = (struct tenancy_names){items, count, rule->tags.place};
    return items != NULL;
}

static bool combine(struct spreading *spreading, struct tenancy_node_rule *rule)
{
    const struct tenancy_node_rule *entry = &spreading->entry;

    if (entry->owner_place.line && rule->owner_place.line)
        return clash(spreading, rule->name, "an owner", &rule->owner_place);
    if (entry->gpu_sharing.place.line && rule->gpu_sharing.place.line)
        return clash(spreading, rule->name, "gpu_sharing", &rule->gpu_sharing.place);
    if (entry->owner_place.line) {
        rule->owner = entry->owner;
        rule->owner_user = entry->owner_user;
        rule->owner_place = entry->owner_place;
    }
    if (entry->gpu_sharing.place.line)
        rule->gpu_sharing = entry->gpu_sharing;
    return add_tags(spreading, rule);
}

static void take_entry(const struct tenancy_node_rule *entry, struct tenancy_node_rule *rule)
{
    struct tenancy_node_rule old = *rule;

    *rule = *entry;
    rule->name = old.name;
    rule->next = old.next;
    rule->namesake = old.namesake;
}

static bool same_place(const struct tenancy_place *a, const struct tenancy_place *b)
{
    return a->file == b->file && a->line == b->line && a->column == b->column;
}

static bool spread(const char *name, void *context)
{
    struct spreading *spreading = context;
    struct tenancy_reader *reader = spreading->reader;
    const struct tenancy_node_rule *entry = &spreading->entry;
    struct tenancy_node_rule *first = tenancy_map_find(&spreading->nodes->by_name, name);
    struct tenancy_node_rule *rule = first;

    if (++spreading->mentions > MOST_MENTIONS || tenancy_name_trouble(name, TENANCY_PLAIN_NAME))
        return false;
    while (rule && !tenancy_node_rule_holds_on(rule, entry->cluster))
        rule = rule->namesake;
    if (rule && same_place(&rule->place, &entry->place))
        return true;
    if (rule && !tenancy_overlay_wrote(&entry->place))
        return combine(spreading, rule);
    /* A change stands for all that is said of its nodes, since it could take nothing back else. */
    if (rule) {
        if (!tenancy_overlay_wrote(&rule->place))
            overlay_hides(reader->policy, reader->notes, &entry->place, &rule->place);
        take_entry(entry, rule);
        return true;
    }
    rule = tenancy_arena_alloc(reader->arena, 1, sizeof(*rule));
    name = first ? first->name : tenancy_arena_strdup(reader->arena, name);
    if (!tenancy_map_put(&spreading->nodes->by_name, reader->arena, name, rule))
        return false;
    *rule = (struct tenancy_node_rule){.name = name, .namesake = first};
    take_entry(entry, rule);
    *spreading->last = rule;
    spreading->last = &rule->next;
    return true;
}

static void index_tags(struct tenancy_reader *reader, struct tenancy_nodes *nodes,
                       const struct tenancy_names *tags)
{
    for (size_t i = 0; i < tags->count; i++) {
        const char *tag = tags->items[i];
        const char *sign = strchr(tag, '=');
        const char *key =
            sign ? tenancy_arena_copy(reader->arena, tag, (size_t)(sign - tag) + 1) : tag;
        tenancy_map_put(&nodes->tags, reader->arena, key, nodes);
    }
}

static bool read_entry(struct spreading *spreading, const struct tenancy_yaml_pair *pair)
{
    struct tenancy_reader *reader = spreading->reader;
    struct tenancy_node_rule *entry = &spreading->entry;

    *entry = (struct tenancy_node_rule){.place = pair->key.place};
    reader->key = pair->key.text;
    if (!tenancy_read(reader, &pair->value, &entry_type, entry))
        return false;
    if (!entry->cluster && reader->policy->cluster_count > 1)
        return tenancy_fault(reader, &entry->place,
                             "with several clusters, nodes must name their 'cluster'");
    if (entry->owner &&
        !tenancy_account_on_cluster(reader->policy, &entry->owner->account, entry->cluster))
        return tenancy_fault(reader, &entry->owner_place, "tenant '%s' is not on cluster '%s'",
                             entry->owner->account.name, entry->cluster);
    spreading->nodes->any_owned |= entry->owner_place.line != 0;
    index_tags(reader, spreading->nodes, &entry->tags);

    size_t before = spreading->mentions;
    spreading->stopped = false;
    if (tenancy_hostlist_each(pair->key.text, spread, spreading) && spreading->mentions > before)
        return true;
    if (spreading->stopped)
        return false;
    if (spreading->mentions > MOST_MENTIONS)
        return tenancy_fault(reader, &entry->place, "more than the limit of %d nodes in all",
                             MOST_MENTIONS);
    return tenancy_fault(reader, &entry->place,
                         "'%s' is not a list of at most %d nodes, such as n1 or gpu[01-04,07]",
                         tenancy_say_text(pair->key.text).text, TENANCY_MAX_HOSTS);
}

static TENANCY_READS(read_nodes)
{
    struct tenancy_nodes *nodes = tenancy_arena_alloc(reader->arena, 1, sizeof(*nodes));
    size_t count = tenancy_expect_map(reader, node);
    bool good = true;

    if (!nodes)
        return false;
    nodes->place = node->place;
    ((struct tenancy_policy *)field)->nodes = nodes;
    struct spreading spreading = {.reader = reader, .nodes = nodes, .last = &nodes->first};
    for (int overlaid = 0; overlaid < 2; overlaid++)
        for (size_t i = 0; i < count && spreading.mentions <= MOST_MENTIONS; i++)
            if (tenancy_overlay_wrote(&node->pairs[i].key.place) == overlaid)
                good &= read_entry(&spreading, &node->pairs[i]);
    return good;
}

const struct tenancy_type nodes_type = {TENANCY_TABLE, .read = read_nodes, .item = &entry_type};
