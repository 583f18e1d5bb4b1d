/* The page in which the probes in slurmctld leave their readings for the submitter. */
#ifndef TENANCY_BENCH_PROBE_H
#define TENANCY_BENCH_PROBE_H

#include <fcntl.h>
#include <stdint.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

struct stopwatch {
    int64_t started_ns;
    int64_t stopped_ns;
};

static inline struct stopwatch *stopwatch_open(void)
{
    int fd = open("/run/stopwatch", O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    void *page = mmap(NULL, sizeof(struct stopwatch), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    return page == MAP_FAILED ? NULL : page;
}

static inline int64_t stopwatch_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

#endif
