/* Someone who has sent slurmctld a job. A directory service may list neither its users nor a
 * group's members, so the plugin keeps those who came, in a file that `stenant` reads too. */
#ifndef TENANCY_NAMES_VISITOR_H
#define TENANCY_NAMES_VISITOR_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

#define VISITORS_FILE "visitors"

/* Its parts are from malloc. */
struct visitor {
    uint32_t uid;
    uint32_t gid;
    char *name;
    size_t group_count;
    gid_t *gids;
    /* The names of those groups, if Slurm's credential gave all this and not the name service. */
    char **groups;
};

/* False if memory runs out; `copy` is then empty. */
bool visitor_copy(struct visitor *copy, const struct visitor *visitor);
bool visitor_equal(const struct visitor *a, const struct visitor *b);
void visitor_clear(struct visitor *visitor);

/* The file has a heading, and then a line of JSON for each. */
void visitors_write_heading(FILE *out);
bool visitor_write(const struct visitor *visitor, FILE *out);
/* Hands each to `take`, which then owns its parts. A line that is damaged is left out. */
void visitors_read(FILE *in, void (*take)(struct visitor *visitor, void *context), void *context);

#endif
