/* The service's own certificate, which `stenant init` makes beside slurm.conf. It signs itself and
 * can sign nothing else, so to trust it is to trust the service alone. */
#ifndef STENANT_SERVE_CERTIFICATE_H
#define STENANT_SERVE_CERTIFICATE_H

#include "base/arena.h"

#define CERTIFICATE_FILE "tenancy-tls.crt"
#define CERTIFICATE_KEY_FILE "tenancy-tls.key"

/* Both give PEM, or NULL with failure(). */
const char *certificate_new_key(struct tenancy_arena *arena);
/* For `names`, which are hosts and addresses with commas between. */
const char *certificate_new(struct tenancy_arena *arena, const char *key_path, const char *names);

#endif
