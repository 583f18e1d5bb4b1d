#include "serve/service.h"

#include "api/remote.h"
#include "serve/certificate.h"
#include "util/file.h"

#include <netdb.h>

enum {
    MAX_PEM_BYTES = 256 * 1024,
};

static char *read_pem(const char *path)
{
    char *text = read_text_file(path, MAX_PEM_BYTES, &(size_t){0});

    return text && strstr(text, "-----BEGIN ")
               ? text
               : fail("cannot read %s: %s", tenancy_say_text(path).text,
                      text || errno == EFBIG ? "it is not in PEM form" : strerror(errno));
}

static bool is_port(const char *text)
{
    return *text && !text[strspn(text, "0123456789")] && strtoul(text, NULL, 10) <= UINT16_MAX;
}

/* HOST:PORT, [IPV6]:PORT, HOST, :PORT for every address, or PORT on loopback. */
static struct addrinfo *resolve(const char *address)
{
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_PASSIVE | AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    bool bracketed = *address == '[';
    const char *start = address + bracketed;
    size_t length = strcspn(start, bracketed ? "]" : ":");
    const char *rest = start + length + (bracketed && start[length]);
    const char *port = *rest == ':' ? rest + 1 : *rest ? "" : SERVICE_PORT;
    char host[NI_MAXHOST] = "127.0.0.1";

    if (*address && !address[strspn(address, "0123456789")])
        port = address;
    else
        snprintf(host, sizeof(host), "%.*s", (int)length, start);
    if (!*address || !is_port(port) || (bracketed && (!length || !start[length])))
        return fail("'%s' is not an address to listen on; write it like 127.0.0.1:" SERVICE_PORT
                    " or [::]:" SERVICE_PORT,
                    tenancy_say_text(address).text);
    int error = getaddrinfo(*host ? host : NULL, port, &hints, &found);
    return error ? fail("cannot listen on %s: %s", tenancy_say_text(address).text,
                        gai_strerror(error))
                 : found;
}

static int listen_on(const struct addrinfo *address)
{
    int file = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    const int yes = 1;

    if (file < 0)
        return -1;
    if (setsockopt(file, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes)) == 0 &&
        bind(file, address->ai_addr, address->ai_addrlen) == 0 && listen(file, SOMAXCONN) == 0)
        return file;
    int error = errno;
    close(file);
    errno = error;
    return -1;
}

static void name(struct listener *listener)
{
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof(address);
    char host[64] = "?";
    char port[8] = "?";

    if (getsockname(listener->socket, (struct sockaddr *)&address, &size) == 0)
        getnameinfo((struct sockaddr *)&address, size, host, sizeof(host), port, sizeof(port),
                    NI_NUMERICHOST | NI_NUMERICSERV);
    bool v6 = strchr(host, ':') != NULL;
    snprintf(listener->url, sizeof(listener->url), "%s://%s%s%s:%s",
             listener->key ? "https" : "http", v6 ? "[" : "", host, v6 ? "]" : "", port);
}

static bool add_proxy(struct listener *listener, struct span name)
{
    struct addrinfo *found = NULL;
    const char *host = span_text(name);
    int error = getaddrinfo(host, NULL, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (error)
        return fail("cannot find the proxy '%s': %s", tenancy_say_text(host).text,
                    gai_strerror(error));
    const struct addrinfo *each = found;
    for (; each && listener->proxy_count < LISTENER_MAX_PROXIES; each = each->ai_next)
        listener->proxies[listener->proxy_count++] = address_of(each->ai_addr);
    bool all = !each;
    freeaddrinfo(found);
    return all || fail("the proxies have over %d addresses", LISTENER_MAX_PROXIES);
}

static bool add_proxies(struct listener *listener, const char *list)
{
    for (struct span name; list_take(&list, &name);)
        if (!add_proxy(listener, name))
            return false;
    return true;
}

bool listener_admits(const struct listener *listener, const struct sockaddr *peer)
{
    struct in6_addr address = address_of(peer);

    EACH_OF (proxy, listener->proxies, listener->proxy_count)
        if (IN6_ARE_ADDR_EQUAL(&address, proxy))
            return true;
    return !listener->proxy_count;
}

static bool read_tls(struct listener *listener, const char *certificate, const char *key)
{
    return (listener->certificate = read_pem(certificate)) && (listener->key = read_pem(key));
}

/* No login leaves this host in the clear, but for a proxy. */
static bool secure(struct listener *listener, const struct sockaddr *own)
{
    struct in6_addr address = address_of(own);

    return listener->key || listener->proxy_count || address_is_loopback(&address) ||
           read_tls(listener, conf_path(CERTIFICATE_FILE), conf_path(CERTIFICATE_KEY_FILE)) ||
           fail("%s; beyond loopback the service needs TLS: run 'stenant init' for a certificate, "
                "or give --tls-cert and --tls-key, or --proxy",
                failure());
}

bool listener_open(struct listener *listener, const struct listening *listening)
{
    *listener = (struct listener){.socket = -1};
    if ((listening->key_path &&
         !read_tls(listener, listening->certificate_path, listening->key_path)) ||
        !add_proxies(listener, listening->proxies))
        return false;
    struct addrinfo *addresses = resolve(listening->address);
    if (!addresses)
        return false;
    const struct addrinfo *each = addresses;
    while ((listener->socket = listen_on(each)) < 0 && errno != EADDRINUSE && each->ai_next)
        each = each->ai_next;
    if (listener->socket < 0)
        fail("cannot listen on %s: %s", tenancy_say_text(listening->address).text, strerror(errno));
    bool is_open = listener->socket >= 0 && secure(listener, each->ai_addr);
    if (is_open)
        name(listener);
    freeaddrinfo(addresses);
    return is_open;
}
