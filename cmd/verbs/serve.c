/* stenant serve: the API, the console, the nodes' samples and recycling. */
#include "serve/client.h"
#include "serve/service.h"

#include <string.h>

static bool is_base_url(const char *url)
{
    const char *host = strstr(url, "://");

    return (strncmp(url, "http://", strlen("http://")) == 0 ||
            strncmp(url, "https://", strlen("https://")) == 0) &&
           !strchr("/", host[strlen("://")]) && !strpbrk(url, "?# \t\r\n");
}

static enum exit_status run(const struct call *call)
{
    struct listening listening = {.address = call_option(call, "listen"),
                                  .certificate_path = call_option(call, "tls-cert"),
                                  .key_path = call_option(call, "tls-key"),
                                  .console_url = call_option(call, "url")};

    if (!listening.certificate_path != !listening.key_path)
        return wrong_usage(call, "--tls-cert and --tls-key go together");
    if (listening.console_url && !is_base_url(listening.console_url))
        return wrong_usage(call, "write --url like https://hpc.example.org:" SERVICE_PORT);
    if (!listening.address)
        listening.address = "127.0.0.1:" SERVICE_PORT;
    return service_run(call, &listening);
}

static const struct verb verb = {
    .name = "serve",
    .summary = "Runs the service: the API, the console, the nodes' samples and recycling.",
    .options = {{"listen", "HOST:PORT", "where to listen, in place of 127.0.0.1:" SERVICE_PORT},
                {"tls-cert", "FILE", "speak TLS, with this certificate and its chain (PEM)"},
                {"tls-key", "FILE", "and this private key (PEM)"},
                {"url", "URL", "where browsers reach the console, for the links of login"}},
    .run = run,
};
VERB(verb);
