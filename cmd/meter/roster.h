/* A tenant's members one by one, with its groups spelled out. */
#ifndef STENANT_METER_ROSTER_H
#define STENANT_METER_ROSTER_H

#include "books/store.h"
#include "model/policy.h"

/* {GROUP: {USER: true}} for the policy's groups, as the last tick saw them; the name service is
 * asked only about new ones, or about all if `store` is NULL. NULL comes with failure(). */
json_t *groups_read(struct store *store, const struct tenancy_policy *policy);

/* {USER: the index in tenant->members of the entry that makes them a member} */
json_t *roster_read(const struct tenancy_tenant *tenant, const json_t *groups);

/* NULL if the user is no member. */
const struct tenancy_member *roster_entry(const struct tenancy_tenant *tenant, const json_t *roster,
                                          const char *user);

size_t roster_service_accounts(const struct tenancy_tenant *tenant, json_t *roster);

#endif
