/* A policy's files in one stream: how the plugin keeps the last good policy, and the books one that
 * was accepted. */
#ifndef TENANCY_LOAD_STORED_H
#define TENANCY_LOAD_STORED_H

#include "load/load.h"

#include <stdio.h>

/* The plugin's copy, in StateSaveLocation/tenancy. */
#define TENANCY_STORED_POLICY "policy"

bool tenancy_sources_store(const struct tenancy_sources *sources, FILE *out);
/* Into an empty set; clear it in any case. False: damaged, or out of memory. */
bool tenancy_sources_recall(struct tenancy_sources *sources, FILE *in);

#endif
