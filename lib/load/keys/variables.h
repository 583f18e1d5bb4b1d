/* Reads a template's variables, and the texts that use them. */
#ifndef TENANCY_LOAD_KEYS_VARIABLES_H
#define TENANCY_LOAD_KEYS_VARIABLES_H

#include "load/keys/reader.h"

/* Its field is the whole struct tenancy_template. */
extern const struct tenancy_type variables_type;

/* These need the template, with its variables, in reader->context. */
extern const struct tenancy_type pattern_type;  /* struct tenancy_pattern */
extern const struct tenancy_type patterns_type; /* struct tenancy_patterns */
extern const struct tenancy_type env_type;      /* struct tenancy_patterns */

#endif
