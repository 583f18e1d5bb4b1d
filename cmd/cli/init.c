#include "api/remote.h"
#include "client/ask.h"
#include "client/conf.h"
#include "plan/key.h"
#include "serve/certificate.h"
#include "util/file.h"

#include <fcntl.h>
#include <netdb.h>
#include <pwd.h>

static const char starter[] =
    "# Who may use what on this cluster: see tenancy.yaml(5).\n"
    "# A saved edit is in force within two seconds; try it first with 'stenant check'.\n"
    "version: 1\n"
    "\n"
    "mode: warn        # enforce: refuse the jobs that now get a warning\n"
    "outsiders: allow  # refuse: only the tenants' members may submit\n"
    "\n"
    "tenants: {}\n"
    "\n"
    "# For example, in place of the line above:\n"
    "#tenants:\n"
    "#  water:\n"
    "#    members: [\"@water\"]\n"
    "#    quota: {gpus: 8}\n"
    "#    limits: {per_job: {gpus: 4}, max_time: 1d}\n";

/* Says so if it is. A link that leads nowhere is somebody's work too. */
static bool kept(const char *path)
{
    struct stat file;

    if (lstat(path, &file) != 0)
        return false;
    render_line("Kept %s.", path);
    return true;
}

/* slurmctld may be watching, so the file appears whole or not at all. */
static bool create(const char *path, const char *text, uid_t owner, mode_t mode)
{
    const char *draft = textf("%s-%d", path, getpid());
    struct stat like = {.st_uid = owner, .st_gid = (gid_t)-1, .st_mode = mode};
    bool made = (write_draft(AT_FDCWD, draft, span_of(text), &like) && link(draft, path) == 0) ||
                fail("%s", strerror(errno));

    unlink(draft);
    return made;
}

static enum exit_status cannot_create(const char *path)
{
    return trouble("cannot create %s: %s", tenancy_say_whole(path).text, failure());
}

static enum exit_status create_policy(const char *path)
{
    if (!create(path, starter, (uid_t)-1, 0644))
        return cannot_create(path);
    render_line("Created %s, which refuses no job.", path);
    return EXIT_YES;
}

/* SlurmUser, whom only root can give a file to. */
static uid_t key_owner(void)
{
    if (geteuid() != 0)
        return geteuid();
    if (client_start())
        return site_conf.slurm_uid;
    const struct passwd *usual = getpwnam("slurm");
    return usual ? usual->pw_uid : 0;
}

static enum exit_status create_key(const char *path)
{
    struct tenancy_cause problem;

    if (!tenancy_key_create(path, key_owner(), &problem))
        return trouble("%s", problem.text);
    render_line("Created %s. For volumes, copy it to every node, with its owner and mode.", path);
    return EXIT_YES;
}

static const char *with_name(const char *list, const char *name)
{
    if (!name || list_has(list, span_of(name)))
        return list;
    return textf("%s,%s", list, name);
}

/* Those by which verbs look for the service, and the full ones, which a browser would use. */
static const char *service_names(const char *more)
{
    const char *names = "localhost,127.0.0.1,::1";

    const char *host = NULL, *address = NULL;

    for (size_t i = 0; controller_at(i, &host, &address); i++) {
        struct addrinfo *found = NULL;
        names = with_name(with_name(names, host), address);
        if (host &&
            getaddrinfo(host, NULL, &(struct addrinfo){.ai_flags = AI_CANONNAME}, &found) == 0) {
            names = with_name(names, found->ai_canonname);
            freeaddrinfo(found);
        }
    }
    return with_name(names, more);
}

/* A certificate that has been removed is made anew for the key that is there. */
static enum exit_status create_certificate(const char *more)
{
    const char *path = conf_path(CERTIFICATE_FILE), *key = conf_path(CERTIFICATE_KEY_FILE);

    if (kept(path))
        return more ? trouble("for a certificate with other names, remove that one first")
                    : EXIT_YES;
    if (!client_start()) {
        render_line("Made no certificate for the service, whose hosts slurm.conf names: %s",
                    failure());
        return EXIT_YES;
    }
    if (!kept(key)) {
        const char *secret = certificate_new_key();
        if (!secret || !create(key, secret, key_owner(), 0600))
            return cannot_create(key);
        render_line("Created %s. It stays on the controller and its backup.", key);
    }
    const char *names = service_names(more);
    const char *certificate = certificate_new(key, names);
    if (!certificate || !create(path, certificate, (uid_t)-1, 0644))
        return cannot_create(path);
    render_line("Created %s, for %s. For the service, copy it to login hosts and nodes.", path,
                names);
    return EXIT_YES;
}

static bool are_hosts(const char *list)
{
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_:,";

    return *list && !list[strspn(list, letters)];
}

static void print_lines(void)
{
    const char *plugins = client_start() ? site_conf.job_submit : "";
    bool listed = strstr(plugins, "tenancy");

    puts("\nIn slurm.conf (keep any PrologFlags that you have):\n");
    render_line("    JobSubmitPlugins=%s%s%s", plugins, *plugins && !listed ? "," : "",
                listed ? "" : "tenancy");
    puts("    PrologFlags=Alloc\n"
         "\nIn plugstack.conf, on nodes and login hosts:\n\n"
         "    required spank_tenancy.so\n"
         "\nThen restart slurmctld and slurmd, and run 'stenant doctor'.");
}

static enum exit_status run(const struct call *call)
{
    const char *names = call_option(call, "names");

    if (names && !are_hosts(names))
        return wrong_usage(call, "write --names like hpc.example.org,192.0.2.1");

    const char *key = path_beside(call->policy_path, TENANCY_KEY_FILE);
    enum exit_status status = kept(call->policy_path) ? EXIT_YES : create_policy(call->policy_path);

    if (status == EXIT_YES && !kept(key))
        status = create_key(key);
    if (status == EXIT_YES)
        status = create_certificate(names);
    if (status == EXIT_YES)
        print_lines();

    return status;
}

VERB(init_verb) = {
    .name = "init",
    .summary =
        "Create a starter policy, keys and a certificate; print the lines for Slurm's files.",
    .options = {{"names", "HOST,...", "more names or addresses for the service's certificate"}},
    .run = run,
};
