#include "doctor/doctor.h"
#include "render.h"
#include "slurm/client.h"
#include "slurm/settings.h"
#include "verb.h"
#include "volume/key.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 10,
};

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
static enum exit_status create_policy(struct tenancy_arena *arena, const char *path)
{
    char *draft = tenancy_arena_printf(arena, "%s-XXXXXX", path);
    int fd = draft ? mkostemp(draft, O_CLOEXEC) : -1;
    bool made = fd >= 0 && write(fd, starter, strlen(starter)) == (ssize_t)strlen(starter) &&
                fchmod(fd, 0644) == 0 && fsync(fd) == 0 && link(draft, path) == 0;
    int error = errno;

    if (fd >= 0) {
        close(fd);
        unlink(draft);
    }
    if (!made)
        return trouble("cannot create %s: %s", tenancy_say_text(path).text, strerror(error));
    render_line("Created %s, which refuses no job.", path);
    return EXIT_YES;
}

/* SlurmUser, whom only root can give a file to. */
static uid_t key_owner(const json_t *settings)
{
    if (geteuid() != 0)
        return geteuid();
    if (settings)
        return (uid_t)json_integer_value(json_object_get(settings, "slurm_uid"));
    const struct passwd *usual = getpwnam("slurm");
    return usual ? usual->pw_uid : 0;
}

static enum exit_status create_key(const char *path, const json_t *settings)
{
    struct tenancy_key_trouble problem;

    if (!tenancy_key_create(path, key_owner(settings), &problem))
        return trouble("%s", problem.text);
    render_line("Created %s. For volumes, copy it to every node, with its owner and mode.", path);
    return EXIT_YES;
}

static void print_lines(const json_t *settings)
{
    const char *plugins = text_of(settings, "job_submit");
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
    struct tenancy_arena arena = {0};
    struct tenancy_words why;
    json_t *settings = tenancy_client_ask(tenancy_settings_written, NULL, PATIENCE_SECONDS, &why);
    const char *key = tenancy_arena_printf(
        &arena, "%s/" TENANCY_KEY_FILE, dirname(tenancy_arena_strdup(&arena, call->policy_path)));
    enum exit_status status = arena.failed ? trouble("out of memory") : EXIT_YES;

    if (status == EXIT_YES && !kept(call->policy_path))
        status = create_policy(&arena, call->policy_path);
    if (status == EXIT_YES && !kept(key))
        status = create_key(key, settings);
    if (status == EXIT_YES)
        print_lines(settings);
    json_decref(settings);
    tenancy_arena_free(&arena);
    return status;
}

static const struct verb verb = {
    .name = "init",
    .summary = "Create a starter policy and the key, and print the lines for Slurm's files.",
    .run = run,
};
VERB(verb);
