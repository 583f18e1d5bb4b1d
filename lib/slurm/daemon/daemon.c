#include "slurm/daemon/daemon.h"
#include "slurm/exported.h"

#include <netinet/in.h>
#include <stdatomic.h>
#include <sys/socket.h>

enum {
    EARLY_DESCRIPTORS = 256,
};

/* Weak, so that a Slurm without them loses us a hint and still loads the plugin. */
extern time_t last_part_update __attribute__((weak));
extern time_t last_node_update __attribute__((weak));
extern time_t last_resv_update __attribute__((weak));
extern time_t control_time __attribute__((weak));
extern int backup_inx __attribute__((weak));

static time_t peek(const time_t *stamp)
{
    return stamp ? __atomic_load_n(stamp, __ATOMIC_RELAXED) : 1;
}

struct daemon_changes daemon_changes(void)
{
    return (struct daemon_changes){peek(&slurm_conf.last_update), peek(&last_part_update),
                                   peek(&last_resv_update), peek(&last_node_update)};
}

bool daemon_has_state(void)
{
    return peek(&last_part_update) != 0;
}

/* A reconfigure that fails leaves control_time at 0 in 24.11, but a primary never stands by. */
bool daemon_in_control(void)
{
    static atomic_bool has_been;

    if (!daemon_has_state())
        return false;
    if (!peek(&control_time))
        return has_been && &backup_inx && backup_inx == 0;
    has_been = true;
    return true;
}

bool daemon_listens(void)
{
    for (int descriptor = 0; descriptor < EARLY_DESCRIPTORS; descriptor++) {
        struct sockaddr_in6 address = {0}; /* its port lies where that of IPv4 does */
        socklen_t length = sizeof(address);
        int listening = 0;
        socklen_t size = sizeof(listening);

        if (getsockopt(descriptor, SOL_SOCKET, SO_ACCEPTCONN, &listening, &size) == 0 &&
            listening && getsockname(descriptor, (struct sockaddr *)&address, &length) == 0 &&
            ntohs(address.sin6_port) == slurm_conf.slurmctld_port)
            return true;
    }
    return false;
}
