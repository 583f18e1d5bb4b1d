/* What the targets share. Each file in targets/ defines fuzz_one(). */
#ifndef TENANCY_TESTS_FUZZ_H
#define TENANCY_TESTS_FUZZ_H

#include "site.h"

#include "base/list.h"
#include "plan/key.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* `text` is a copy of the input, with a NUL after it. The arena is freed after the call. */
void fuzz_one(char *text, size_t size, struct tenancy_arena *arena);

/* Ends the run with a finding, unless the property holds. */
#define MUST(property) ((property) ? (void)0 : broken(__FILE__, __LINE__, #property, "", ""))
#define MUST_EQUAL(a, b) (!strcmp(a, b) ? (void)0 : broken(__FILE__, __LINE__, #a " is " #b, a, b))
_Noreturn void broken(const char *file, int line, const char *property, const char *a,
                      const char *b);

/* Is it safe for a terminal and a log: not empty, and with no control character? */
bool is_one_line(const char *text);

/* What holds for every verdict, and for every plan, under any policy. */
void check_job(const struct job *job);
void check_notes(const struct tenancy_notes *notes);

/* Judges a few of the site's jobs, which `choice` picks. `record` may be NULL. */
void judge_some(const struct tenancy_policy *policy, const struct tenancy_facts *facts,
                size_t choice, struct record *record);

/* A path from which the bytes can be read, until the next call. */
const char *as_file(const char *bytes, size_t size);

extern const struct tenancy_signing_key fuzz_key;

#endif
