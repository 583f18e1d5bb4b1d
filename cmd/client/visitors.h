/* The users whom the plugin has met: see slurm/visitor.h. There are none where its file is out of
 * reach. */
#ifndef STENANT_CLIENT_VISITORS_H
#define STENANT_CLIENT_VISITORS_H

#include "names/visitor.h"
#include "util/util.h"

typedef LIST_OF(struct visitor) visitor_list;
visitor_list visitors_met(void);

/* Has those for whom Slurm's credential vouched stand in where the name service knows nobody. */
void visitors_stand_in(void);

/* Makes the caller known to the plugin, as a job would. */
void visitors_knock(void);

#endif
