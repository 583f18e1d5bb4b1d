/* Questions to Slurm, each asked in a child process: its library ends the process over a faulty
 * slurm.conf, and tries a silent controller for minutes. What a question loads needs no freeing. */
#ifndef STENANT_CLIENT_ASK_H
#define STENANT_CLIENT_ASK_H

#include "model/facts.h"
#include "util/util.h"

/* To whom, and how urgently. A zeroed one asks this cluster anew, with much patience. */
struct asking {
    const char *cluster;
    int seconds;
    /* In the service, an answer that is at most so many seconds old will do, and so will a failure:
     * see cache.h. It must then not depend on who asks. */
    int max_age;
};

/* The answer is a list of records. Their texts come first, up to the field named to RECORDS(). */
struct question {
    size_t size, text_count;
    bool (*ask)(const void *about); /* calls answer_with() for each record; false with failure() */
    const void *about;
    const char *shared_as; /* its name in the cache; may be NULL */
};
#define RECORDS(type, first_number) sizeof(type), offsetof(type, first_number) / sizeof(char *)
#define ONE_TEXT sizeof(char *), 1

/* The records, in scratch memory. NULL comes with failure(). */
void *client_ask(struct question question, struct asking how, size_t *count);
/* For a question of ONE_TEXT. */
const char *client_text(struct question question, struct asking how);
void answer_with(const void *record);

/* Initialises Slurm's library, once, if a child survives doing so, and fills in site_conf. */
bool client_start(void);

/* The cluster's nodes and partitions, or those of a facts.json, in scratch memory. */
struct tenancy_facts *facts_read(int seconds);
struct tenancy_facts *facts_shared(struct asking how);
struct tenancy_facts *facts_from(const json_t *description);
enum {
    FACTS_SECONDS = 4, /* for somebody who waits at a terminal */
};

#endif
