/* A job's use from the cgroup that Slurm has made for it, of version 2 or 1. */
#ifndef STENANT_WATCH_CGROUP_H
#define STENANT_WATCH_CGROUP_H

#include "watch/jobs.h"

/* Fills in each job whose cgroup, below the mount point `root`, counts both CPU and memory. */
void cgroup_measure(const char *root, const char *node, struct jobs *jobs);

/* The job in whose cgroup a process is, or 0. It comes after cgroup_measure(). */
uint32_t cgroup_job_of(const struct jobs *jobs, pid_t pid);

#endif
