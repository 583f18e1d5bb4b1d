/* The work of `stenant explain`. */
#ifndef STENANT_JUDGE_EXPLANATION_H
#define STENANT_JUDGE_EXPLANATION_H

#include "judge/setting.h"

json_t *explain_job(struct setting *setting);

#endif
