#include "load/keys/sections.h"

#include "base/date.h"
#include "base/list.h"
#include "base/quantity.h"
#include "model/allocation.h"

#include <stdlib.h>
#include <string.h>

#define ALPHANUMERIC "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

enum {
    MINUTES_PER_DAY = 24 * 60,
    MAX_YEARS = 100,
};

static TENANCY_READS(read_timezone)
{
    if (!tenancy_read(reader, node, &tenancy_text_type, field))
        return false;
    const char *name = *(const char **)field;
    if (name[0] == '/' || name[strspn(name, ALPHANUMERIC "/_+-")])
        return tenancy_fault(reader, &node->place,
                             "'%s' is not a time zone; write it like Europe/Berlin or UTC",
                             tenancy_say_text(name).text);
    return true;
}
const struct tenancy_type timezone_type = {TENANCY_SCALAR, .read = read_timezone};

static TENANCY_READS(read_command)
{
    if (!tenancy_read(reader, node, &tenancy_text_type, field))
        return false;
    if (**(const char **)field != '/')
        return tenancy_fault(reader, &node->place, "%s must be the absolute path of a program",
                             reader->key);
    return true;
}
const struct tenancy_type program_type = {TENANCY_SCALAR, .read = read_command};

static int months_in(const char *unit)
{
    if (list_has_in_any_case("y,yr,year,years", unit))
        return 12;
    return list_has_in_any_case("mo,month,months", unit) ? 1 : 0;
}

static TENANCY_READS(read_term)
{
    const char *text = tenancy_expect_text(reader, node);
    struct tenancy_term *term = field;
    char *unit = NULL;
    uint64_t minutes = 0;

    if (!text)
        return false;
    long count = strtol(text, &unit, 10);
    int months = months_in(unit + strspn(unit, " "));
    if (months && count > 0 && count <= MAX_YEARS * 12 / months)
        *term = (struct tenancy_term){.months = (int)count * months, .place = node->place};
    else if (!months && *unit && !tenancy_parse_minutes(text, &minutes) && minutes &&
             minutes % MINUTES_PER_DAY == 0 && minutes / MINUTES_PER_DAY <= MAX_YEARS * 366ULL)
        *term = (struct tenancy_term){0, (int)(minutes / MINUTES_PER_DAY), node->place};
    else
        return tenancy_fault(reader, &node->place,
                             "'%s' is not a term from a day to %d years; write it like 1y, "
                             "6 months or 90d",
                             tenancy_say_text(text).text, MAX_YEARS);
    return true;
}
static const struct tenancy_type term_type = {TENANCY_SCALAR, .read = read_term};

static const struct tenancy_type boost_type = {TENANCY_SCALAR, tenancy_read_bounded, .most = 1000};

static const struct tenancy_key high_priority_keys[] = {
    {"partitions", &tenancy_names_type, FIELD(struct tenancy_high_priority, partitions),
     "The partitions open to NAME-hi; the type's if left out."},
    {"boost", &boost_type, FIELD(struct tenancy_high_priority, boost),
     "Levels of priority added to jobs in NAME-hi; 10 if left out."},
    {0},
};
static const struct tenancy_type high_priority_type = {TENANCY_RECORD, .keys = high_priority_keys};

#define TYPE_KEY(name, type, text)                                                                 \
    {                                                                                              \
#name, &(type), FIELD(struct tenancy_allocation_type, name), text                          \
    }
#define KEYS_OF_EVERY_TYPE                                                                         \
    TYPE_KEY(partitions, tenancy_names_type, "The partitions it may use; all if left out."),       \
        TYPE_KEY(qos, tenancy_account_names_type,                                                  \
                 "The QOS it is given and may use; any if left out.")
static const struct tenancy_key plain_keys[] = {KEYS_OF_EVERY_TYPE, {0}};
static const struct tenancy_key high_keys[] = {
    KEYS_OF_EVERY_TYPE,
    TYPE_KEY(high_priority, high_priority_type, "What differs for the account NAME-hi."),
    {0}};
static const struct tenancy_key term_keys[] = {
    KEYS_OF_EVERY_TYPE, TYPE_KEY(lasts, term_type, "How long a grant lasts; 1y if left out."), {0}};
static const struct tenancy_type entry_types[] = {
    {TENANCY_RECORD, .keys = plain_keys},
    [HAS_HIGH_PRIORITY] = {TENANCY_RECORD, .keys = high_keys},
    [HAS_TERM] = {TENANCY_RECORD, .keys = term_keys},
};

#define FREE(id, name, traits, text)                                                               \
    {name, &entry_types[(traits) & (HAS_HIGH_PRIORITY | HAS_TERM)],                                \
     FIELD(struct tenancy_allocation_types, of[TENANCY_##id]), text},
#define METERED(id, name, key_ending, months, traits, text) FREE(id, name, traits, text)
static const struct tenancy_key types_keys[] = {ALLOCATION_KINDS(METERED, FREE){0}};

static TENANCY_READS(read_types)
{
    struct tenancy_policy *policy = field;
    struct tenancy_allocation_types *types = tenancy_arena_alloc(reader->arena, 1, sizeof(*types));

    policy->allocation_types = types;
    return types && tenancy_read_keys(reader, node, type, types);
}
const struct tenancy_type allocation_types_type = {TENANCY_RECORD, read_types, .keys = types_keys};

static const struct tenancy_key cluster_keys[] = {
    {"title", &tenancy_prose_type, FIELD(struct tenancy_cluster, title), "A name for people."},
    {"region", &tenancy_text_type, FIELD(struct tenancy_cluster, region), "A label."},
    {"zone", &tenancy_text_type, FIELD(struct tenancy_cluster, zone), "A label."},
    {"owner", &tenancy_account_name_type, FIELD(struct tenancy_cluster, owner),
     "The one tenant that may use this cluster."},
    {0},
};
static const struct tenancy_type cluster_type = {TENANCY_RECORD, .keys = cluster_keys};

static TENANCY_READS(read_clusters)
{
    enum {
        MAX_CLUSTERS = 1000
    };
    struct tenancy_policy *policy = field;
    size_t count = tenancy_expect_map(reader, node);

    if (count > MAX_CLUSTERS)
        return tenancy_fault(reader, &node->place, "there are over %d clusters", MAX_CLUSTERS);
    policy->clusters = tenancy_arena_alloc(reader->arena, count, sizeof(*policy->clusters));
    for (size_t i = 0; policy->clusters && i < count; i++) {
        const struct tenancy_yaml *key = &node->pairs[i].key;
        struct tenancy_cluster cluster = {.place = key->place};

        cluster.name = tenancy_expect_name(reader, key, TENANCY_ACCOUNT_NAME, "cluster");
        tenancy_read(reader, &node->pairs[i].value, type->item, &cluster);
        if (cluster.name && tenancy_cluster_find(policy, cluster.name))
            tenancy_fault(reader, &key->place, "cluster '%s' is given twice", cluster.name);
        else if (cluster.name)
            policy->clusters[policy->cluster_count++] = cluster;
    }
    return true;
}
const struct tenancy_type clusters_type = {TENANCY_TABLE, read_clusters, .item = &cluster_type};

static TENANCY_READS(read_cluster_name)
{
    const struct tenancy_policy *policy = reader->policy;
    const char *name = tenancy_expect_name(reader, node, TENANCY_ACCOUNT_NAME, "cluster");

    if (!name)
        return false;
    if (!policy->cluster_count)
        return tenancy_fault(reader, &node->place,
                             "cluster '%s' is not in the policy's list of clusters", name);
    if (!tenancy_cluster_find(policy, name))
        return tenancy_fault_unknown(reader, &node->place, "cluster", name, policy->clusters,
                                     policy->cluster_count, sizeof(*policy->clusters));
    *(const char **)field = name;
    return true;
}
const struct tenancy_type cluster_name_type = {TENANCY_SCALAR, .read = read_cluster_name};
const struct tenancy_type cluster_names_type = {TENANCY_LIST, tenancy_read_strings,
                                                .item = &cluster_name_type};

struct tenancy_allocation *allocation_of(struct tenancy_reader *reader, void *field)
{
    struct tenancy_account *account = field;

    if (!account->allocation) {
        account->allocation = tenancy_arena_alloc(reader->arena, 1, sizeof(*account->allocation));
        if (account->allocation)
            account->allocation->kind = TENANCY_NO_ALLOCATION;
    }
    return account->allocation;
}

static TENANCY_READS(read_kind)
{
    struct tenancy_allocation *allocation = allocation_of(reader, field);

    if (!allocation)
        return false;
    allocation->place = node->place;
    return tenancy_read_choice(reader, node, type, &allocation->kind);
}
const struct tenancy_type allocation_kind_type = {TENANCY_SCALAR, read_kind,
                                                  .choices = tenancy_allocation_kinds};

static TENANCY_READS(read_starts)
{
    struct tenancy_allocation *allocation = allocation_of(reader, field);
    const char *text = tenancy_expect_text(reader, node);

    if (!allocation || !text)
        return false;
    struct tenancy_written_time written;
    const char *complaint = tenancy_parse_time(text, &written);
    if (complaint || !written.is_day)
        return tenancy_fault(reader, &node->place, "starts: '%s' %s", tenancy_say_text(text).text,
                             complaint ? complaint : "is not a day; leave out the time");
    allocation->starts =
        (struct tenancy_number){(uint64_t)written.clock / 60 / MINUTES_PER_DAY, node->place};
    return true;
}
const struct tenancy_type allocation_starts_type = {TENANCY_SCALAR, .read = read_starts};

static TENANCY_READS(read_lasts)
{
    struct tenancy_allocation *allocation = allocation_of(reader, field);
    return allocation && read_term(reader, node, type, &allocation->lasts);
}
const struct tenancy_type allocation_lasts_type = {TENANCY_SCALAR, .read = read_lasts};

static TENANCY_READS(read_project_cluster)
{
    struct tenancy_allocation *allocation = allocation_of(reader, field);

    if (!allocation)
        return false;
    allocation->cluster_place = node->place;
    return read_cluster_name(reader, node, type, &allocation->cluster);
}
const struct tenancy_type allocation_cluster_type = {TENANCY_SCALAR, .read = read_project_cluster};
