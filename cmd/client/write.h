/* Gives a plan's steps to slurmdbd. */
#ifndef STENANT_CLIENT_WRITE_H
#define STENANT_CLIENT_WRITE_H

#include "util/util.h"

struct plan;

/* As one transaction. False, with failure(), after rolling it back. */
bool write_steps(struct plan *plan);

#endif
