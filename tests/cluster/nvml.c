/* A stand-in for NVIDIA's management library, with two GPUs. $NVML_STAND_IN names a directory in
 * which the files 0 and 1 hold "PERCENT [PID]"; a GPU without its file gives no reading. */
#include <stdio.h>
#include <stdlib.h>

enum {
    GPUS = 2,
    NOT_SUPPORTED = 3,
    MIB = 1024 * 1024,
};

struct process {
    unsigned pid;
    unsigned long long memory;
    unsigned gpu_instance, compute_instance;
};

int nvmlInit_v2(void);
int nvmlShutdown(void);
int nvmlSystemGetDriverVersion(char *text, unsigned size);
int nvmlDeviceGetCount_v2(unsigned *count);
int nvmlDeviceGetHandleByIndex_v2(unsigned index, const char **device);
int nvmlDeviceGetName(const char *device, char *text, unsigned size);
int nvmlDeviceGetUtilizationRates(const char *device, unsigned rates[2]);
int nvmlDeviceGetMemoryInfo(const char *device, unsigned long long memory[3]);
int nvmlDeviceGetComputeRunningProcesses_v2(const char *device, unsigned *count,
                                            struct process *processes);
int nvmlDeviceGetGraphicsRunningProcesses_v2(const char *device, unsigned *count,
                                             struct process *processes);

static int read_state(const char *device, unsigned *percent, unsigned *pid)
{
    const char *directory = getenv("NVML_STAND_IN");
    char text[4096];
    char *rest = NULL;

    snprintf(text, sizeof(text), "%s/%s", directory ? directory : ".", device);
    FILE *in = fopen(text, "r");
    if (!in)
        return NOT_SUPPORTED;
    *percent = (unsigned)strtoul(fgets(text, sizeof(text), in) ? text : "", &rest, 10);
    *pid = (unsigned)strtoul(rest, NULL, 10);
    fclose(in);
    return 0;
}

int nvmlInit_v2(void)
{
    return 0;
}

int nvmlShutdown(void)
{
    return 0;
}

int nvmlSystemGetDriverVersion(char *text, unsigned size)
{
    snprintf(text, size, "550.54.15");
    return 0;
}

int nvmlDeviceGetCount_v2(unsigned *count)
{
    *count = GPUS;
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, const char **device)
{
    *device = index ? "1" : "0";
    return 0;
}

int nvmlDeviceGetName(const char *device, char *text, unsigned size)
{
    snprintf(text, size, "Stand-in %s", device);
    return 0;
}

int nvmlDeviceGetUtilizationRates(const char *device, unsigned rates[2])
{
    unsigned pid = 0;

    return read_state(device, &rates[0], &pid);
}

int nvmlDeviceGetMemoryInfo(const char *device, unsigned long long memory[3])
{
    (void)device;
    memory[0] = 40960ULL * MIB;
    memory[2] = 1024ULL * MIB;
    memory[1] = memory[0] - memory[2];
    return 0;
}

int nvmlDeviceGetComputeRunningProcesses_v2(const char *device, unsigned *count,
                                            struct process *processes)
{
    unsigned percent = 0;

    *processes = (struct process){.memory = 512ULL * MIB};
    read_state(device, &percent, &processes->pid);
    *count = processes->pid != 0;
    return 0;
}

int nvmlDeviceGetGraphicsRunningProcesses_v2(const char *device, unsigned *count,
                                             struct process *processes)
{
    (void)device;
    (void)processes;
    *count = 0;
    return 0;
}
