/* Submits jobs as `sbatch --test-only` does, one after another, each for another user, and prints
 * the nanoseconds between the probes for each.
 * usage: submitter MILLISECONDS FIRST-UID USERS GPUS [SPANK-ENTRY...] */
#include "probe.h"

#include <slurm/slurm.h>
#include <stdio.h>
#include <stdlib.h>

#if SLURM_VERSION_NUMBER < SLURM_VERSION_NUM(23, 11, 0)
#define GPUS "gres:gpu:"
#else
#define GPUS "gres/gpu:"
#endif

enum {
    USERS_GID = 100,
    STRIDE = 7919, /* a prime, so that all users get their turn */
};

int main(int argc, char **argv)
{
    volatile struct stopwatch *watch = stopwatch_open();
    if (argc < 5 || !watch)
        return 2;
    int64_t end = stopwatch_now() + strtol(argv[1], NULL, 10) * 1000000;
    uint64_t first = strtoul(argv[2], NULL, 10);
    uint64_t users = strtoul(argv[3], NULL, 10);
    char gpus[64];
    char *environment[] = {"PATH=/usr/bin"};

    snprintf(gpus, sizeof(gpus), GPUS "%s", argv[4]);
    slurm_init(NULL);
    for (uint64_t turn = (uint64_t)end; stopwatch_now() < end; turn += STRIDE) {
        job_desc_msg_t job;
        will_run_response_msg_t *answer = NULL; /* no public function frees it */

        slurm_init_job_desc_msg(&job);
        job.user_id = (uint32_t)(first + turn % users);
        job.group_id = USERS_GID;
        job.name = "bench";
        job.script = "#!/bin/sh\n";
        job.work_dir = "/tmp";
        job.environment = environment;
        job.env_size = 1;
        job.partition = "gpu";
        job.min_nodes = job.max_nodes = job.min_cpus = 1;
        job.tres_per_node = gpus;
        job.time_limit = 60;
        job.spank_job_env = argv + 5;
        job.spank_job_env_size = (uint32_t)argc - 5;
        if (slurm_job_will_run2(&job, &answer) != SLURM_SUCCESS) {
            slurm_perror("submitter");
            return 1;
        }
        printf("%lld\n", (long long)(watch->stopped_ns - watch->started_ns));
    }
    return 0;
}
