/* stenant serve: the API, the console, the nodes' samples and recycling. */
#include "api/remote.h"
#include "api/routes.h"
#include "serve/service.h"

#include <limits.h>

static bool is_secure(const char *url)
{
    return url && starts_with(url, "https://");
}

static bool is_base_url(const char *url)
{
    return (starts_with(url, "http://") || is_secure(url)) &&
           !strchr("/", strstr(url, "://")[strlen("://")]) && !strpbrk(url, "?# \t\r\n");
}

/* Browsers take what stands before an @ for a user, and a backslash for a slash. */
static bool stays_on_host(const char *url)
{
    const char *start = strstr(url, "://") + strlen("://");
    size_t length = *start == '[' ? strcspn(start, "]") + 1 : strcspn(start, ":/");
    char host[HOST_NAME_MAX + 1];

    snprintf(host, sizeof(host), "%.*s", (int)length, start);
    return !strpbrk(url, "@\\") && length < sizeof(host) && host_is_loopback(host);
}

static enum exit_status run(const struct call *call)
{
    struct listening listening = {.address = call_option(call, "listen"),
                                  .certificate_path = call_option(call, "tls-cert"),
                                  .key_path = call_option(call, "tls-key"),
                                  .proxies = call_option(call, "proxy"),
                                  .console_url = call_option(call, "url")};
    /* Only the service's own program has this route; stenant hands over to that. */
    const struct route *description = route_find("GET", API_PREFIX "/openapi.json");

    if (description && call_option(call, "openapi")) {
        json_auto_t *data = description->work(NULL);
        render_json(data);
        return EXIT_YES;
    }
    if (!listening.certificate_path != !listening.key_path)
        return wrong_usage(call, "--tls-cert and --tls-key go together");
    if (listening.console_url && !is_base_url(listening.console_url))
        return wrong_usage(call, "write --url like https://hpc.example.org:" SERVICE_PORT);
    if (listening.console_url && !is_secure(listening.console_url) &&
        !stays_on_host(listening.console_url))
        return wrong_usage(call, "--url must begin with https://, or logins would cross the "
                                 "network in the clear");
    if (listening.proxies && !is_secure(listening.console_url))
        return wrong_usage(call, "--proxy needs --url, with the proxy's https:// address");
    if (!listening.address)
        listening.address = "127.0.0.1:" SERVICE_PORT;
    return service_run(call, &listening);
}

VERB(serve_verb) = {
    .name = "serve",
    .summary = "Runs the service: the API, the console, the nodes' samples and recycling.",
    .options = {{"listen", "HOST:PORT", "where to listen, in place of 127.0.0.1:" SERVICE_PORT},
                {"tls-cert", "FILE", "a certificate and its chain (PEM), in place of init's"},
                {"tls-key", "FILE", "and its private key (PEM)"},
                {"proxy", "HOST,...", "leave TLS to these proxies, and answer no other host"},
                {"url", "URL", "where browsers reach the console, for the links of login"},
                {"openapi", NULL, "print the API's OpenAPI description, and exit"}},
    .run = run,
};
