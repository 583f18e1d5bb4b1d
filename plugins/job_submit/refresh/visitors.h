/* The name and groups of each uid that has submitted a job, kept across restarts. A directory
 * service such as SSSD may list nobody, so nobody can be asked about until they come. */
#ifndef TENANCY_REFRESH_VISITORS_H
#define TENANCY_REFRESH_VISITORS_H

#include "names/directory.h"
#include "names/visitor.h"

bool visitors_start(void);

/* For the refresh thread. The first adds those of the store who are not known yet, and the second
 * writes all to it if any has changed. */
void visitors_recall(void);
void visitors_save(void);

/* glibc reports an outage as "no such user", or as fewer groups. So an answer is believed only
 * while this group, which came from the directory service, can be found too. NULL: there is none.
 */
void visitors_set_witness(const char *group);

/* Every answer so far is out of date. */
void visitors_expire(void);

/* Takes the word of Slurm's credential, from now on in place of the name service's. */
void visitors_vouch(const struct visitor *sender);

/* They may just have joined a group: asks again, past SSSD's cache. It does not wait. */
void visitors_doubt(uint32_t uid);

/* Adds what is known of user->uid; false if nothing is. It never calls the name service. With `ask`
 * it has a thread do so, and for a newcomer gives that a quarter of a second, unless it is stuck.
 * Without, only what Slurm has vouched for counts. */
bool visitors_complete(const struct tenancy_directory *directory, bool ask,
                       struct tenancy_arena *arena, struct tenancy_user *user);

#endif
