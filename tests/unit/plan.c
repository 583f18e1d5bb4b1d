#include "unit.h"

#include "plan/plan.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define KEY "0123456789abcdef0123456789abcdef"

/* Signed by the openssl command. Plans like it wait in queues: never change it. */
#define VERSION_1_BODY                                                                             \
    "v1 key=6aab867c uid=1002 account=water cluster=lab volume=data type=bind "                    \
    "target=/mnt/a/b user_names=2 source=/srv/${NODE}/${JOB_ID} option=noexec "                    \
    "env=A=100%25%20sure read_only=1 create=1528 owner=bob group=water "                           \
    "volume=shm type=tmpfs target=/dev/shm size_mib=1024"
static const char version_1[] =
    VERSION_1_BODY " mac=7f3148df669b4f0e3096ec8dc5d8b396d6719797cee7d14fb5214abcafa8f456";

static const struct tenancy_plan_holder bob = {1002, "water", "lab", "77", "n1"};
static struct tenancy_arena arena;
static struct tenancy_signing_key key;
static struct tenancy_cause trouble;
static const char *why;

static bool load_key(const char *text, mode_t mode)
{
    char path[] = "/tmp/tenancy-key-XXXXXX";
    int fd = mkstemp(path);
    ck_assert(fd >= 0 && write(fd, text, strlen(text)) >= 0 && fchmod(fd, mode) == 0);
    close(fd);
    bool loaded = tenancy_key_load(path, getuid(), &key, &trouble);
    unlink(path);
    return loaded;
}

static const struct tenancy_plan *open_as(const char *text, struct tenancy_plan_holder holder)
{
    return tenancy_plan_open(&arena, text, &key, 1, &holder, &why);
}

START_TEST(a_plan_of_version_1_opens_and_is_written_the_same)
{
    ck_assert(load_key(KEY, 0600));
    const struct tenancy_plan *plan = open_as(version_1, bob);
    ck_assert_msg(plan, "%s", why);
    ck_assert_uint_eq(plan->mount_count, 2);
    const struct tenancy_mount *data = plan->mounts;
    ck_assert(data->type == TENANCY_BIND && data->read_only && data->create && data->mode == 02770);
    ck_assert(data->target.user_names == 2 && data->sources->user_names == 0);
    ck_assert_str_eq(data->sources->text, "/srv/n1/77");
    ck_assert_str_eq(data->env[0], "A=100% sure");
    ck_assert_uint_eq(plan->mounts[1].size_mib, 1024);

    static char text[TENANCY_MAX_PLAN_BYTES];
    data->sources->text = "/srv/${NODE}/${JOB_ID}";
    ck_assert_uint_eq(tenancy_plan_sign(plan, &key, text), strlen(version_1));
    ck_assert_str_eq(text, version_1);
    ck_assert_uint_eq(tenancy_plan_sign(plan, &(struct tenancy_signing_key){0}, text), 0);
}
END_TEST

START_TEST(no_altered_or_shortened_plan_opens)
{
    ck_assert(load_key(KEY, 0600));
    for (size_t i = 0; i < strlen(version_1); i++) {
        char text[sizeof(version_1)];
        memcpy(text, version_1, sizeof(text));
        text[i] ^= 1;
        ck_assert_ptr_null(open_as(text, bob));
        text[i] = '\0';
        ck_assert_ptr_null(open_as(text, bob));
    }
}
END_TEST

START_TEST(a_plan_opens_only_for_its_holder)
{
    ck_assert(load_key(KEY, 0600));
    ck_assert(!open_as(version_1, (struct tenancy_plan_holder){0, "water", "lab", "1", "n1"}));
    assert_has(why, "another user");
    ck_assert(!open_as(version_1, (struct tenancy_plan_holder){1002, "", "lab", "1", "n1"}));
    assert_has(why, "another account");
    ck_assert(!open_as(version_1, (struct tenancy_plan_holder){1002, "water", "hub", "1", "n1"}));
    assert_has(why, "another cluster");
}
END_TEST

START_TEST(a_word_from_a_later_release_is_not_passed_over)
{
    char mac[TENANCY_MAC_DIGITS + 1];
    char text[1024];
    static const char body[] = VERSION_1_BODY " quota=1";
    ck_assert(load_key(KEY, 0600));
    key_mac(&key, body, strlen(body), mac);
    (void)snprintf(text, sizeof(text), "%s mac=%s", body, mac);
    ck_assert_ptr_null(open_as(text, bob));
    assert_has(why, "older than the controller's");
}
END_TEST

START_TEST(a_plan_that_is_too_long_is_not_signed)
{
    static char name[TENANCY_MAX_PLAN_BYTES];
    static char text[TENANCY_MAX_PLAN_BYTES];
    struct tenancy_plan plan = {.account = name, .cluster = "lab"};
    ck_assert(load_key(KEY, 0600));
    size_t longest = 0;
    for (size_t length = sizeof(name) - 200; length < sizeof(name); length++) {
        memset(name, 'x', length);
        size_t written = tenancy_plan_sign(&plan, &key, text);
        ck_assert(plan_fits(&plan) == (written > 0));
        longest = written ? written : longest;
    }
    ck_assert_uint_eq(longest, TENANCY_MAX_PLAN_BYTES - 1);
}
END_TEST

START_TEST(a_key_is_long_and_private_whatever_its_line_end)
{
    ck_assert(load_key(KEY "\r\n", 0400) && open_as(version_1, bob));
    ck_assert(!load_key("\n", 0600) && !key.id[0]);
    assert_has(trouble.text, "is empty");
    ck_assert(!load_key(&KEY[1], 0600));
    assert_has(trouble.text, "is too short");
    ck_assert(!load_key(KEY, 0640));
    assert_has(trouble.text, "open to other users (mode 0640)");
    ck_assert(!tenancy_key_load("/dev/null", getuid(), &key, &trouble));
    assert_has(trouble.text, "not a regular file");
}
END_TEST

START_TEST(a_new_key_is_random_and_replaces_none)
{
    char directory[] = "/tmp/tenancy-key-XXXXXX";
    struct tenancy_signing_key other;
    ck_assert(mkdtemp(directory) && chdir(directory) == 0);
    ck_assert(tenancy_key_create("a", getuid(), &trouble));
    ck_assert(tenancy_key_create("b", getuid(), &trouble));
    ck_assert(!tenancy_key_create("a", getuid(), &trouble));
    assert_has(trouble.text, "File exists");
    ck_assert(tenancy_key_load("a", getuid(), &key, &trouble));
    ck_assert(tenancy_key_load("b", getuid(), &other, &trouble));
    ck_assert_mem_ne(key.secret, other.secret, sizeof(key.secret));
    ck_assert(unlink("a") == 0 && unlink("b") == 0 && rmdir(directory) == 0);
}
END_TEST

UNIT_MAIN("plan", a_plan_of_version_1_opens_and_is_written_the_same,
          no_altered_or_shortened_plan_opens, a_plan_opens_only_for_its_holder,
          a_word_from_a_later_release_is_not_passed_over, a_plan_that_is_too_long_is_not_signed,
          a_key_is_long_and_private_whatever_its_line_end, a_new_key_is_random_and_replaces_none)
