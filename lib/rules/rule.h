/* A rule as the loader compiles it. */
#ifndef TENANCY_RULES_RULE_H
#define TENANCY_RULES_RULE_H

#include "policy/reader.h"
#include "rules/fields.h"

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

struct rule {
    struct test when; /* none: always */
    struct test unless;
    uint64_t looks_at; /* the fields in those two */
    struct assignment *assignments;
    size_t assignment_count;
    struct template refusal;
    struct template warning;
    const char *name;
    struct tenancy_place place;
};

struct tenancy_rules {
    struct rule *items;
    size_t count;
};

/* `when` or `unless`, into a struct test. */
extern const struct tenancy_type test_type;

/* JOB_FIELD_COUNT if it names none. */
enum field_id field_of_key(const char *key);

/* A value of a numeric field; returns NULL or a complaint, like tenancy_parse_count(). */
const char *field_parse(const struct field *field, const char *text, uint64_t *number);
/* Likewise, for a value that a rule writes. */
const char *field_parse_setting(const struct field *field, const char *text, uint64_t *number);

bool pattern_matches(const struct pattern *pattern, const char *text);
bool rule_fires(const struct rule *rule, struct view *view);

/* Refuses the job if it could run where the rule forbids it. Partitions that the user did not name
 * are taken out instead, as long as one is left. */
void refusal_apply(const struct rule *rule, struct view *view);
/* Would one of the first `count` rules refuse the job, were a rule to send it to this partition? */
bool refusals_close(const struct tenancy_rules *rules, size_t count, struct view *view,
                    const char *partition);

bool template_read(struct tenancy_reader *reader, const struct tenancy_place *place,
                   const char *text, struct template *template);
/* For a message: users' text is made safe, and a field with no value is "unset". */
const char *template_say(const struct template *template, struct view *view);
/* As a value for `target`. NULL if a field that it names has no value, or one that does not fit
 * there; `*culprit` is that field. */
const char *template_fill(const struct template *template, struct view *view,
                          const struct field *target, const struct field **culprit);
/* A field's value, for a message. */
struct tenancy_words field_say(struct view *view, enum field_id id);

#endif
