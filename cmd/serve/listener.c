#include "serve/listener.h"

#include "base/words.h"
#include "serve/client.h"

#include <errno.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_PEM_BYTES = 256 * 1024,
};

static char *read_pem(const char *path)
{
    FILE *in = fopen(path, "re");
    char *text = in ? calloc(1, MAX_PEM_BYTES + 1) : NULL;
    size_t size = text ? fread(text, 1, MAX_PEM_BYTES, in) : 0;
    bool read = text && !ferror(in);
    bool good = read && size < MAX_PEM_BYTES && strstr(text, "-----BEGIN ");

    if (!good)
        trouble("cannot read %s: %s", tenancy_say_text(path).text,
                read ? "it is not in PEM form" : strerror(errno));
    if (in)
        fclose(in);
    if (good)
        return text;
    free(text);
    return NULL;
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
    if (!*address || !is_port(port) || (bracketed && (!length || !start[length]))) {
        trouble("'%s' is not an address to listen on; write it like 127.0.0.1:" SERVICE_PORT
                " or [::]:" SERVICE_PORT,
                tenancy_say_text(address).text);
        return NULL;
    }
    int error = getaddrinfo(*host ? host : NULL, port, &hints, &found);
    if (error)
        trouble("cannot listen on %s: %s", tenancy_say_text(address).text, gai_strerror(error));
    return found;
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
    listener->is_loopback = strncmp(host, "127.", 4) == 0 || strcmp(host, "::1") == 0;
}

bool listener_open(struct listener *listener, const struct listening *listening)
{
    *listener = (struct listener){.socket = -1};
    if (listening->key_path && (!(listener->certificate = read_pem(listening->certificate_path)) ||
                                !(listener->key = read_pem(listening->key_path))))
        return false;
    struct addrinfo *addresses = resolve(listening->address);
    if (!addresses)
        return false;
    for (const struct addrinfo *each = addresses; each; each = each->ai_next)
        if ((listener->socket = listen_on(each)) >= 0 || errno == EADDRINUSE)
            break;
    if (listener->socket < 0)
        trouble("cannot listen on %s: %s", tenancy_say_text(listening->address).text,
                strerror(errno));
    else
        name(listener);
    freeaddrinfo(addresses);
    return listener->socket >= 0;
}

void listener_close(struct listener *listener)
{
    if (listener->socket >= 0)
        close(listener->socket);
    free(listener->certificate);
    free(listener->key);
}
