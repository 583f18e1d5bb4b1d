/* Checks that Slurm loads both plugins, and is set up for what they do. */
#include "config.h"

#include "doctor/doctor.h"
#include "policy/lookup.h"
#include "util/file.h"

#include <glob.h>

#define SPANK_FILE "spank_tenancy.so"
#define NODE_HELPER PKGLIBEXECDIR "/tenancy-node"

enum {
    MAX_INCLUDE_DEPTH = 4,
};

/* As Slurm finds it: in the first directory of PluginDir that has it. */
static const char *find_plugin(const char *name)
{
    for (const char *at = site_conf.plugin_dir; *at; at += *at == ':') {
        size_t length = strcspn(at, ":");
        const char *path = textf("%.*s/%s", (int)length, at, name);
        if (access(path, F_OK) == 0)
            return path;
        at += length;
    }
    return NULL;
}

static const char *say_version(uint32_t version)
{
    return textf("%u.%02u.%u", version >> 16 & 0xff, version >> 8 & 0xff, version & 0xff);
}

/* Slurm compares the bits of `mask`. */
static void check_version(struct exam *exam, const char *path, uint32_t mask, const char *effect)
{
    static const char fix[] = "Build slurm-tenancy against the installed Slurm, and install it.";
    /* One of Slurm's own plugins tells which Slurm will run next, even while an older one runs. */
    const char *own = find_plugin("select_linear.so");
    uint32_t slurm = own ? plugin_version_of(own) : 0;
    uint32_t ours = plugin_version_of(path);

    if (!slurm)
        slurm = library_version();
    if (!ours)
        exam_note(exam, FINDING_GAP, fix, "%s is unreadable or no plugin: %s.", path, effect);
    else if ((ours ^ slurm) & mask)
        exam_note(exam, FINDING_GAP, fix, "%s was built for Slurm %s, and this is %s: %s.", path,
                  say_version(ours), say_version(slurm), effect);
}

void check_plugin_files(struct exam *exam)
{
    static const struct {
        const char *name;
        uint32_t mask;
        const char *effect;
    } plugins[] = {
        {"job_submit_tenancy.so", 0xffffff, "slurmctld cannot start with it"},
        {SPANK_FILE, 0xffff00, "sbatch, srun and slurmd cannot load it"},
    };

    EACH_OF (plugin, plugins, COUNT_OF(plugins)) {
        const char *path = find_plugin(plugin->name);
        if (path)
            check_version(exam, path, plugin->mask, plugin->effect);
        else
            exam_note(exam, FINDING_GAP,
                      "Run 'make install'; configure's --with-slurm-plugindir says where to.",
                      "There is no %s in PluginDir, %s.", plugin->name, site_conf.plugin_dir);
    }
    const char *door = find_plugin(textf("%s_tenancy.so", namespace_type));
    if (door && strstr(site_conf.namespaces, "tenancy"))
        check_version(exam, door, 0xffffff, "slurmd cannot start with it");
    if (exam->policy && exam->policy->templates && access(NODE_HELPER, X_OK) != 0)
        exam_note(exam, FINDING_GAP, "Run 'make install' on every node.",
                  "There is no %s, which mounts volumes.", NODE_HELPER);
}

/* Where ours stands among them, or NULL. */
static const char *find_ours(const char *plugins)
{
    for (struct span name; list_take(&plugins, &name);)
        if (span_is(name, "tenancy") || span_is(name, "job_submit/tenancy"))
            return name.text;
    return NULL;
}

void check_job_submit(struct exam *exam)
{
    const char *written = site_conf.job_submit;
    const char *loaded = exam->conf->job_submit;
    const char *add =
        textf("Put JobSubmitPlugins=%s%stenancy in slurm.conf", written, *written ? "," : "");
    const char *ours = find_ours(loaded);

    if (!ours)
        exam_note(exam, FINDING_GAP,
                  find_ours(written) ? "slurm.conf names it already: restart slurmctld."
                                     : textf("%s, and restart slurmctld.", add),
                  "slurmctld does not load the plugin, so no job is checked.");
    else if (!find_ours(written))
        exam_note(exam, FINDING_GAP, textf("%s.", add),
                  "slurm.conf no longer names the plugin: slurmctld's next start drops it.");
    else if (strchr(ours, ','))
        exam_note(exam, FINDING_GAP, "Put tenancy last in JobSubmitPlugins, and restart slurmctld.",
                  "A job can be changed after it is checked, by %s.", strchr(ours, ',') + 1);
}

enum listing {
    NOT_LISTED,
    OPTIONAL,
    REQUIRED,
};

static enum listing listing_in(const char *path, int depth);

static enum listing listing_below(const char *path, const char *pattern, int depth)
{
    enum listing listing = NOT_LISTED;
    glob_t files;

    if (depth == MAX_INCLUDE_DEPTH || glob(path_beside(path, pattern), 0, NULL, &files) != 0)
        return NOT_LISTED;
    for (size_t i = 0; i < files.gl_pathc && !listing; i++)
        listing = listing_in(files.gl_pathv[i], depth + 1);
    globfree(&files);
    return listing;
}

static enum listing listing_in(const char *path, int depth)
{
    static const char blanks[] = " \t\r\n";
    char *text = read_text_file(path, SIZE_MAX, &(size_t){0});
    enum listing listing = NOT_LISTED;

    for (char *line; !listing && (line = strsep(&text, "\n"));) {
        char *rest = NULL;
        line[strcspn(line, "#")] = '\0';
        const char *keyword = strtok_r(line, blanks, &rest);
        const char *file = keyword ? strtok_r(NULL, blanks, &rest) : NULL;
        if (file && strcmp(keyword, "include") == 0)
            listing = listing_below(path, file, depth);
        else if (file && strcmp(basename(file), SPANK_FILE) == 0)
            listing = strcmp(keyword, "required") == 0 ? REQUIRED : OPTIONAL;
    }

    return listing;
}

void check_spank(struct exam *exam)
{
    const char *path = site_conf.plugstack;
    if (!*path)
        path = path_beside(site_conf.path, "plugstack.conf");
    const char *fix =
        textf("Put 'required " SPANK_FILE "' in %s on all hosts, and restart slurmd.", path);
    enum listing listing = listing_in(path, 0);

    if (listing == NOT_LISTED)
        exam_note(exam, FINDING_GAP, fix,
                  "Users have no --spec, --tenant-priority or --volume, and nodes mount nothing.");
    else if (listing == OPTIONAL && exam->policy->templates)
        exam_note(exam, FINDING_GAP, fix,
                  "The plugin is optional, so a job whose mount fails runs without its volume.");
}

void check_prolog(struct exam *exam)
{
    if (!exam->conf->prolog_alloc)
        exam_note(exam, FINDING_GAP,
                  "Put PrologFlags=Alloc in slurm.conf, and restart slurmctld and slurmd.",
                  "PrologFlags lacks Alloc, so jobs with volumes are refused.");
    if (exam->conf->prolog_in_job)
        exam_note(exam, FINDING_GAP, "Take RunInJob out of PrologFlags, and restart Slurm.",
                  "RunInJob skips the prolog that mounts volumes, so jobs with them are refused.");
}

void check_key(struct exam *exam)
{
    const char *path = path_beside(site_conf.path, TENANCY_KEY_FILE);
    uid_t slurm_user = site_conf.slurm_uid;
    struct tenancy_signing_key key;
    struct tenancy_cause trouble;

    if (geteuid() != slurm_user && access(path, R_OK) != 0 && errno == EACCES)
        exam_note(exam, FINDING_UNCHECKED, "Run this as root.", "Cannot read %s.", path);
    else if (!tenancy_key_load(path, slurm_user, &key, &trouble))
        exam_note(exam, FINDING_GAP,
                  "Where there is none, 'stenant init' makes a key. Copy it to every node.",
                  "Jobs with volumes are refused: %s.", trouble.text);
    else
        exam_note(exam, FINDING_OK, NULL, "This host has key %s; every node needs the same.",
                  key.id);
    explicit_bzero(&key, sizeof(key));
}

void check_priority(struct exam *exam)
{
    limits_list blocks = limits_in(exam->policy, NULL);
    bool has_levels = !tenancy_limits_find(&exam->policy->defaults, LIMIT_MAX_PRIORITY);

    if (strcmp(exam->conf->priority, "priority/multifactor") == 0)
        return;
    EACH (limits, &blocks)
        has_levels |= tenancy_limits_number(limits, LIMIT_MAX_PRIORITY).value > 1 ||
                      tenancy_limits_number(limits, LIMIT_DEFAULT_PRIORITY).value > 1;
    if (!has_levels)
        exam_note(exam, FINDING_OK, NULL, "The policy gives all jobs one priority.");
    else
        exam_note(exam, FINDING_GAP,
                  "Put PriorityType=priority/multifactor in slurm.conf, and restart slurmctld; "
                  "or allow only 'max_priority: 1', in 'defaults'.",
                  "Under %s, priorities and fair shares do not change the order of jobs.",
                  exam->conf->priority);
}
