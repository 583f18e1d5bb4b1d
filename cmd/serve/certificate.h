/* The service's own certificate, which `stenant init` makes beside slurm.conf. It signs itself and
 * can sign nothing else, so to trust it is to trust the service alone. */
#ifndef STENANT_SERVE_CERTIFICATE_H
#define STENANT_SERVE_CERTIFICATE_H

#include "util/util.h"

#define CERTIFICATE_KEY_FILE "tenancy-tls.key"

/* Both give PEM, or NULL with failure(). */
const char *certificate_new_key(void);
/* For `names`, which are hosts and addresses with commas between. */
const char *certificate_new(const char *key_path, const char *names);

#endif
