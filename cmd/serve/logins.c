#include "serve/logins.h"

#include "client/conf.h"
#include "util/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/random.h>

#define LOGINS "logins"

enum {
    MINUTE = 60,
    HOUR = 60 * MINUTE,
    DAY = 24 * HOUR,
};

const struct login_terms login_terms[LOGIN_KINDS] = {
    [LOGIN_LINK] = {"link", 5 * MINUTE, HOUR},
    [LOGIN_SESSION] = {"session", 12 * HOUR, 12 * HOUR},
    [LOGIN_TOKEN] = {"token", DAY, 30 * DAY},
    [LOGIN_READ_TOKEN] = {"read-token", DAY, 366 * DAY},
    [LOGIN_METRICS_TOKEN] = {"metrics-token", 366 * DAY, 366 * DAY},
};

enum login_kind login_kind_called(const char *name)
{
    for (enum login_kind kind = LOGIN_LINK; kind < LOGIN_KINDS; kind++)
        if (same_text(name, login_terms[kind].name))
            return kind;
    return LOGIN_NONE;
}

/* They are SlurmUser's, so that the service may run as either. */
static bool make_directory(const char *path)
{
    bool good = mkdir(path, 0700) == 0
                    ? geteuid() != 0 || lchown(path, site_conf.slurm_uid, (gid_t)-1) == 0
                    : errno == EEXIST;

    return good || fail("cannot make %s: %s", path, strerror(errno));
}

bool logins_prepare(void)
{
    return make_directory(dirname(textf("%s", state_path(LOGINS)))) &&
           make_directory(state_path(LOGINS));
}

static int open_directory(void)
{
    const char *path = state_path(LOGINS);

    if (!make_directory(path))
        return -1;
    int directory = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (directory < 0)
        fail("cannot open %s: %s", path, strerror(errno));
    return directory;
}

static const char *name_of(const struct login *login)
{
    return textf("%" PRIu32 ".%lld.%s.%s", login->uid, (long long)login->expires,
                 login_terms[login->kind].name, login->id);
}

static bool read_name(const char *name, struct login *login)
{
    char kind[16];
    char *rest = NULL;

    login->uid = (uint32_t)strtoul(name, &rest, 10);
    if (*rest != '.')
        return false;
    login->expires = (time_t)strtoll(rest + 1, &rest, 10);
    return sscanf(rest, ".%15[a-z-].%32[0-9a-f]", kind, login->id) == 2 &&
           (login->kind = login_kind_called(kind)) != LOGIN_NONE;
}

bool logins_add(struct login *login)
{
    unsigned char bytes[LOGIN_ID_DIGITS / 2];

    if (getrandom(bytes, sizeof(bytes), 0) != (ssize_t)sizeof(bytes))
        return fail("there are no random bytes: %s", strerror(errno));
    for (size_t i = 0; i < sizeof(bytes); i++)
        snprintf(login->id + 2 * i, 3, "%02x", bytes[i]);
    CLOSED int directory = open_directory();
    if (directory < 0)
        return false;
    CLOSED int file =
        openat(directory, name_of(login), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return (file >= 0 && fsync(directory) == 0) ||
           fail("cannot record the login: %s", strerror(errno));
}

/* Of those who unlink a file at the same time, one alone succeeds. */
bool logins_admit(struct query *query)
{
    const char *name = name_of(&query->login);
    bool is_link = query->login.kind == LOGIN_LINK;
    CLOSED int directory = open_directory();

    if (directory < 0)
        return false;
    if (is_link ? unlinkat(directory, name, 0) == 0 && fsync(directory) == 0
                : fstatat(directory, name, &(struct stat){0}, AT_SYMLINK_NOFOLLOW) == 0)
        return true;
    return errno == ENOENT ? fail_as(API_UNAUTHORIZED, "the %s; run 'stenant login'",
                                     is_link ? "link has been used" : "login has been ended")
                           : fail("cannot look up the login: %s", strerror(errno));
}

static bool is_meant(const struct login_filter *filter, const struct login *login)
{
    return (filter->everyone || login->uid == filter->uid) &&
           (!filter->id || strcmp(login->id, filter->id) == 0);
}

static bool visit(int directory, const char *name, const struct login_filter *filter, bool end,
                  json_t *found)
{
    struct login login = {0};
    struct stat about;

    if (!read_name(name, &login))
        return true;
    if (login.expires <= time(NULL)) {
        unlinkat(directory, name, 0);
        return true;
    }
    if (!is_meant(filter, &login))
        return true;
    if (fstatat(directory, name, &about, AT_SYMLINK_NOFOLLOW) != 0 ||
        (end && unlinkat(directory, name, 0) != 0))
        return errno == ENOENT || fail("cannot reach login %s: %s", login.id, strerror(errno));
    append(found, pack("{ss sI ss sI sI}", "id", login.id, "uid", (json_int_t)login.uid, "kind",
                       login_terms[login.kind].name, "created", (json_int_t)about.st_mtime,
                       "expires", (json_int_t)login.expires));
    return true;
}

json_t *logins_find(struct login_filter filter, bool end)
{
    json_auto_t *found = json_array();
    int directory = open_directory();
    bool good = true;

    if (directory < 0)
        return NULL;
    DIR *entries = must(fdopendir(directory));
    for (const struct dirent *entry; good && (errno = 0, entry = readdir(entries));)
        good = visit(directory, entry->d_name, &filter, end, found);
    if (good && (errno || (end && fsync(directory) != 0)))
        good = fail("cannot go through the logins: %s", strerror(errno));
    closedir(entries);
    return good ? json_incref(found) : NULL;
}
