#include "api/remote.h"

#include "api/credential.h"
#include "api/routes.h"
#include "client/ask.h"
#include "client/conf.h"
#include "util/file.h"

#include <ctype.h>
#include <curl/curl.h>
#include <pwd.h>

enum {
    CONNECT_SECONDS = 3,
    MAX_ANSWER_BYTES = 512 * 1024 * 1024,
};

struct exchange {
    struct query *query;
    const char *target, *body;
    struct curl_slist *headers;
    uid_t service_user;
    int seconds;
    bool reached;
};

struct server {
    enum {
        SCHEME_OPEN,
        SCHEME_HTTP,
        SCHEME_HTTPS
    } scheme;
    const char *host; /* in brackets if it is an IPv6 address */
    const char *port;
};

static const char *setting(const char *name)
{
    const char *value = getenv(name);

    return value && *value ? value : NULL;
}

static bool prepare(struct exchange *exchange)
{
    struct query *query = exchange->query;
    const char *owner = setting("STENANT_SERVER_USER");
    const struct passwd *user = owner ? getpwnam(owner) : NULL;
    struct seal seal;

    if (owner && !user)
        return fail_as(API_FAILED, "STENANT_SERVER_USER: there is no user %s",
                       tenancy_say_text(owner).text);
    exchange->target = route_format(query->route, query->parameters, &exchange->body);
    credential_seal(&seal, query->route->method, exchange->target, exchange->body,
                    exchange->body ? strlen(exchange->body) : 0);
    exchange->service_user = user ? user->pw_uid : 0;
    const char *credential = credential_make(&seal, exchange->service_user);
    if (!credential)
        return fail("cannot prove who you are: %s", failure());
    const char *const lines[] = {textf("Authorization: %s%s", credential_scheme(), credential),
                                 "Expect:", "Connection: close", "Content-Type: application/json"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        exchange->headers = must(curl_slist_append(exchange->headers, lines[i]));
    return true;
}

/* HOST, HOST:PORT, or either after http:// or https://. */
static bool read_server(const char *text, struct server *server)
{
    *server = (struct server){.port = SERVICE_PORT};
    if (strncasecmp(text, "https://", strlen("https://")) == 0)
        server->scheme = SCHEME_HTTPS;
    else if (strncasecmp(text, "http://", strlen("http://")) == 0)
        server->scheme = SCHEME_HTTP;
    if (server->scheme)
        text = strstr(text, "//") + 2;
    size_t length = strcspn(text, "/?#@ \t\r\n");
    char *host = textf("%.*s", (int)length, text);
    if (!length || text[length + (text[length] == '/')])
        return false;
    char *colon = strrchr(host, ':');
    if (colon && !strchr(colon, ']')) {
        *colon = '\0';
        server->port = colon + 1;
    }
    server->host = host;
    return true;
}

static const char *origin_of(const struct server *server)
{
    return textf("%s://%s:%s", server->scheme == SCHEME_HTTPS ? "https" : "http", server->host,
                 server->port);
}

static json_t *fail_to_reach(const struct server *server, const char *why)
{
    return fail("the service does not answer at %s: %s", tenancy_say_whole(origin_of(server)).text,
                why);
}

/* The service has TLS unless it listens on loopback alone. Without TLS only the kernel can say who
 * listens: while the service is down, any user of this host could, and pass on a credential later.
 */
static bool settle_scheme(struct exchange *exchange, struct server *server)
{
    if (server->scheme == SCHEME_HTTPS)
        return true;
    bool is_local = host_is_loopback(server->host);
    if (server->scheme == SCHEME_HTTP)
        return is_local ||
               fail_as(API_FAILED,
                       "STENANT_SERVER: nothing is sent to %s in the clear; write https://",
                       tenancy_say_text(server->host).text);

    struct port_holder holder = {0};
    if (is_local)
        holder = loopback_holder((unsigned)strtoul(server->port, NULL, 10), exchange->service_user);
    server->scheme = is_local && !holder.is_public ? SCHEME_HTTP : SCHEME_HTTPS;
    if (server->scheme == SCHEME_HTTPS || (holder.exists && !holder.is_foreign))
        return true;
    return fail_to_reach(
        server,
        holder.exists
            ? textf("uid %u holds that port; if that is the service's, set STENANT_SERVER_USER",
                    holder.uid)
            : "nothing listens there");
}

static size_t receive(char *bytes, size_t size, size_t count, void *out)
{
    return ftell(out) > MAX_ANSWER_BYTES ? 0 : fwrite(bytes, size, count, out);
}

/* `trusted` is a file of certificates, or NULL for the system's. */
static CURLcode transfer(struct exchange *exchange, const char *url, const char *trusted, FILE *out,
                         long *status)
{
    CURL *curl = curl_easy_init();
    long sent = 0;

    if (!curl)
        return CURLE_OUT_OF_MEMORY;
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(curl, CURLOPT_PROXY, ""); /* http_proxy is for the world outside */
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, exchange->query->route->method);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, exchange->headers);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)exchange->seconds);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, out);
    if (exchange->body)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, exchange->body);
    if (trusted) {
        curl_easy_setopt(curl, CURLOPT_CAINFO, trusted);
        curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
    }
    CURLcode result = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, status);
    curl_easy_getinfo(curl, CURLINFO_REQUEST_SIZE, &sent);
    curl_easy_cleanup(curl);
    exchange->reached = sent > 0;
    return result;
}

/* A site may have init's certificate on every host, and serve one of its own. */
static CURLcode transfer_trusting(struct exchange *exchange, const char *url, FILE *out,
                                  long *status)
{
    const char *given = setting("STENANT_CA_FILE");
    const char *own = conf_path(CERTIFICATE_FILE);

    if (given || access(own, R_OK) != 0)
        return transfer(exchange, url, given, out, status);
    CURLcode result = transfer(exchange, url, own, out, status);
    return result == CURLE_PEER_FAILED_VERIFICATION ? transfer(exchange, url, NULL, out, status)
                                                    : result;
}

static json_t *read_answer(const char *server, long status, const char *text, size_t size)
{
    json_auto_t *data = json_loadb(text, size, 0, NULL);
    const char *error = text_at(data, "error");

    if (status == API_OK && json_is_object(data))
        return json_incref(data);
    if (status < API_BAD_REQUEST || !error)
        return fail_as(API_FAILED, "what answers at %s is not the service (HTTP %ld)",
                       tenancy_say_text(server).text, status);

    for (char *letter = (char *)error; *letter; letter++)
        if (iscntrl((unsigned char)*letter) && *letter != '\n')
            *letter = '?';
    return fail_as((enum api_status)status, "%s", error);
}

static json_t *fail_in_transfer(const struct server *server, CURLcode result)
{
    if (result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE)
        return fail_as(API_FAILED,
                       "cannot trust the certificate of %s: %s; it must be for that name. Copy "
                       "the controller's " CERTIFICATE_FILE " to %s on this host, or name the "
                       "authority that signed it in STENANT_CA_FILE",
                       tenancy_say_whole(origin_of(server)).text, curl_easy_strerror(result),
                       tenancy_say_whole(conf_path(CERTIFICATE_FILE)).text);
    return fail_to_reach(
        server, result == CURLE_SSL_CONNECT_ERROR
                    ? "it does not speak TLS; if it is behind a proxy, name that in STENANT_SERVER"
                    : curl_easy_strerror(result));
}

static json_t *ask_at(struct exchange *exchange, const char *address)
{
    struct server server;
    struct writing answer;
    long status = 0;

    if (!read_server(address, &server))
        return fail_as(API_FAILED,
                       "'%s' is not an address of the service; write it like ctl, "
                       "ctl:" SERVICE_PORT " or https://ctl:" SERVICE_PORT,
                       tenancy_say_text(address).text);
    if (!settle_scheme(exchange, &server))
        return NULL;
    const char *url = textf("%s%s", origin_of(&server), exchange->target);
    CURLcode result = transfer_trusting(exchange, url, writing_begin(&answer), &status);
    const char *text = writing_end(&answer);
    return result == CURLE_OK ? read_answer(address, status, text, answer.size)
                              : fail_in_transfer(&server, result);
}

static bool is_this_host(const char *name)
{
    return name && span_is((struct span){name, strcspn(name, ".")}, host_name());
}

static json_t *ask_controllers(struct exchange *exchange)
{
    json_t *data = NULL;
    const char *host = NULL, *address = NULL;

    for (size_t i = 0; !exchange->reached && controller_at(i, &host, &address); i++) {
        /* The controller's own name need not lead to loopback, where the service listens first. */
        if (is_this_host(host))
            data = ask_at(exchange, "127.0.0.1");
        if (address && strchr(address, ':'))
            address = textf("[%s]", address);
        if (address && !exchange->reached)
            data = ask_at(exchange, address);
        /* A backup's silence must not hide that this one's certificate is not trusted. */
        if (!data && failure_status() == API_FAILED)
            break;
    }
    return data;
}

json_t *service_ask(struct query *query, int seconds, bool *reached)
{
    struct exchange exchange = {.query = query, .seconds = seconds};
    const char *server = setting("STENANT_SERVER");

    json_t *data = NULL;

    /* Even with an address, slurm.conf may name munged's socket. */
    if (!client_start() && !server)
        fail("the service cannot be found: %s", failure());
    else if (query_check(query) && prepare(&exchange))
        data = server ? ask_at(&exchange, server) : ask_controllers(&exchange);
    curl_slist_free_all(exchange.headers);

    *reached = exchange.reached;
    return data;
}
