/* Times, sizes and counts, as people write them. */
#ifndef TENANCY_BASE_QUANTITY_H
#define TENANCY_BASE_QUANTITY_H

#include "base/amount.h"

#include <stdbool.h>

/* Each returns NULL, or what is wrong as words to follow the quoted text: "is too large", "is not a
 * size; write it like 512M, 16G or 1.5T". Spaces around the text and before a unit do not matter,
 * nor does case. `unlimited` and `infinite` give TENANCY_UNLIMITED; zero stays zero. */

/* 90m, 12h, 1d12h, "12 hours", 1.5h, 2w, and Slurm's 90, 1:30, 12:00:00, 2-0, 2-12:30. Seconds
 * round up to a minute, as in Slurm. */
const char *tenancy_parse_minutes(const char *text, uint64_t *minutes);
const char *tenancy_parse_seconds(const char *text, uint64_t *seconds);
/* Only Slurm's spellings: M, M:S, H:M:S, D-H, D-H:M and D-H:M:S. Else TENANCY_UNSET. */
uint64_t clock_seconds(const char *text);

/* 5%, "0.5 %" or 5, up to 100%, in hundredths of a percent. A bare 0.5 is refused. */
const char *parse_percent(const char *text, uint64_t *hundredths);

/* 512M, 16G, 16GB, "16 GiB", 1.5T: powers of 1024. A bare number is MiB. Rounds up to a MiB. */
const char *tenancy_parse_mib(const char *text, uint64_t *mib);

/* A whole number: 5000, 5_000, "5,000". */
const char *tenancy_parse_count(const char *text, uint64_t *count);

/* Likewise, or with Slurm's suffixes for GRES: k, m, g, t, p, as powers of 1024. */
const char *tenancy_parse_gres_count(const char *text, uint64_t *count);

/* true, yes, on; false, no, off. */
const char *tenancy_parse_flag(const char *text, bool *flag);

#endif
