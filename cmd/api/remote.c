#include "api/remote.h"

#include "api/credential.h"
#include "api/loopback.h"
#include "api/routes.h"
#include "client/client.h"
#include "serve/certificate.h"
#include "slurm/exported.h"
#include "util/conf_path.h"

#include <ctype.h>
#include <curl/curl.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    CONNECT_SECONDS = 3,
    MAX_ANSWER_BYTES = 512 * 1024 * 1024,
};

struct exchange {
    struct query *query;
    char *target;
    char *body;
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

static bool add_header(struct exchange *exchange, const char *line)
{
    struct curl_slist *longer = line ? curl_slist_append(exchange->headers, line) : NULL;

    if (!longer)
        return query_fail(exchange->query, API_FAILED, "out of memory");
    exchange->headers = longer;
    return true;
}

static bool prepare(struct exchange *exchange)
{
    struct query *query = exchange->query;
    const char *owner = setting("STENANT_SERVER_USER");
    const struct passwd *user = owner ? getpwnam(owner) : NULL;
    struct tenancy_cause why;
    struct seal seal;

    if (owner && !user)
        return query_fail(query, API_FAILED, "STENANT_SERVER_USER: there is no user %s",
                          tenancy_say_text(owner).text);
    if (!route_format(query->route, query->parameters, &exchange->target, &exchange->body))
        return query_fail(query, API_FAILED, "out of memory");
    credential_seal(&seal, query->route->method, exchange->target, exchange->body,
                    exchange->body ? strlen(exchange->body) : 0);
    exchange->service_user = user ? user->pw_uid : 0;
    char *credential = credential_make(&seal, exchange->service_user, &why);
    if (!credential)
        return query_fail(query, API_UNAVAILABLE, "cannot prove who you are: %s", why.text);
    const char *line =
        tenancy_arena_printf(&query->arena, "Authorization: %s%s", credential_scheme(), credential);
    free(credential);
    return add_header(exchange, line) && add_header(exchange, "Expect:") &&
           add_header(exchange, "Connection: close") &&
           add_header(exchange, "Content-Type: application/json");
}

/* HOST, HOST:PORT, or either after http:// or https://. */
static bool read_server(struct tenancy_arena *arena, const char *text, struct server *server)
{
    *server = (struct server){.port = SERVICE_PORT};
    if (strncasecmp(text, "https://", strlen("https://")) == 0)
        server->scheme = SCHEME_HTTPS;
    else if (strncasecmp(text, "http://", strlen("http://")) == 0)
        server->scheme = SCHEME_HTTP;
    if (server->scheme)
        text = strstr(text, "//") + 2;
    size_t length = strcspn(text, "/?#@ \t\r\n");
    char *host = tenancy_arena_copy(arena, text, length);
    if (!host || !length || text[length + (text[length] == '/')])
        return false;
    char *colon = strrchr(host, ':');
    if (colon && !strchr(colon, ']')) {
        *colon = '\0';
        server->port = colon + 1;
    }
    server->host = host;
    return true;
}

static const char *origin_of(struct query *query, const struct server *server)
{
    return tenancy_arena_printf(&query->arena, "%s://%s:%s",
                                server->scheme == SCHEME_HTTPS ? "https" : "http", server->host,
                                server->port);
}

static json_t *fail_to_reach(struct query *query, const struct server *server, const char *why)
{
    return query_fail(query, API_UNAVAILABLE, "the service does not answer at %s: %s",
                      tenancy_say_whole(origin_of(query, server)).text, why);
}

/* The service has TLS unless it listens on loopback alone. Without TLS only the kernel can say who
 * listens: while the service is down, any user of this host could, and pass on a credential later.
 */
static bool settle_scheme(struct exchange *exchange, struct server *server)
{
    struct query *query = exchange->query;

    if (server->scheme == SCHEME_HTTPS)
        return true;
    bool is_local = host_is_loopback(server->host);
    if (server->scheme == SCHEME_HTTP)
        return is_local ||
               query_fail(query, API_FAILED,
                          "STENANT_SERVER: nothing is sent to %s in the clear; write https://",
                          tenancy_say_text(server->host).text);

    struct port_holder holder = {0};
    if (is_local)
        holder = loopback_holder((unsigned)strtoul(server->port, NULL, 10), exchange->service_user);
    server->scheme = is_local && !holder.is_public ? SCHEME_HTTP : SCHEME_HTTPS;
    if (server->scheme == SCHEME_HTTPS || (holder.exists && !holder.is_foreign))
        return true;
    return fail_to_reach(
        query, server,
        holder.exists
            ? tenancy_arena_printf(
                  &query->arena,
                  "uid %u holds that port; if that is the service's, set STENANT_SERVER_USER",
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
    struct conf_path own = conf_path(CERTIFICATE_FILE);

    if (given || access(own.text, R_OK) != 0)
        return transfer(exchange, url, given, out, status);
    CURLcode result = transfer(exchange, url, own.text, out, status);
    return result == CURLE_PEER_FAILED_VERIFICATION ? transfer(exchange, url, NULL, out, status)
                                                    : result;
}

static json_t *read_answer(struct query *query, const char *server, long status, const char *text,
                           size_t size)
{
    json_auto_t *data = json_loadb(text, size, 0, NULL);
    const char *error = json_string_value(json_object_get(data, "error"));

    if (status == API_OK && json_is_object(data))
        return json_incref(data);
    if (status < API_BAD_REQUEST || !error)
        return query_fail(query, API_FAILED, "what answers at %s is not the service (HTTP %ld)",
                          tenancy_say_text(server).text, status);
    query_fail(query, (enum api_status)status, "%s", error);
    for (char *letter = query->message; *letter; letter++)
        if (iscntrl((unsigned char)*letter) && *letter != '\n')
            *letter = '?';
    return NULL;
}

static json_t *fail_in_transfer(struct query *query, const struct server *server, CURLcode result)
{
    if (result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE)
        return query_fail(query, API_FAILED,
                          "cannot trust the certificate of %s: %s; it must be for that name. Copy "
                          "the controller's " CERTIFICATE_FILE " to %s on this host, or name the "
                          "authority that signed it in STENANT_CA_FILE",
                          tenancy_say_whole(origin_of(query, server)).text,
                          curl_easy_strerror(result),
                          tenancy_say_whole(conf_path(CERTIFICATE_FILE).text).text);
    return fail_to_reach(
        query, server,
        result == CURLE_SSL_CONNECT_ERROR
            ? "it does not speak TLS; if it is behind a proxy, name that in STENANT_SERVER"
            : curl_easy_strerror(result));
}

static json_t *ask_at(struct exchange *exchange, const char *address)
{
    struct query *query = exchange->query;
    struct server server;
    char *text = NULL;
    size_t size = 0;
    long status = 0;

    if (!read_server(&query->arena, address, &server))
        return query_fail(query, API_FAILED,
                          "'%s' is not an address of the service; write it like ctl, "
                          "ctl:" SERVICE_PORT " or https://ctl:" SERVICE_PORT,
                          tenancy_say_text(address).text);
    if (!settle_scheme(exchange, &server))
        return NULL;
    const char *url =
        tenancy_arena_printf(&query->arena, "%s%s", origin_of(query, &server), exchange->target);
    FILE *out = url ? open_memstream(&text, &size) : NULL;
    CURLcode result = out ? transfer_trusting(exchange, url, out, &status) : CURLE_OUT_OF_MEMORY;
    if (out && fclose(out) != 0)
        result = CURLE_OUT_OF_MEMORY;
    json_t *data = result == CURLE_OK ? read_answer(query, address, status, text, size)
                                      : fail_in_transfer(query, &server, result);
    free(text);
    return data;
}

static bool is_this_host(const char *name)
{
    char own[256] = "";

    gethostname(own, sizeof(own) - 1);
    size_t length = strcspn(own, ".");
    return name && strcspn(name, ".") == length && strncmp(name, own, length) == 0;
}

static json_t *ask_controllers(struct exchange *exchange)
{
    json_t *data = NULL;

    for (uint32_t i = 0; i < slurm_conf.control_cnt && !exchange->reached; i++) {
        const char *address = slurm_conf.control_addr[i];
        /* The controller's own name need not lead to loopback, where the service listens first. */
        if (is_this_host(slurm_conf.control_machine[i]))
            data = ask_at(exchange, "127.0.0.1");
        if (address && strchr(address, ':'))
            address = tenancy_arena_printf(&exchange->query->arena, "[%s]", address);
        if (address && !exchange->reached)
            data = ask_at(exchange, address);
        /* A backup's silence must not hide that this one's certificate is not trusted. */
        if (exchange->query->status == API_FAILED)
            break;
    }
    return data;
}

json_t *client_ask(struct query *query, int seconds, bool *reached)
{
    struct exchange exchange = {.query = query, .seconds = seconds};
    const char *server = setting("STENANT_SERVER");
    struct tenancy_cause why;
    json_t *data = NULL;

    /* Even with an address, slurm.conf may name munged's socket. */
    if (!tenancy_client_start(&why) && !server)
        query_fail(query, API_UNAVAILABLE, "the service cannot be found: %s", why.text);
    else if (query_check(query) && prepare(&exchange))
        data = server ? ask_at(&exchange, server) : ask_controllers(&exchange);
    curl_slist_free_all(exchange.headers);
    free(exchange.target);
    free(exchange.body);
    *reached = exchange.reached;
    return data;
}
