#include "api/credential.h"
#include "api/routes.h"
#include "serve/logins.h"
#include "serve/response.h"
#include "serve/service.h"

#include <sys/queue.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum {
    MAX_BODY_BYTES = 1024 * 1024,
    MAX_BUFFERED_BYTES = 64 * MAX_BODY_BYTES, /* all users' bodies together; root's do not count */
    REQUEST_SECONDS = 10,                     /* to send a whole request, however steadily */
    MAX_CONNECTIONS = 8192,
    MAX_CONNECTIONS_PER_HOST = 512,
    SPARE_FILES = 128,
    TURN_MILLISECONDS = 500,
};

/* A connection, and the request that it is at. */
struct peer {
    struct task task; /* first, so that a task leads back here */
    struct http *http;
    struct MHD_Connection *connection;
    LIST_ENTRY(peer) link;
    uint32_t deadline; /* 0: none */
    bool greeted;      /* its headers have been seen */
    bool is_public;    /* it needs no credential, and has no body */
    struct seal seal;
    char *target;
    char *body;
    size_t size;
    struct query query;
    enum api_status status;        /* of its answer; 0 until there is one */
    struct MHD_Response *response; /* from a worker, for when the connection is resumed */
};

struct http {
    struct service *service;
    struct MHD_Daemon *daemon;
    LIST_HEAD(, peer) peers;
    size_t buffered;
    uint32_t looked;
    bool resumed;
    bool has_tls;
};

static bool is_root(const struct peer *peer)
{
    return peer->query.user.uid == 0 && !query_by_login(&peer->query);
}

static void drop_body(struct peer *peer)
{
    if (!is_root(peer))
        peer->http->buffered -= peer->size;
    free(peer->body);
    peer->body = NULL;
    peer->size = 0;
}

static void forget_request(struct peer *peer)
{
    drop_body(peer);
    free(peer->target);
    if (peer->response)
        MHD_destroy_response(peer->response);
    json_decref(peer->query.parameters);
    peer->query = (struct query){.served = true, .user.uid = (uint32_t)-1};
    peer->target = NULL;
    peer->response = NULL;
    peer->greeted = false;
    peer->status = 0;
}

static mhd_result on_accept(void *listener, const struct sockaddr *address, socklen_t size)
{
    (void)size;
    return listener_admits(listener, address) ? MHD_YES : MHD_NO;
}

static void on_connection(void *context, struct MHD_Connection *connection, void **slot,
                          enum MHD_ConnectionNotificationCode event)
{
    struct http *http = context;
    struct peer *peer = *slot;

    if (event == MHD_CONNECTION_NOTIFY_STARTED && (*slot = peer = calloc(1, sizeof(*peer)))) {
        peer->http = http;
        peer->connection = connection;
        peer->deadline = samples_clock() + REQUEST_SECONDS;
        LIST_INSERT_HEAD(&http->peers, peer, link);
    } else if (event == MHD_CONNECTION_NOTIFY_CLOSED && peer) {
        forget_request(peer);
        LIST_REMOVE(peer, link);
        free(peer);
    }
}

/* Only here is the URL still as it was sent and sealed. */
static void *on_target(void *context, const char *target, struct MHD_Connection *connection)
{
    struct peer *peer =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;

    (void)context;
    if (!peer)
        return NULL;
    forget_request(peer);
    peer->target = target ? strdup(target) : NULL;
    return peer->target ? peer : NULL;
}

static void on_completion(void *context, struct MHD_Connection *connection, void **slot,
                          enum MHD_RequestTerminationCode how)
{
    struct peer *peer = *slot;

    (void)context;
    (void)connection;
    (void)how;
    if (peer)
        peer->deadline = samples_clock() + REQUEST_SECONDS;
}

/* Takes over the response. */
static mhd_result send_response(struct peer *peer, struct MHD_Response *response)
{
    peer->deadline = samples_clock() + WORK_SECONDS;
    return response_send(peer->connection, peer->status ? peer->status : API_OK, response);
}

static json_t *failure_answer(void)
{
    return pack("{so}", "error", render_text(failure()));
}

/* Takes over `data`. NULL sends failure(). */
static mhd_result send_json(struct peer *peer, json_t *data)
{
    json_auto_t *answer = data ? data : failure_answer();

    peer->status = data ? API_OK : failure_status();

    return send_response(peer, response_of_json(answer));
}

static const char *header(const struct peer *peer, const char *name)
{
    return MHD_lookup_connection_value(peer->connection, MHD_HEADER_KIND, name);
}

/* The Host header is the caller's word, and so is good for a link that goes back to them alone. */
static const char *console_url(struct peer *peer)
{
    const char *given = peer->http->service->console_url;
    const char *host = header(peer, "Host");
    if (given)
        return textf("%.*s", (int)strlen(given) - (given[strlen(given) - 1] == '/'), given);
    return textf("%s://%s", peer->http->has_tls ? "https" : "http", host ? host : "localhost");
}

static void run_query(struct task *task)
{
    struct peer *peer = (struct peer *)task;
    const struct service *service = peer->http->service;
    struct query *query = &peer->query;

    query->policy = service->policy;
    query->policy_path = service->policy_path;
    query->faults = &service->notes;
    query->samples = service->samples;
    query->make_token = token_make;
    query->console_url = console_url(peer);
    query->key = header(peer, "Idempotency-Key");
    if (query->route->media_type && !(query->out = task_open_answer()))
        return;
    json_t *data = !query_by_login(query) || logins_admit(query) ? query_run(query) : NULL;
    if (data && query->out) {
        task_answer_written(query->out);
        return;
    }
    if (query->out)
        fclose(query->out);
    task_answer(data ? API_OK : failure_status(), data ? data : failure_answer());
}

static json_t *fail_for_want_of_worker(enum api_status status)
{
    if (status == API_TOO_MANY)
        return fail_as(status, "you have too many requests waiting; try again later");
    if (status == API_TIMED_OUT)
        return fail_as(status, "the service gave up after %d seconds", WORK_SECONDS);
    if (status == API_UNAVAILABLE)
        return fail_as(status, "the service is busy or stopping; try again later");
    return fail_as(API_FAILED, "the service failed; its log may say why");
}

static void finish_query(struct task *task, enum api_status status, int file)
{
    struct peer *peer = (struct peer *)task;
    struct stat about;

    if (file >= 0 && fstat(file, &about) == 0)
        peer->response =
            response_of_file(file, TASK_ANSWER_OFFSET, (uint64_t)about.st_size - TASK_ANSWER_OFFSET,
                             status == API_OK ? peer->query.route->media_type : NULL);
    else if (file >= 0)
        close(file);
    peer->status = peer->response || file < 0 ? status : API_FAILED;
    MHD_resume_connection(peer->connection);
    peer->http->resumed = true;
}

static bool is_public(const char *method, const char *target)
{
    const struct route *route = route_find(NULL, target);

    if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
        return false;
    return route ? route->callers == FOR_ANYONE : !starts_with(target, "/api/");
}

static mhd_result send_public(struct peer *peer)
{
    struct query *query = &peer->query;
    struct console_file file;

    if (route_find(NULL, peer->target))
        return send_json(peer, query_parse(query, "GET", peer->target, NULL, 0)
                                   ? query->route->work(query)
                                   : NULL);
    if (!console_file_open(peer->target, &file))
        return send_json(peer, NULL);
    return send_response(peer, response_of_file(file.descriptor, 0, file.size, file.media_type));
}

static const char *after_scheme(const char *authorization, const char *scheme)
{
    return authorization && strncasecmp(authorization, scheme, strlen(scheme)) == 0
               ? authorization + strlen(scheme)
               : NULL;
}

/* Before any of the body is kept. Nothing counts that a browser sends unasked, such as a cookie: so
 * no other page can act in a user's name. */
static bool greet(struct peer *peer)
{
    const char *credential = after_scheme(header(peer, "Authorization"), credential_scheme());
    const char *token = after_scheme(header(peer, "Authorization"), TOKEN_SCHEME);
    const char *length = header(peer, "Content-Length");

    if (!credential && !token)
        return fail_as(API_UNAUTHORIZED,
                       "the request has no token and no munge credential; run 'stenant login'");
    if (length && strtoull(length, NULL, 10) > MAX_BODY_BYTES)
        return fail_as(API_TOO_LARGE, "the request is over 1 MiB");
    return token ? token_read(&peer->query, token)
                 : credential_spend(&peer->query, credential, &peer->seal);
}

static bool keep_body(struct peer *peer, const char *bytes, size_t size)
{
    size_t counted = is_root(peer) ? 0 : size;

    if (size > MAX_BODY_BYTES - peer->size || counted > MAX_BUFFERED_BYTES - peer->http->buffered)
        return false;
    char *longer = realloc(peer->body, peer->size + size);
    if (!longer)
        return false;
    memcpy(longer + peer->size, bytes, size);
    peer->body = longer;
    peer->size += size;
    peer->http->buffered += counted;
    return true;
}

static bool check_seal(struct peer *peer, const char *method)
{
    struct seal seal;

    credential_seal(&seal, method, peer->target, peer->body, peer->size);
    return strcmp(seal.text, peer->seal.text) == 0 ||
           fail_as(API_UNAUTHORIZED, "the credential is for another request");
}

static bool understand(struct peer *peer, const char *method)
{
    return (query_by_login(&peer->query) || check_seal(peer, method)) &&
           query_parse(&peer->query, method, peer->target, peer->body, peer->size) &&
           query_check_proof(&peer->query);
}

static json_t *take_here(struct peer *peer)
{
    struct query *query = &peer->query;

    if (!is_root(peer))
        return fail_as(API_FORBIDDEN, "only root may do this");
    query->policy = peer->http->service->policy;
    return query_check(query) ? query->route->take(query, peer->http->service->samples) : NULL;
}

static mhd_result dispatch(struct peer *peer, const char *method)
{
    if (!understand(peer, method))
        return send_json(peer, NULL);
    if (peer->query.route->take)
        return send_json(peer, take_here(peer));

    peer->task =
        (struct task){.uid = peer->query.user.uid, .run = run_query, .finish = finish_query};
    enum api_status status = workers_submit(&peer->task);
    if (status != API_OK)
        return send_json(peer, fail_for_want_of_worker(status));
    peer->deadline = 0;
    MHD_suspend_connection(peer->connection);
    return MHD_YES;
}

static mhd_result on_request(void *context, struct MHD_Connection *connection, const char *url,
                             const char *method, const char *version, const char *bytes,
                             size_t *size, void **slot)
{
    struct peer *peer = *slot;

    (void)context;
    (void)connection;
    (void)url;
    (void)version;
    if (!peer)
        return MHD_NO;
    if (!peer->greeted) {
        peer->greeted = true;
        peer->is_public = is_public(method, peer->target);
        return peer->is_public || greet(peer) ? MHD_YES : send_json(peer, NULL);
    }
    if (peer->is_public)
        return *size ? MHD_NO : send_public(peer);
    if (*size) {
        bool kept = keep_body(peer, bytes, *size);
        *size = 0;
        return kept ? MHD_YES : MHD_NO;
    }
    if (!peer->status)
        return dispatch(peer, method);
    struct MHD_Response *response = peer->response;
    peer->response = NULL;
    return response ? send_response(peer, response)
                    : send_json(peer, fail_for_want_of_worker(peer->status));
}

/* Each connection may need a second descriptor, for its answer. */
static unsigned connection_limit(void)
{
    struct rlimit files = {0};

    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur =
        amount_max(files.rlim_cur, amount_min(files.rlim_max, 2 * MAX_CONNECTIONS + SPARE_FILES));
    setrlimit(RLIMIT_NOFILE, &files);
    getrlimit(RLIMIT_NOFILE, &files);
    return (unsigned)amount_min(MAX_CONNECTIONS,
                                (amount_max(files.rlim_cur, 2 * SPARE_FILES) - SPARE_FILES) / 2);
}

struct http *http_start(struct service *service, struct listener *listener)
{
    struct http *http = NEW(struct http);
    struct MHD_OptionItem tls[] = {
        {listener->key ? MHD_OPTION_HTTPS_MEM_KEY : MHD_OPTION_END, 0, listener->key},
        {MHD_OPTION_HTTPS_MEM_CERT, 0, listener->certificate},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"},
        {MHD_OPTION_END, 0, NULL},
    };

    http->service = service;
    http->has_tls = listener->key != NULL;
    /* clang-format off */
    http->daemon = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME | (listener->key ? MHD_USE_TLS : 0), 0,
        on_accept, listener,
        on_request, NULL,
        MHD_OPTION_LISTEN_SOCKET, listener->socket,
        MHD_OPTION_CONNECTION_LIMIT, connection_limit(),
        MHD_OPTION_PER_IP_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS_PER_HOST,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, http,
        MHD_OPTION_URI_LOG_CALLBACK, on_target, NULL,
        MHD_OPTION_NOTIFY_COMPLETED, on_completion, NULL,
        MHD_OPTION_ARRAY, tls,
        MHD_OPTION_END);
    /* clang-format on */
    return http->daemon ? http
                        : fail(listener->key ? "cannot start TLS: is the key that of the "
                                               "certificate, and without a passphrase?"
                                             : "cannot start the HTTP server");
}

void http_stop(struct http *http)
{
    MHD_run(http->daemon);
    MHD_stop_daemon(http->daemon);
}

int http_descriptor(struct http *http)
{
    return MHD_get_daemon_info(http->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
}

int http_patience(struct http *http)
{
    MHD_UNSIGNED_LONG_LONG milliseconds = TURN_MILLISECONDS;

    if (http->resumed)
        return 0;
    MHD_get_timeout(http->daemon, &milliseconds);
    return (int)amount_min(milliseconds, TURN_MILLISECONDS);
}

/* The library's own timeout is one of silence, which a byte now and then would put off for ever. */
static void cut_off_slow_peers(struct http *http, uint32_t now)
{
    for (struct peer *peer = LIST_FIRST(&http->peers); peer; peer = LIST_NEXT(peer, link))
        if (peer->deadline && now > peer->deadline)
            shutdown(MHD_get_connection_info(peer->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
                         ->connect_fd,
                     SHUT_RDWR);
}

void http_turn(struct http *http)
{
    uint32_t now = samples_clock();

    http->resumed = false;
    MHD_run(http->daemon);
    if (now != http->looked)
        cut_off_slow_peers(http, now);
    http->looked = now;
}
