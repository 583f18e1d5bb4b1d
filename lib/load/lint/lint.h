/* Warnings about a policy that loads, but may not do what its writer meant. */
#ifndef TENANCY_LOAD_LINT_LINT_H
#define TENANCY_LOAD_LINT_LINT_H

#include "base/notes.h"
#include "model/facts.h"
#include "model/policy.h"

/* With `facts`, which may be NULL, also of what the policy names and that cluster lacks. After
 * notes->out_of_memory, some warnings may be missing or wrong. */
void tenancy_policy_lint(const struct tenancy_policy *policy, const struct tenancy_facts *facts,
                         struct tenancy_notes *notes);

/* Only those of them that tell of something which cannot work at all. */
void tenancy_policy_lint_broken(const struct tenancy_policy *policy,
                                const struct tenancy_facts *facts, struct tenancy_notes *notes);

#endif
