/* stenant serve: the API, the nodes' samples and recycling. */
#include "serve/client.h"
#include "serve/service.h"
#include "slurm/client.h"

static enum exit_status run(const struct call *call)
{
    struct listening listening = {call_option(call, "listen"), call_option(call, "tls-cert"),
                                  call_option(call, "tls-key")};
    struct tenancy_words why;

    if (!listening.certificate_path != !listening.key_path)
        return wrong_usage(call, "--tls-cert and --tls-key go together");
    if (!listening.address)
        listening.address = "127.0.0.1:" SERVICE_PORT;
    if (!tenancy_client_start(&why))
        return trouble("%s", why.text);
    return service_run(call->policy_path, &listening);
}

static const struct verb verb = {
    .name = "serve",
    .summary = "Runs the service: the API, the nodes' samples and recycling.",
    .options = {{"listen", "HOST:PORT", "where to listen, in place of 127.0.0.1:" SERVICE_PORT},
                {"tls-cert", "FILE", "speak TLS, with this certificate and its chain (PEM)"},
                {"tls-key", "FILE", "and this private key (PEM)"}},
    .run = run,
};
VERB(verb);
