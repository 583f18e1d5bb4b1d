/* Amounts and users' text as they stand in messages. */
#ifndef TENANCY_BASE_WORDS_H
#define TENANCY_BASE_WORDS_H

#include <stdint.h>

/* Returned by value, for use as an argument: printf("%s", tenancy_say_minutes(90).text). */
struct tenancy_words {
    char text[128];
};

/* Why something failed. It has room for a path of any length and the words around it. */
enum {
    TENANCY_CAUSE_SIZE = 8192
};
struct tenancy_cause {
    char text[TENANCY_CAUSE_SIZE];
};

/* "1 day 12 hours", "1 hour 30 minutes", "unlimited". */
struct tenancy_words tenancy_say_minutes(uint64_t minutes);

/* "16G", "1000M", "unlimited": exact, and as sbatch or a policy reads it back. */
struct tenancy_words tenancy_say_mib(uint64_t mib);

/* "1 node", "2 nodes". */
struct tenancy_words tenancy_say_count(uint64_t count, const char *noun);

/* Text from a user, safe for a terminal or a log line: cut to length, with every byte outside
 * printable ASCII as \xNN. */
struct tenancy_words tenancy_say_text(const char *text);

/* The same for a path or for another program's complaint, whose end matters. */
struct tenancy_cause tenancy_say_whole(const char *text);

#endif
