/* The name and groups of each uid that has submitted a job. A directory service such as SSSD may
 * list neither its users nor a group's members, so nobody can be asked about until they come. */
#ifndef TENANCY_REFRESH_VISITORS_H
#define TENANCY_REFRESH_VISITORS_H

#include "slurm/directory.h"

bool visitors_start(void);

/* glibc reports an outage as "no such user", or as fewer groups. So an answer is believed only
 * while this group, which came from the directory service, can be found too. NULL: there is none.
 */
void visitors_set_witness(const char *group);

/* Every answer so far is out of date. */
void visitors_expire(void);

/* Adds what is known of user->uid; false if nothing is. It never calls the name service. For a
 * newcomer it gives the thread that does a quarter of a second, unless that thread is stuck. */
bool visitors_complete(const struct tenancy_directory *directory, struct tenancy_arena *arena,
                       struct tenancy_user *user);

#endif
