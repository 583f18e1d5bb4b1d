/* stenant's service_run(). The service is a program of its own, so that only the host that runs it
 * needs a web server's libraries. That program is stenant with service.c in place of this file. */
#include "serve/service.h"

#define SERVICE_PROGRAM PKGLIBEXECDIR "/stenant-serve"

enum exit_status service_run(const struct call *call, const struct listening *listening)
{
    (void)listening;
    execv(SERVICE_PROGRAM, call->command_line);
    if (errno == ENOENT)
        return trouble("the service is not installed on this host: there is no " SERVICE_PROGRAM
                       ". It is in the package slurm-tenancy-service.");
    return trouble("cannot run " SERVICE_PROGRAM ": %s", strerror(errno));
}
