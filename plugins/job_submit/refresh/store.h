/* The files under StateSaveLocation/tenancy. */
#ifndef TENANCY_REFRESH_STORE_H
#define TENANCY_REFRESH_STORE_H

#include "load/load.h"

#include <jansson.h>
#include <stdio.h>

void store_start(const char *state_save_location);

/* Changes whenever the file does; 0 if there is none. */
uint64_t store_signature(const char *name);
/* Is there such a file, and is it not as `signature` says? That is brought up to date. */
bool store_has_changed(const char *name, uint64_t *signature);

/* NULL if there is none. */
FILE *store_open(const char *name);
json_t *store_read_json(const char *name);
bool store_read_sources(const char *name, struct tenancy_sources *sources);

/* Replaces a file at once with what `write` puts out, or leaves it and logs why. Any thread may
 * call it, each for names of its own. */
bool store_write(const char *name, bool (*write)(const void *data, FILE *out), const void *data);
bool write_json(const void *json, FILE *out);
bool write_sources(const void *sources, FILE *out);

void store_remove(const char *name);
/* What an earlier slurmctld was writing when it died. */
void store_remove_drafts(void);

#endif
