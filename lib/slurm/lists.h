#ifndef TENANCY_SLURM_LISTS_H
#define TENANCY_SLURM_LISTS_H

#include <slurm/slurm.h>

/* Loops over one of Slurm's lists, which may be NULL. Do not return from inside it. The iterator is
 * a void *, as its type differs between releases. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration takes none */
#define EACH_IN(type, item, list)                                                                  \
    for (void *each = (list) ? slurm_list_iterator_create(list) : NULL; each;                      \
         slurm_list_iterator_destroy(each), each = NULL)                                           \
        for (const type *item; ((item) = slurm_list_next(each));)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
