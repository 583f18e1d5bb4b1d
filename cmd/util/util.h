/* What every file of stenant stands on. */
#ifndef STENANT_UTIL_UTIL_H
#define STENANT_UTIL_UTIL_H

#include "base/amount.h"
#include "base/list.h"
#include "base/text.h"
#include "base/words.h"
#include "util/failure.h"
#include "util/notes.h"
#include "util/scratch.h"
#include "util/values.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

#endif
