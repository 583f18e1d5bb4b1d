/* Policies from text, for unit tests. */
#ifndef TENANCY_TESTS_PARSE_H
#define TENANCY_TESTS_PARSE_H

#include "load/load.h"
#include "unit.h"

#include <stdio.h>

/* The notes of the last parse, one to a line. */
static char said[16384];

static inline void note_down(struct tenancy_notes *notes)
{
    size_t used = 0;

    said[0] = '\0';
    for (size_t i = 0; i < notes->count && used < sizeof(said); i++)
        used += (size_t)snprintf(said + used, sizeof(said) - used, "%s\n", notes->items[i].line);
    tenancy_notes_clear(notes);
}

/* The file p, and unless `part` is NULL the file p.d/part. NULL if they are faulty. */
static inline struct tenancy_policy *parse_files(const char *text, size_t size, const char *part)
{
    struct tenancy_sources sources = {0};
    struct tenancy_notes notes = {0};
    struct tenancy_policy *policy = NULL;

    if (tenancy_sources_add(&sources, "p", text, size) &&
        (!part || tenancy_sources_add(&sources, "p.d/part", part, strlen(part))))
        policy = tenancy_policy_parse(&sources, &notes);
    note_down(&notes);
    tenancy_sources_clear(&sources);
    return policy;
}

static inline struct tenancy_policy *parse_good(const char *text)
{
    struct tenancy_policy *policy = parse_files(text, strlen(text), NULL);

    ck_assert_msg(policy, "%s is faulty: %s", text, said);
    return policy;
}

static inline void assert_fault(const char *text, const char *fault)
{
    ck_assert_msg(!parse_files(text, strlen(text), NULL), "%.200s has no fault", text);
    ck_assert_msg(strstr(said, fault), "%.200s: expected \"%s\" in \"%.999s\"", text, fault, said);
}

#endif
