#include "admit/closed.h"

#include "base/list.h"
#include "model/nodes.h"

enum {
    LONGEST_CONSTRAINT = 512, /* it is read once for each node */
    LONGEST_TAG = 130,
    MOST_DEPTH = 8,
};

#define OPERATORS "&,|()[]* \t"
#define MODEL_KEY "gpu="

/* As a100, or as gpu=a100. */
static bool has_model(const struct tenancy_shape *shape, struct span name)
{
    if (name.length > strlen(MODEL_KEY) && !strncmp(name.text, MODEL_KEY, strlen(MODEL_KEY)))
        name = (struct span){name.text + strlen(MODEL_KEY), name.length - strlen(MODEL_KEY)};
    for (size_t i = 0; shape && i < shape->gres_count; i++)
        if (shape->gres[i].type && !strcmp(shape->gres[i].name, "gpu") &&
            span_is(name, shape->gres[i].type))
            return true;
    return false;
}

static bool is_model(const struct tenancy_facts *facts, struct span name)
{
    EACH_OF (partition, facts->partitions, facts->partition_count)
        EACH_OF (set, partition->sets, partition->set_count)
            if (has_model(set->shape, name))
                return true;
    return false;
}

/* A feature of the site's own keeps its meaning, whatever else goes by its name. */
static bool is_tag(const struct tenancy_policy *policy, const struct tenancy_facts *facts,
                   struct span name)
{
    const char *sign = memchr(name.text, '=', name.length);
    size_t length = sign ? (size_t)(sign - name.text) + 1 : name.length;
    char key[LONGEST_TAG + 1] = "";

    if (length > LONGEST_TAG)
        return false;
    memcpy(key, name.text, length);
    if (!(policy->nodes && tenancy_map_find(&policy->nodes->tags, key)) && !is_model(facts, name))
        return false;
    EACH_OF (node, facts->nodes, facts->node_count)
        if (list_has(node->features, name))
            return false;
    return true;
}

static bool names_a_tag(const struct tenancy_policy *policy, const struct tenancy_facts *facts,
                        struct span term)
{
    EACH_OF (at, term.text, term.length) {
        struct span name = {at, strcspn(at, OPERATORS)};
        if (name.length && is_tag(policy, facts, name))
            return true;
        at += name.length;
    }
    return false;
}

struct reading {
    const char *at;
    const struct tenancy_node *node; /* NULL: only the form is checked */
    const struct tenancy_node_rule *rule;
    bool malformed;
};

static bool holds(const struct reading *reading, struct span name)
{
    for (size_t i = 0; reading->rule && i < reading->rule->tags.count; i++)
        if (span_is(name, reading->rule->tags.items[i]))
            return true;
    return reading->node &&
           (has_model(reading->node->shape, name) || list_has(reading->node->features, name));
}

/* The terms go into the job's stamp. */
static bool is_plain(struct span name)
{
    for (size_t i = 0; i < name.length; i++)
        if (name.text[i] <= ' ' || name.text[i] > '~' || strchr(":;", name.text[i]))
            return false;
    return name.length;
}

/* Operands joined by one kind of operator: releases of Slurm differ on a&b|c. */
static bool read_group(struct reading *reading, int depth)
{
    bool all = true, any = false, has_and = false, has_or = false;

    for (;; reading->at++) {
        struct span name = {reading->at, strcspn(reading->at, OPERATORS)};
        bool value = false;
        if (*reading->at == '(' && depth < MOST_DEPTH) {
            reading->at++;
            value = read_group(reading, depth + 1);
            reading->malformed |= *reading->at != ')';
            reading->at += *reading->at == ')';
        } else {
            reading->malformed |= !is_plain(name);
            reading->at += name.length;
            value = holds(reading, name);
        }
        all &= value;
        any |= value;
        if (!*reading->at || !strchr("&,|", *reading->at))
            break;
        *(*reading->at == '|' ? &has_or : &has_and) = true;
    }
    reading->malformed |= (has_and && has_or) || (!depth && *reading->at);
    return has_or ? any : all;
}

/* The length up to the first of `stops` that is outside all brackets. */
static size_t span_outside(const char *text, const char *stops)
{
    size_t length = 0;

    for (int depth = 0; text[length] && (depth || !strchr(stops, text[length])); length++)
        depth += (strchr("([", text[length]) != NULL) - (strchr(")]", text[length]) != NULL);
    return length;
}

bool tags_part(const struct tenancy_policy *policy, const struct tenancy_facts *facts,
               const char *constraint, struct tenancy_arena *arena, struct tag_terms *terms)
{
    size_t length = strnlen(constraint, LONGEST_CONSTRAINT + 1);

    *terms = (struct tag_terms){.slurms = constraint};
    if (length > LONGEST_CONSTRAINT ||
        !names_a_tag(policy, facts, (struct span){constraint, length}))
        return true;
    terms->slurms = NULL;
    const char *stops = constraint[span_outside(constraint, "|")] ? "" : "&,";
    for (const char *at = constraint; at <= constraint + length; at++) {
        struct span term = {at, span_outside(at, stops)};
        const char **to = names_a_tag(policy, facts, term) ? &terms->ours : &terms->slurms;
        if (!term.length)
            return false;
        *to = tenancy_arena_printf(arena, "%s%s%.*s", *to ? *to : "", *to ? "&" : "",
                                   (int)term.length, at);
        at += term.length;
    }
    struct reading reading = {.at = terms->ours};
    if (terms->ours)
        read_group(&reading, 0);
    return !reading.malformed;
}

bool tags_match(const struct tenancy_policy *policy, const struct tenancy_facts *facts,
                const struct tenancy_node *node, const char *ours)
{
    struct reading reading = {.at = ours,
                              .node = node,
                              .rule = tenancy_node_rule_find(policy, facts->cluster, node->name)};

    return read_group(&reading, 0);
}
