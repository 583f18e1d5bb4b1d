/* A rule as the loader compiles it. */
#ifndef TENANCY_MODEL_RULE_H
#define TENANCY_MODEL_RULE_H

#include "model/ending.h"
#include "model/fields.h"
#include <fnmatch.h>

enum pattern_kind {
    PATTERN_LITERAL,
    PATTERN_PREFIX, /* a glob whose only special character is a * at its end */
    PATTERN_GLOB,
    PATTERN_GROUP, /* the text is a group's name */
};

struct pattern {
    const char *text;
    size_t literal_length; /* of its start, up to the first special character */
    enum pattern_kind kind;
};

/* In the halves of struct value, both ends included. */
struct range {
    uint64_t least;
    uint64_t most;
};

/* It holds if the field is unset and `if_unset`, or has a value in any pattern or range. */
struct condition {
    enum field_id field;
    bool if_unset;
    const char *argument;
    struct pattern *patterns;
    struct range *ranges;
    uint32_t pattern_count;
    uint32_t range_count;
    struct tenancy_place place;
};

/* Conditions that must all hold. */
struct clause {
    struct condition *conditions;
    size_t count;
};

/* Clauses of which one must hold. */
struct test {
    struct clause *clauses;
    size_t count;
};

/* Text with ${NAME} in it: each piece is text, and then perhaps a field. */
struct piece {
    const char *text;
    const struct field *field;
    bool in_lower_case;
};

struct template
{
    struct piece *pieces;
    size_t count; /* 0: there is none; 1: plain text */
};

struct assignment {
    enum field_id field;
    bool adds;
    bool all_allowed;      /* partition: allowed */
    struct template value; /* none: `number` is the value, and for text it clears the field */
    uint64_t number;
    struct tenancy_place place;
};

enum rule_occasion {
    ON_ALL,
    ON_SUBMISSIONS,
    ON_UPDATES,
};

struct rule {
    enum rule_occasion applies_to;
    struct tenancy_moment from, until; /* it is in a policy only in between */
    struct test when;                  /* none: always */
    struct test unless;
    uint64_t looks_at; /* the fields in those two */
    struct assignment *assignments;
    size_t assignment_count;
    struct template refusal;
    struct template warning;
    const char *name;
    struct tenancy_place place;
};

/* What lets a job past most rules without a look at them. A field's value has marks, which are
 * bits: one for each name in it, or one for its number's size. A rule can fire only if the value
 * has one of the marks of its guard. */
struct guard {
    uint64_t marks;
    enum field_id field; /* JOB_FIELD_COUNT: it is no guard */
};

static inline uint64_t mark_of_name(const char *name)
{
    unsigned hash = 0;

    for (; *name; name++)
        hash = hash * 31 + (unsigned char)*name;
    return UINT64_C(1) << hash % 61;
}

static inline uint64_t mark_of_number(uint64_t halves)
{
    return UINT64_C(1) << (halves ? amount_min(64 - (unsigned)__builtin_clzll(halves), 63) : 0);
}

struct tenancy_rules {
    struct guard *guards; /* one for each rule */
    struct rule *items;
    size_t count;
};

static inline bool pattern_matches(const struct pattern *pattern, const char *text)
{
    /* Most comparisons end at the first letter. */
    if (pattern->literal_length && *text != *pattern->text)
        return false;
    if (pattern->kind == PATTERN_LITERAL)
        return strcmp(text, pattern->text) == 0;
    if (strncmp(text, pattern->text, pattern->literal_length) != 0)
        return false;
    return pattern->kind == PATTERN_PREFIX || fnmatch(pattern->text, text, 0) == 0;
}

#endif
