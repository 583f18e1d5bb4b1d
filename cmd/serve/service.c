#include "serve/service.h"

#include "api/credential.h"
#include "client/cache.h"
#include "model/ending.h"
#include "policy/load.h"

#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>

enum {
    LOOK_SECONDS = 2, /* at the policy's files, when no request makes it look */
    WIND_DOWN_SECONDS = 5,
};

static bool take_policy(struct service *service, struct tenancy_policy *policy)
{
    if (!policy)
        return false;
    tenancy_policy_free(service->policy);
    service->policy = policy;
    service->pace = tenancy_recycle_pace(policy);
    samples_set_pace(service->samples, service->pace.interval, service->pace.memory);
    trouble("serving policy %s", policy->digest);
    return true;
}

/* It changes with the overlay, and may be later than ours. */
static void follow_last_good(struct service *service)
{
    struct tenancy_sources sources = last_good_sources(service->policy_path);

    if (sources.count &&
        (!service->policy || tenancy_policy_is_outdated(service->policy, time(NULL)) ||
         strcmp(tenancy_sources_digest(&sources).text, service->policy->digest) != 0))
        take_policy(service, tenancy_policy_parse(&sources, NEW_NOTES));
}

/* A fault is logged once. */
static enum tenancy_outcome read_policy(struct service *service)
{
    struct tenancy_sources sources = {0};
    struct tenancy_notes notes = {0};
    struct tenancy_digest digest = {"unreadable"};
    enum tenancy_outcome outcome = tenancy_sources_read(&sources, service->policy_path, &notes);

    if (outcome == TENANCY_LOADED)
        digest = tenancy_sources_digest(&sources);
    bool is_new = strcmp(digest.text, service->seen.text) != 0 ||
                  (service->policy && !service->notes.faults &&
                   tenancy_policy_is_outdated(service->policy, time(NULL)));
    if (is_new) {
        if (outcome == TENANCY_LOADED &&
            !take_policy(service, tenancy_policy_parse(&sources, &notes)))
            outcome = TENANCY_FAULTY;
        service->seen = digest;
        print_notes(&notes, false);
    }
    tenancy_notes_clear(is_new ? &service->notes : &notes);
    if (is_new)
        service->notes = notes;
    tenancy_sources_clear(&sources);
    if (service->notes.faults)
        follow_last_good(service);
    if (is_new && service->notes.faults && service->policy)
        trouble("still serving the last good policy, %s", service->policy->digest);
    return outcome;
}

static void refresh(void *service)
{
    read_policy(service);
}

static int catch_signals(void)
{
    sigset_t caught;

    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    sigemptyset(&caught);
    sigaddset(&caught, SIGCHLD);
    sigaddset(&caught, SIGHUP);
    sigaddset(&caught, SIGINT);
    sigaddset(&caught, SIGTERM);
    sigprocmask(SIG_BLOCK, &caught, NULL);
    return signalfd(-1, &caught, SFD_CLOEXEC | SFD_NONBLOCK);
}

static bool told_to_stop(int signals)
{
    struct signalfd_siginfo signal;
    bool told = false;

    while (read(signals, &signal, sizeof(signal)) == sizeof(signal))
        told |= signal.ssi_signo == SIGINT || signal.ssi_signo == SIGTERM;
    return told;
}

static void loop(struct service *service, struct http *http, int signals)
{
    struct pollfd sources[] = {{signals, POLLIN, 0}, {http_descriptor(http), POLLIN, 0}};
    static struct recycler recycler;
    static struct lender lender;
    static struct keeper keeper;
    uint32_t look_at = 0;

    for (bool stopping = false; !stopping || workers_busy();) {
        SCRATCH_SCOPE;

        poll(sources, COUNT_OF(sources), http_patience(http));
        if (sources[0].revents && told_to_stop(signals)) {
            stopping = true;
            keeper_turn(&keeper, service, true);
            workers_turn(refresh, service);
            workers_wind_down(WIND_DOWN_SECONDS);
        }
        if (samples_clock() >= look_at) {
            look_at = samples_clock() + LOOK_SECONDS;
            refresh(service);
        }
        http_turn(http);
        recycler_turn(&recycler, service);
        lender_turn(&lender, service);
        keeper_turn(&keeper, service, false);
        workers_turn(refresh, service);
    }
}

static enum exit_status serve(struct service *service, const struct listening *listening)
{
    struct listener listener;
    int last_shared = cache_open();
    int signals = last_shared >= 0 && workers_start(last_shared) ? catch_signals() : -1;

    if (signals < 0)
        return trouble("cannot start: %s", strerror(errno));
    struct http *http = listener_open(&listener, listening) ? http_start(service, &listener) : NULL;
    if (!http)
        return failed();
    service->console_url = listening->console_url;
    tokens_start();
    trouble("listening on %s", listener.url);
    loop(service, http, signals);
    http_stop(http);
    return EXIT_YES;
}

enum exit_status service_run(const struct call *call, const struct listening *listening)
{
    static struct service service; /* it lasts as long as the process */

    if (!client_start())
        return failed();
    sack_begin();
    service = (struct service){.policy_path = call->policy_path, .samples = samples_new()};
    enum exit_status status = read_policy(&service) == TENANCY_FAULTY ? EXIT_NO : EXIT_TROUBLE;
    return service.policy ? serve(&service, listening) : status;
}
