#include "model/request.h"

void tenancy_request_init(struct tenancy_request *request, const struct tenancy_user *user,
                          enum tenancy_kind kind)
{
    *request = (struct tenancy_request){
        .user = user,
        .kind = kind,
        .minutes = TENANCY_UNSET,
        .min_minutes = TENANCY_UNSET,
        .min_nodes = TENANCY_UNSET,
        .max_nodes = TENANCY_UNSET,
        .tasks = TENANCY_UNSET,
        .tasks_per_node = TENANCY_UNSET,
        .tasks_per_socket = TENANCY_UNSET,
        .tasks_per_core = TENANCY_UNSET,
        .tasks_per_gpu = TENANCY_UNSET,
        .cpus_per_task = TENANCY_UNSET,
        .cpus_per_gpu = TENANCY_UNSET,
        .min_cpus = TENANCY_UNSET,
        .min_cpus_per_node = TENANCY_UNSET,
        .sockets_per_node = TENANCY_UNSET,
        .cores_per_socket = TENANCY_UNSET,
        .threads_per_core = TENANCY_UNSET,
        .mib_per_node = TENANCY_UNSET,
        .mib_per_cpu = TENANCY_UNSET,
        .mib_per_gpu = TENANCY_UNSET,
    };
}
