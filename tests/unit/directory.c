/* The name service here is files in a temporary directory, and a stand-in for SSSD that lists
 * neither users nor the members of `hidden`. */
#include "names/directory.h"
#include "unit.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <unistd.h>

static enum {
    UP,
    FAILING,
    SILENT
} service;
static bool dora_left;
static size_t questions;
static char etc[] = "/tmp/tenancy-etc-XXXXXX";

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)
 */
int getpwnam_r(const char *name, struct passwd *user, char *buffer, size_t size,
               struct passwd **found)
{
    (void)buffer, (void)size;
    questions++;
    *found = NULL;
    *user = (struct passwd){
        .pw_name = (char *)name, .pw_uid = 5000U + (unsigned char)name[0], .pw_gid = 100};
    if (service == UP && (!strcmp(name, "erin") || (!strcmp(name, "dora") && !dora_left)))
        *found = user;
    return service == FAILING ? EAGAIN : 0;
}

int getgrnam_r(const char *name, struct group *group, char *buffer, size_t size,
               struct group **found)
{
    static char *members[] = {"dora", NULL};
    bool hidden = strcmp(name, "hidden") == 0;

    (void)buffer;
    *found = NULL;
    if (size < 100000)
        return ERANGE;
    *group = (struct group){.gr_gid = hidden ? 7001 : 7000, .gr_mem = members + hidden};
    if (service == UP && (hidden || strcmp(name, "ldap") == 0))
        *found = group;
    return service == FAILING ? EAGAIN : 0;
}

int getgrouplist(const char *name, gid_t primary, gid_t *gids, int *count)
{
    gids[0] = primary;
    gids[1] = 7001;
    return *count = strcmp(name, "erin") == 0 ? 2 : 1;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter) */

static FILE *create(const char *name)
{
    FILE *file = fopen(name, "w");

    ck_assert_ptr_nonnull(file);
    return file;
}

static void put(const char *name, const char *text)
{
    FILE *file = create(name);

    fputs(text, file);
    fclose(file);
}

static void remove_etc(void)
{
    unlink("nsswitch.conf");
    unlink("passwd");
    unlink("group");
    rmdir(etc);
}

static void set_up(const char *nsswitch)
{
    ck_assert(mkdtemp(etc) && chdir(etc) == 0 && atexit(remove_etc) == 0);
    put("nsswitch.conf", nsswitch);
    put("passwd", "alice:x:1001:2000::/:/bin/sh\nbob:x:1002:100::/:/bin/sh\n"
                  "carl:x:1003:100::/:/bin/sh\ntoor:x:1003:100::/:/bin/sh\n");
    put("group", "water:x:2000:bob,alice,gone\nother:x:2001:carl\n");
}

#define LOCAL "passwd: files systemd\ngroup:\tfiles [SUCCESS=merge] systemd # sss\n"
#define REMOTE "passwd: files sss\ngroup: files sss\n"

static struct tenancy_directory *resolve(const struct tenancy_directory *earlier)
{
    const struct tenancy_names users = {(const char *[]){"carl", "nosuch"}, 2, {0}};
    const struct tenancy_names groups = {(const char *[]){"water", "ldap", "hidden", "no"}, 4, {0}};
    const struct tenancy_names candidates = {(const char *[]){"erin"}, 1, {0}};
    struct tenancy_directory *directory =
        tenancy_directory_resolve(&(struct tenancy_directory_query){.users = &users,
                                                                    .groups = &groups,
                                                                    .candidates = &candidates,
                                                                    .earlier = earlier,
                                                                    .etc = etc});

    ck_assert_ptr_nonnull(directory);
    return directory;
}

static bool is_in(const struct tenancy_directory *directory, const char *name, const char *group)
{
    const struct tenancy_user *user = NULL;

    tenancy_directory_user(directory, name, &user);
    for (size_t i = 0; user && i < user->group_count; i++)
        if (strcmp(user->groups[i], group) == 0)
            return true;
    return false;
}

START_TEST(primary_and_secondary_groups_both_count)
{
    const struct tenancy_group *water = NULL;

    set_up(LOCAL);
    put("group", "water:x:2000:bob,gone\nwater-more:x:2000:carl,bob\n");
    struct tenancy_directory *directory = resolve(NULL);
    ck_assert(is_in(directory, "alice", "water") && is_in(directory, "bob", "water"));
    ck_assert(is_in(directory, "carl", "water"));
    ck_assert_int_eq(tenancy_directory_group(directory, "water", &water), TENANCY_FOUND);
    ck_assert_uint_eq(water->member_count, 3);
    ck_assert(water->complete);
    ck_assert_str_eq(tenancy_directory_uid(directory, 1003)->name, "carl");
    ck_assert_ptr_null(tenancy_directory_uid(directory, 4));
    ck_assert_int_eq(tenancy_directory_user(directory, "nosuch", NULL), TENANCY_NO_SUCH_NAME);
    ck_assert_int_eq(tenancy_directory_group(directory, "no", NULL), TENANCY_NO_SUCH_NAME);
    tenancy_directory_free(directory);
}
END_TEST

START_TEST(members_are_found_where_none_is_listed)
{
    struct tenancy_arena arena = {0};
    struct tenancy_user user = {0};

    set_up(REMOTE);
    struct tenancy_directory *directory = resolve(NULL);
    ck_assert(!tenancy_directory_complete(directory));
    ck_assert(is_in(directory, "dora", "ldap") && is_in(directory, "erin", "hidden"));
    ck_assert(!is_in(directory, "dora", "hidden"));
    for (int i = 0; i < 2; i++)
        ck_assert(tenancy_directory_add_gid(directory, 7001, &arena, &user));
    ck_assert_uint_eq(user.group_count, 1);
    ck_assert_str_eq(user.groups[0], "hidden");
    tenancy_arena_free(&arena);
    tenancy_directory_free(directory);
}
END_TEST

START_TEST(a_failed_lookup_is_not_a_missing_name)
{
    set_up(REMOTE);
    service = FAILING;
    struct tenancy_directory *directory = resolve(NULL);
    ck_assert_int_eq(tenancy_directory_group(directory, "ldap", NULL), TENANCY_LOOKUP_FAILED);
    ck_assert_int_eq(tenancy_directory_user(directory, "nosuch", NULL), TENANCY_LOOKUP_FAILED);
    ck_assert(is_in(directory, "bob", "water"));
    tenancy_directory_free(directory);
}
END_TEST

START_TEST(earlier_answers_outlast_an_outage_and_a_restart)
{
    set_up(REMOTE);
    struct tenancy_directory *first = resolve(NULL);
    FILE *file = tmpfile();
    ck_assert_ptr_nonnull(file);
    tenancy_directory_write(first, file);
    ck_assert_int_eq(fseek(file, 0, SEEK_SET), 0);
    struct tenancy_directory *stored = tenancy_directory_read(file);
    fclose(file);
    ck_assert_ptr_nonnull(stored);
    for (int i = 0; i < 4; i++) {
        service = i & 1 ? FAILING : SILENT;
        struct tenancy_directory *directory = resolve(i & 2 ? stored : first);
        ck_assert(is_in(directory, "dora", "ldap") && is_in(directory, "erin", "hidden"));
        ck_assert_uint_gt(tenancy_directory_failures(directory), 0);
        tenancy_directory_free(directory);
    }
    tenancy_directory_free(stored);
    tenancy_directory_free(first);
}
END_TEST

START_TEST(a_user_who_left_is_gone)
{
    set_up(REMOTE);
    struct tenancy_directory *first = resolve(NULL);
    dora_left = true;
    struct tenancy_directory *second = resolve(first);
    ck_assert_int_eq(tenancy_directory_user(second, "dora", NULL), TENANCY_NO_SUCH_NAME);
    ck_assert_uint_eq(tenancy_directory_failures(second), 0);
    tenancy_directory_free(second);
    tenancy_directory_free(first);
}
END_TEST

START_TEST(names_stored_in_version_1_are_read)
{
    char text[] = "slurm-tenancy names 1\nu 5100 100 dora\nU 1002 100 bob\n"
                  "g 7000 0 domain users\nm 0 0 dora\nG 2000 0 water\nm 0 0 bob\n";
    FILE *file = fmemopen(text, strlen(text), "r");
    struct tenancy_directory *directory = tenancy_directory_read(file);

    fclose(file);
    ck_assert(is_in(directory, "dora", "domain users") && is_in(directory, "bob", "water"));
    tenancy_directory_free(directory);
    file = fmemopen(text, strlen(text) - 3, "r");
    ck_assert_ptr_null(tenancy_directory_read(file));
    fclose(file);
}
END_TEST

START_TEST(stored_names_that_contradict_themselves_are_refused)
{
    char texts[][80] = {"slurm-tenancy names 1\nU 1 1 bob\ng 7 0 water\nm 0 0 bob\nn 0 0 water\n",
                        "slurm-tenancy names 1\nU 1 1 bob\nn 0 0 water\nm 0 0 bob\n"};

    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        FILE *file = fmemopen(texts[i], strlen(texts[i]), "r");
        ck_assert_ptr_null(tenancy_directory_read(file));
        fclose(file);
    }
}
END_TEST

START_TEST(local_users_cost_no_lookup_each)
{
    const struct tenancy_group *water = NULL;

    set_up(LOCAL);
    FILE *users = create("passwd");
    FILE *groups = create("group");
    fputs("water:x:2000:", groups);
    for (int i = 0; i < 50000; i++) {
        fprintf(users, "u%d:x:%d:100::/:/bin/sh\n", i, 10000 + i);
        fprintf(groups, "u%d,gone%d,", i, i);
    }
    fputs("last\n", groups);
    fclose(users);
    fclose(groups);
    struct tenancy_directory *directory = resolve(NULL);
    tenancy_directory_group(directory, "water", &water);
    ck_assert_uint_eq(water->member_count, 50000);
    ck_assert_str_eq(tenancy_directory_uid(directory, 59999)->name, "u49999");
    ck_assert_uint_lt(questions, 20);
    tenancy_directory_free(directory);
}
END_TEST

UNIT_MAIN("directory", primary_and_secondary_groups_both_count,
          members_are_found_where_none_is_listed, a_failed_lookup_is_not_a_missing_name,
          earlier_answers_outlast_an_outage_and_a_restart, a_user_who_left_is_gone,
          names_stored_in_version_1_are_read, stored_names_that_contradict_themselves_are_refused,
          local_users_cost_no_lookup_each)
