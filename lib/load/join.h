/* The main file and those of tenancy.d, as if they were one. */
#ifndef TENANCY_LOAD_JOIN_H
#define TENANCY_LOAD_JOIN_H

#include "load/keys/reader.h"

struct tenancy_yaml join_files(struct tenancy_reader *reader, const struct tenancy_yaml *roots,
                               size_t count);

#endif
