/* Changes that were accepted, and that Slurm has yet to show. It needs no slurmdbd. */
#ifndef STENANT_DOCTOR_WAITING_H
#define STENANT_DOCTOR_WAITING_H

#include "doctor/doctor.h"

void check_waiting(struct exam *exam);

#endif
