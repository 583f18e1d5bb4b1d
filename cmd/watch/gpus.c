#include "watch/watch.h"

#include <dlfcn.h>
#include <limits.h>

enum {
    MAX_GPUS = 64,
    MAX_PROCESSES = 512, /* on one GPU */
    MIB = 1024 * 1024,
};

/* The library's types, as its reference manual gives them. Its functions return 0 for success. */
struct nvml_rates {
    unsigned gpu, memory;
};

struct nvml_memory {
    unsigned long long total, free, used;
};

struct nvml_process {
    unsigned pid;
    unsigned long long memory; /* ULLONG_MAX: not known */
    unsigned gpu_instance, compute_instance;
};

typedef int list_processes(void *device, unsigned *count, struct nvml_process *processes);

struct gpu {
    void *device;
    uint64_t percent_sum, polls;
    bool missed;       /* a poll has failed */
    uint32_t last_job; /* on it at the last report */
};

struct gpus {
    int (*init)(void);
    int (*shutdown)(void);
    int (*driver)(char *text, unsigned size);
    int (*count_devices)(unsigned *count);
    int (*device)(unsigned index, void **device);
    int (*name)(void *device, char *text, unsigned size);
    int (*rates)(void *device, struct nvml_rates *rates);
    int (*memory)(void *device, struct nvml_memory *memory);
    list_processes *computing, *drawing;
    unsigned count;
    struct gpu items[MAX_GPUS];
};

static bool find_functions(struct gpus *gpus, void *library)
{
    const struct {
        void *slot;
        const char *name;
    } functions[] = {
        {&gpus->init, "nvmlInit_v2"},
        {&gpus->shutdown, "nvmlShutdown"},
        {&gpus->driver, "nvmlSystemGetDriverVersion"},
        {&gpus->count_devices, "nvmlDeviceGetCount_v2"},
        {&gpus->device, "nvmlDeviceGetHandleByIndex_v2"},
        {&gpus->name, "nvmlDeviceGetName"},
        {&gpus->rates, "nvmlDeviceGetUtilizationRates"},
        {&gpus->memory, "nvmlDeviceGetMemoryInfo"},
        {&gpus->computing, "nvmlDeviceGetComputeRunningProcesses_v2"},
        {&gpus->drawing, "nvmlDeviceGetGraphicsRunningProcesses_v2"},
    };

    EACH_OF (function, functions, COUNT_OF(functions))
        if (!(*(void **)function->slot = dlsym(library, function->name)))
            return false;
    return true;
}

struct gpus *gpus_open(void)
{
    static void *library; /* never unloaded: it may have threads */

    if (!library)
        library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
    struct gpus *gpus = library ? calloc(1, sizeof(*gpus)) : NULL;
    if (!gpus || !find_functions(gpus, library) || gpus->init() != 0) {
        free(gpus);
        return NULL;
    }
    if (gpus->count_devices(&gpus->count) != 0 || !gpus->count || gpus->count > MAX_GPUS) {
        gpus_close(gpus);
        return NULL;
    }
    for (unsigned i = 0; i < gpus->count; i++)
        if (gpus->device(i, &gpus->items[i].device) != 0)
            gpus->items[i].device = NULL;
    return gpus;
}

void gpus_close(struct gpus *gpus)
{
    if (gpus)
        gpus->shutdown();
    free(gpus);
}

void gpus_poll(struct gpus *gpus)
{
    EACH (gpu, gpus) {
        struct nvml_rates rates = {0};
        gpu->missed |= !gpu->device || gpus->rates(gpu->device, &rates) != 0;
        gpu->percent_sum += rates.gpu;
        gpu->polls++;
    }
}

/* TENANCY_UNSET is above any reading, so one that is missing wins. */
static void charge(struct job *job, const void *gpu, uint64_t percent)
{
    job->gpus_percent += job->last_gpu == gpu ? 0 : amount_or(percent, 0);
    job->gpus_used += job->last_gpu != gpu;
    job->last_gpu = gpu;
    job->gpu_percent = amount_max(job->gpu_percent, percent);
}

struct charging {
    const struct processes *processes;
    struct jobs *jobs;
    uint64_t percent;
    uint32_t job;  /* one that is on the GPU */
    bool stranger; /* so is a process of no job, such as an MPS server, or may be */
};

static void charge_processes(list_processes *list, void *device, struct charging *charging)
{
    static struct nvml_process found[MAX_PROCESSES];
    unsigned count = MAX_PROCESSES;

    if (!device || list(device, &count, found) != 0 || count > MAX_PROCESSES) {
        charging->stranger = true;
        return;
    }
    EACH_OF (process, found, count) {
        uint32_t id = processes_job_of(charging->processes, (pid_t)process->pid);
        struct job *job =
            jobs_find(charging->jobs, id ? id : cgroup_job_of(charging->jobs, (pid_t)process->pid));
        charging->stranger |= !job;
        if (!job)
            continue;
        charging->job = job->id;
        charge(job, device, charging->percent);
        if (process->memory != ULLONG_MAX)
            job->gpu_memory_mib += process->memory / MIB;
    }
}

/* Returns the use that cannot be laid at any job's door. */
static uint64_t charge_jobs(const struct gpus *gpus, struct gpu *gpu, struct charging *charging)
{
    struct job *leaver = jobs_find(charging->jobs, gpu->last_job);

    charge_processes(gpus->computing, gpu->device, charging);
    charge_processes(gpus->drawing, gpu->device, charging);
    if (leaver)
        charge(leaver, gpu->device, charging->percent);
    gpu->last_job = charging->job;
    bool explained = (charging->job || leaver) && !charging->stranger;
    return explained ? 0 : charging->percent;
}

static json_t *describe(const struct gpus *gpus, const struct gpu *gpu, uint64_t percent)
{
    struct nvml_memory memory = {0};
    char name[96] = "";
    bool named = gpu->device && gpus->name(gpu->device, name, sizeof(name) - 1) == 0;
    bool sized = gpu->device && gpus->memory(gpu->device, &memory) == 0;

    return pack("{so so so so}", "model", render_text(named ? name : NULL), "percent",
                render_amount(percent), "memory_mib",
                render_amount(sized ? memory.used / MIB : TENANCY_UNSET), "memory_total_mib",
                render_amount(sized ? memory.total / MIB : TENANCY_UNSET));
}

bool gpus_measure(struct gpus *gpus, const struct processes *processes, struct jobs *jobs,
                  json_t *report)
{
    json_t *list = json_array();
    uint64_t stray = 0;
    char driver[80] = "";
    bool answers = gpus->driver(driver, sizeof(driver) - 1) == 0;

    EACH (job, jobs)
        job->gpu_percent = job->gpu_memory_mib = 0;
    gpus_poll(gpus);
    EACH (gpu, gpus) {
        uint64_t percent = gpu->missed ? TENANCY_UNSET : amount_boxes(gpu->percent_sum, gpu->polls);
        struct charging charging = {.processes = processes, .jobs = jobs, .percent = percent};
        stray = amount_max(stray, charge_jobs(gpus, gpu, &charging));
        append(list, describe(gpus, gpu, percent));
        *gpu = (struct gpu){.device = gpu->device, .last_job = gpu->last_job};
    }
    put(report, "driver", render_text(answers ? driver : NULL));
    put(report, "gpus", list);
    put(report, "stray_gpu_percent", render_amount(stray));
    return answers;
}
