/* What the reader of an answer should know beside it. A verb, or a request to the service, has one
 * list, in which the same note stands once. */
#ifndef STENANT_UTIL_NOTES_H
#define STENANT_UTIL_NOTES_H

#include "base/arena.h"

#include <jansson.h>

void add_note(const char *format, ...) PRINTF_LIKE(1, 2);
/* Forgets those that have come since there were so many. */
size_t notes_count(void);
void notes_keep(size_t count);

/* An array of them, for the caller to release. They are then forgotten. */
json_t *notes_take(void);
/* Prints them on standard error, and forgets them. */
void notes_print(void);
/* Adds those of an answer that has "notes". */
void notes_adopt(const json_t *answer);

#endif
