#include "serve/client.h"

#include "serve/credential.h"
#include "serve/routes.h"
#include "slurm/client.h"
#include "slurm/exported.h"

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
    int seconds;
    bool reached;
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
    struct tenancy_words why;
    struct seal seal;

    if (owner && !user)
        return query_fail(query, API_FAILED, "STENANT_SERVER_USER: there is no user %s",
                          tenancy_say_text(owner).text);
    if (!route_format(query->route, query->parameters, &exchange->target, &exchange->body))
        return query_fail(query, API_FAILED, "out of memory");
    credential_seal(&seal, query->route->method, exchange->target, exchange->body,
                    exchange->body ? strlen(exchange->body) : 0);
    char *credential = credential_make(&seal, user ? user->pw_uid : 0, &why);
    if (!credential)
        return query_fail(query, API_UNAVAILABLE, "cannot prove who you are: %s", why.text);
    const char *line =
        tenancy_arena_printf(&query->arena, "Authorization: " CREDENTIAL_SCHEME "%s", credential);
    free(credential);
    return add_header(exchange, line) && add_header(exchange, "Expect:") &&
           add_header(exchange, "Connection: close") &&
           add_header(exchange, "Content-Type: application/json");
}

/* HOST, HOST:PORT, or either after http:// or https://. NULL for anything else. */
static char *url_of(struct exchange *exchange, const char *server)
{
    bool secure = strncasecmp(server, "https://", strlen("https://")) == 0;
    const char *host = server;

    if (secure || strncasecmp(server, "http://", strlen("http://")) == 0)
        host = strstr(server, "//") + 2;
    int length = (int)strcspn(host, "/?#@ \t\r\n");
    if (!length || host[length + (host[length] == '/')])
        return NULL;
    const char *bracket = memrchr(host, ']', (size_t)length);
    const char *colon = memrchr(host, ':', (size_t)length);
    bool has_port = colon && (!bracket || colon > bracket);
    return tenancy_arena_printf(&exchange->query->arena, "%s://%.*s%s%s", secure ? "https" : "http",
                                length, host, has_port ? "" : ":" SERVICE_PORT, exchange->target);
}

static size_t receive(char *bytes, size_t size, size_t count, void *out)
{
    return ftell(out) > MAX_ANSWER_BYTES ? 0 : fwrite(bytes, size, count, out);
}

static CURLcode transfer(struct exchange *exchange, const char *url, FILE *out, long *status)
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
    if (setting("STENANT_CA_FILE")) {
        curl_easy_setopt(curl, CURLOPT_CAINFO, setting("STENANT_CA_FILE"));
        curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
    }
    CURLcode result = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, status);
    curl_easy_getinfo(curl, CURLINFO_REQUEST_SIZE, &sent);
    curl_easy_cleanup(curl);
    exchange->reached = sent > 0;
    return result;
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

static json_t *fail_to_reach(struct query *query, const char *url, CURLcode result)
{
    int origin = (int)(strchr(strstr(url, "//") + 2, '/') - url);

    if (result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE)
        return query_fail(query, API_FAILED,
                          "cannot trust the certificate of %.*s: %s; it must be for that name, and "
                          "signed by an authority of the system or of STENANT_CA_FILE",
                          origin, url, curl_easy_strerror(result));
    return query_fail(query, API_UNAVAILABLE, "the service does not answer at %.*s: %s", origin,
                      url, curl_easy_strerror(result));
}

static json_t *ask_at(struct exchange *exchange, const char *server)
{
    struct query *query = exchange->query;
    const char *url = url_of(exchange, server);
    char *text = NULL;
    size_t size = 0;
    long status = 0;

    if (!url)
        return query_fail(query, API_FAILED,
                          "'%s' is not an address of the service; write it like ctl, "
                          "ctl:" SERVICE_PORT " or https://ctl:" SERVICE_PORT,
                          tenancy_say_text(server).text);
    FILE *out = open_memstream(&text, &size);
    CURLcode result = out ? transfer(exchange, url, out, &status) : CURLE_OUT_OF_MEMORY;
    if (out && fclose(out) != 0)
        result = CURLE_OUT_OF_MEMORY;
    json_t *data = result == CURLE_OK ? read_answer(query, server, status, text, size)
                                      : fail_to_reach(query, url, result);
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
    }
    return data;
}

json_t *client_ask(struct query *query, int seconds, bool *reached)
{
    struct exchange exchange = {.query = query, .seconds = seconds};
    const char *server = setting("STENANT_SERVER");
    struct tenancy_words why;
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
