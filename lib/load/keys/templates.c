#include "load/keys/sections.h"

#include "base/path.h"

#include <stdlib.h>
#include <string.h>

#define OF(type) (1U << TENANCY_##type)

static TENANCY_READS(read_mode)
{
    const char *text = tenancy_expect_text(reader, node);
    if (!text)
        return false;
    const char *digits = text + (strncmp(text, "0o", 2) == 0 ? 2 : 0);
    size_t length = strspn(digits, "01234567");
    unsigned long mode = strtoul(digits, NULL, 8);
    if (length < 3 || digits[length] || mode > 07777)
        return tenancy_fault(reader, &node->place, "'%s' is not a mode; write it like 0770 or 2770",
                             tenancy_say_text(text).text);
    *(uint32_t *)field = (uint32_t)mode;
    return true;
}

static const struct tenancy_type mode_type = {TENANCY_SCALAR, .read = read_mode};

#define CREATION(field) FIELD(struct tenancy_creation, field)
static const struct tenancy_key creation_keys[] = {
    {"owner", &pattern_type, CREATION(owner), "A user's name or number; root if left out."},
    {"group", &pattern_type, CREATION(group), "A group's name or number; root if left out."},
    {"mode", &mode_type, CREATION(mode), "In octal; 0770 if left out."},
    {0},
};

static TENANCY_READS(read_creation)
{
    *(struct tenancy_creation *)field =
        (struct tenancy_creation){.mode = 0770, .place = node->place};
    return tenancy_read_keys(reader, node, type, field);
}

static const struct tenancy_type creation_type = {TENANCY_RECORD, .read = read_creation,
                                                  .keys = creation_keys};

static TENANCY_READS(read_tenant_name)
{
    const char *name = tenancy_expect_name(reader, node, TENANCY_ACCOUNT_NAME, "tenant");
    if (!name)
        return false;
    const struct tenancy_policy *policy = reader->policy;
    const struct tenancy_account *account = tenancy_map_find(&policy->accounts, name);
    if (!account)
        return tenancy_fault_unknown(reader, &node->place, "tenant", name, policy->tenants,
                                     policy->tenant_count, sizeof(*policy->tenants));
    *(const char **)field = name;
    return true;
}

static const struct tenancy_type tenant_name_type = {TENANCY_SCALAR, .read = read_tenant_name};
static const struct tenancy_type tenant_names_type = {TENANCY_LIST, .read = tenancy_read_strings,
                                                      .item = &tenant_name_type};

static TENANCY_READS(read_one_source)
{
    return tenancy_expect_text(reader, node) && tenancy_read(reader, node, &patterns_type, field);
}

static const struct tenancy_type source_type = {TENANCY_SCALAR, .read = read_one_source};
static const struct tenancy_type type_type = {TENANCY_SCALAR, .read = tenancy_read_choice,
                                              .choices = tenancy_volume_types};

#define TEMPLATE(field) FIELD(struct tenancy_template, field)
static const struct tenancy_key template_keys[] = {
    {"type", &type_type, TEMPLATE(type), "What is mounted.", .required = true},
    {"title", &tenancy_prose_type, TEMPLATE(title), "A short name for people."},
    {"description", &tenancy_prose_type, TEMPLATE(description), "What it is for."},
    {"tenants", &tenant_names_type, TEMPLATE(tenants), "Who may use it; all if left out."},
    {"variables", &variables_type, WHOLE_STRUCT, "What tenants and users fill in."},
    {"source", &source_type, TEMPLATE(sources), "A directory on the node; for nfs, HOST:/PATH."},
    {"sources", &patterns_type, TEMPLATE(sources), "The directories that a projection copies."},
    {"target", &pattern_type, TEMPLATE(target), "Where the job sees it.", .required = true},
    {"size", &pattern_type, TEMPLATE(size), "The most that a scratch, tmpfs or projection holds."},
    {"options", &patterns_type, TEMPLATE(options), "noexec; for nfs, also those of nfs(5)."},
    {"read_only", &tenancy_flag_type, TEMPLATE(read_only), "Is the job kept from writing?"},
    {"create", &creation_type, TEMPLATE(create), "Makes the source of a bind if it is missing."},
    {"env", &env_type, TEMPLATE(env), "Environment variables for the job."},
    {"metered_as", &tenancy_name_type, TEMPLATE(metered_as), "The kind of storage, for prices."},
    {0},
};
static const struct tenancy_type template_type = {TENANCY_RECORD, .keys = template_keys,
                                                  .name = "volume_template"};

static bool check_keys_of_type(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                               const struct tenancy_template *template)
{
    const struct {
        const char *key;
        unsigned taken_by;
        unsigned needed_by;
    } rules[] = {
        {"source", OF(SCRATCH) | OF(BIND) | OF(NFS), OF(SCRATCH) | OF(BIND) | OF(NFS)},
        {"sources", OF(PROJECTION), OF(PROJECTION)},
        {"size", OF(SCRATCH) | OF(TMPFS) | OF(PROJECTION), OF(TMPFS)},
        {"create", OF(BIND), 0},
        {"read_only", OF(BIND) | OF(NFS) | (template->read_only ? OF(PROJECTION) : ~OF(PROJECTION)),
         0},
    };
    const char *type = tenancy_volume_types[template->type];
    unsigned bit = 1U << template->type;
    bool good = true;
    EACH_OF (rule, rules, COUNT_OF(rules)) {
        const struct tenancy_yaml *value = tenancy_yaml_find(node, rule->key);
        if (value && !(rule->taken_by & bit))
            good = tenancy_fault(reader, &value->place, "a template of type %s takes no '%s'", type,
                                 rule->key);
        else if ((!value || value->count == 0) && (rule->needed_by & bit))
            good = tenancy_fault(reader, &template->place, "template %s of type %s needs '%s'",
                                 template->name, type, rule->key);
    }
    return good;
}

static bool check_scratch(struct tenancy_reader *reader, const struct tenancy_template *template)
{
    if (template->type != TENANCY_SCRATCH || template->sources.count == 0)
        return true;
    const struct tenancy_pattern *source = template->sources.items;
    return !strstr(source->written, TENANCY_JOB_ID_MARK) ||
           tenancy_fault(reader, &source->place,
                         "leave ${JOB_ID} out of a scratch source: each job gets a directory of "
                         "its own in it");
}

static bool read_template(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                          struct tenancy_template *template)
{
    void *context = reader->context;
    reader->context = template;
    template->type = TENANCY_VOLUME_TYPES;
    bool good = tenancy_read(reader, node, &template_type, template);
    reader->context = context;
    if (template->type == TENANCY_VOLUME_TYPES)
        return false;
    good &= check_keys_of_type(reader, node, template);
    return good && !reader->arena->failed && check_scratch(reader, template) &&
           volume_try(reader, &(struct tenancy_volume){.template = template}, NULL);
}

static struct tenancy_templates *templates_of(struct tenancy_reader *reader,
                                              struct tenancy_policy *policy)
{
    if (!policy->templates)
        policy->templates = tenancy_arena_alloc(reader->arena, 1, sizeof(*policy->templates));
    return (struct tenancy_templates *)policy->templates;
}

static TENANCY_READS(read_templates)
{
    struct tenancy_templates *templates = templates_of(reader, field);
    size_t count = tenancy_expect_map(reader, node);
    if (!templates || count == 0)
        return templates != NULL;
    templates->items = tenancy_arena_alloc(reader->arena, count, sizeof(*templates->items));
    if (!templates->items || !tenancy_map_reserve(&templates->by_name, reader->arena, count))
        return false;

    bool good = true;
    EACH_OF (pair, node->pairs, count) {
        const char *name = tenancy_expect_name(reader, &pair->key, TENANCY_PLAIN_NAME, "template");
        struct tenancy_template *template = &templates->items[templates->count];
        if (!tenancy_map_put(&templates->by_name, reader->arena, name, template)) {
            good = false;
            continue;
        }
        templates->count++;
        *template = (struct tenancy_template){.name = name, .place = pair->key.place};
        template->faulty = !read_template(reader, &pair->value, template);
        good &= !template->faulty;
    }
    return good;
}

const struct tenancy_type volume_templates_type = {TENANCY_TABLE, .read = read_templates,
                                                   .item = &template_type};

/* A directory, or HOST:/PATH. */
static TENANCY_READS(read_root)
{
    const char *text = NULL;
    if (!tenancy_read(reader, node, &tenancy_text_type, &text))
        return false;
    char *root = tenancy_arena_strdup(reader->arena, text);
    if (!root)
        return false;
    char *path = strchr(root, '/');
    if (!path || (path != root && path[-1] != ':') || !path_tidy(path) || strpbrk(root, ",$"))
        return tenancy_fault(reader, &node->place,
                             "'%s' must be an absolute path with no variable, comma, . or .., or "
                             "HOST:/PATH",
                             tenancy_say_text(text).text);
    *(const char **)field = root;
    return true;
}

static const struct tenancy_type root_type = {TENANCY_SCALAR, .read = read_root};
static const struct tenancy_type roots_type = {TENANCY_LIST, .read = tenancy_read_strings,
                                               .item = &root_type};

static TENANCY_READS(read_roots)
{
    struct tenancy_templates *templates = templates_of(reader, field);
    return templates && tenancy_read(reader, node, &roots_type, &templates->roots);
}

const struct tenancy_type volume_roots_type = {TENANCY_LIST, .read = read_roots,
                                               .item = &tenancy_text_type};
