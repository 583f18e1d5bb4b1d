#include "unit.h"

#include "admit/admit.h"
#include "base/path.h"
#include "load/load.h"
#include "plan/plan.h"

#include <stdio.h>

static char said[16384];
static struct tenancy_verdict verdict;
static struct tenancy_policy *policy;

static void say(const char *text)
{
    size_t used = strlen(said);
    (void)snprintf(said + used, sizeof(said) - used, "%s\n", text);
}

/* A policy with the template t, of which tenant water makes the volume v. Its faults are `said`. */
static bool load(const char *template, const char *volume)
{
    char text[8192];
    (void)snprintf(text, sizeof(text),
                   "version: 1\n"
                   "volume_templates: {t: {%s}}\n"
                   "tenants:\n"
                   "  fire: {members: [charlie]}\n"
                   "  water: {members: [bob, root], roles: {guest: {}}, projects: {sea: {}},\n"
                   "          volumes: {v: {template: t, %s}, w: {template: t, %s}}}\n",
                   template, volume, strstr(volume, "values") ? volume : "");
    struct tenancy_sources sources = {0};
    struct tenancy_notes notes = {0};
    tenancy_policy_free(policy);
    ck_assert(tenancy_sources_add(&sources, "p.yaml", text, strlen(text)));
    policy = tenancy_policy_parse(&sources, &notes);
    *said = '\0';
    for (size_t i = 0; i < notes.count; i++)
        say(notes.items[i].line);
    tenancy_notes_clear(&notes);
    tenancy_sources_clear(&sources);
    return policy != NULL;
}

/* The first mount of that user's job in water's project, or NULL. Its messages are `said`. */
static const struct tenancy_mount *ask_as(const char *name, const char *volumes)
{
    static struct tenancy_user user;
    static struct tenancy_request request;
    user = (struct tenancy_user){.name = name, .uid = strcmp(name, "root") ? 1002 : 0, .gid = 100};
    tenancy_request_init(&request, &user, TENANCY_BATCH);
    request.account = "sea";
    request.volumes = volumes;
    tenancy_verdict_clear(&verdict);
    tenancy_admit(policy, NULL, &request, NULL, &verdict);
    *said = '\0';
    for (const struct tenancy_message *message = verdict.messages; message; message = message->next)
        say(message->text);
    return verdict.admitted && verdict.plan ? verdict.plan->mounts : NULL;
}

static const struct tenancy_mount *ask(const char *volumes)
{
    return ask_as("bob", volumes);
}

#define LOAD(template, volume) ck_assert_msg(load(template, volume), "%s", said)
#define BIND "type: bind, source: /srv, target: /mnt/x"
#define BELOW_MNT "type: bind, source: /srv, target: '${AT}', variables: {AT: {under: [/mnt]}}"

START_TEST(a_faulty_template_or_volume_says_why)
{
    static const char *const cases[][3] = {
        {"type: bnid, source: /a, target: /b", "", "did you mean 'bind'"},
        {"type: bind, target: /b", "", "of type bind needs 'source'"},
        {"type: tmpfs, target: /b", "", "of type tmpfs needs 'size'"},
        {"type: tmpfs, size: 0, target: /b", "", "must be more than zero"},
        {"type: tmpfs, size: unlimited, target: /b", "", "is too large"},
        {"type: tmpfs, size: 5 apples, target: /b", "", "is not a size"},
        {"type: projection, sources: [], target: /b", "", "needs 'sources'"},
        {"type: projection, sources: [/a], read_only: no, target: /b", "", "takes no 'read_only'"},
        {"type: bind, source: /a, size: 1G, target: /b", "", "takes no 'size'"},
        {"type: scratch, source: '/a/${JOB_ID}', target: /b", "", "leave ${JOB_ID} out"},
        {"type: bind, source: a, target: /b", "", "not an absolute path"},
        {"type: bind, source: /a/../b, target: /b", "", "not an absolute path"},
        {"type: bind, source: /a, target: /etc/x", "", "/etc belongs to the system"},
        {"type: bind, source: /a, target: /", "", "belongs to the system"},
        {"type: bind, source: /a/$USER, target: /b", "", "write a variable as ${NAME}"},
        {"type: bind, source: '/a/${TENNANT}', target: /b", "", "did you mean 'TENANT'"},
        {"type: bind, source: '/a/${GROUP}', target: /b", "", "its tenant has no `group`"},
        {"type: nfs, source: /export, target: /b", "", "is not HOST:/PATH"},
        {"type: nfs, source: '-o:/a', target: /b", "", "is not HOST:/PATH"},
        {"type: nfs, source: 'h:/a', options: [suid], target: /b", "", "'suid', which is not"},
        {"type: nfs, source: 'h:/a', options: 'a,suid', target: /b", "", "one option to an item"},
        {BIND ", options: [sync]", "", "takes only noexec"},
        {BIND ", create: {mode: 999}", "", "is not a mode"},
        {BIND ", env: {A-B: x}", "", "cannot name a variable"},
        {BIND ", variables: {USER: {}}", "", "is built in"},
        {BIND ", variables: {A: {choices: [a], default: b}}", "", "the default of A cannot be"},
        {BIND ", variables: {A: {choices: ['a,b']}}", "", "has a comma"},
        {BIND ", variables: {A: {default: '${USER}'}}", "", "values are not expanded"},
        {BIND ", variables: {A: {choices: []}}", "", "allows no value"},
        {BIND ", variables: {A: {under: [mnt]}}", "", "must be an absolute path"},
        {BIND ", tenants: [fier]", "", "unknown tenant 'fier'"},
        {BIND ", tenants: [fire]", "", "whose 'tenants' leave out water"},
        {BIND, "roles: [admni]", "did you mean 'admin'"},
        {BIND, "values: {A: x}", "unknown variable 'A'"},
        {BIND ", variables: {A: {}}", "values: {A: x}", "is set by users"},
        {BIND ", variables: {A: {set_by: tenant}}", "values: {A: ../x}", "A cannot be '../x'"},
        {BIND ", variables: {A: {set_by: tenant, required: true}}", "", "needs A in 'values'"},
        {"type: bind, source: '/a/${A}', target: /b, variables: {A: {set_by: tenant}}", "",
         "volume v of tenant water needs a value for A"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_msg(!load(cases[i][0], cases[i][1]), "no fault in %s", cases[i][0]);
        assert_has(said, cases[i][2]);
    }
}
END_TEST

START_TEST(a_mode_is_octal_however_it_is_written)
{
    static const char *const modes[] = {BIND ", create: {mode: 0770}", BIND ", create: {mode: 770}",
                                        BIND ", create: {mode: '0770'}",
                                        BIND ", create: {mode: 0o770}", BIND ", create: {}"};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        LOAD(modes[i], "");
        ck_assert(ask("v")->create);
        ck_assert_uint_eq(ask("v")->mode, 0770);
    }
}
END_TEST

START_TEST(options_as_people_type_them_give_one_plan)
{
    static const char *const spellings[] = {"v,AT=/mnt/a/b", " v , AT = /mnt//a/b/ ,\r\n",
                                            "v,AT=/mnt/other\nv,AT=/mnt/a/b"};
    LOAD(BELOW_MNT, "");
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        ck_assert_msg(ask(spellings[i]), "%s", said);
        ck_assert_uint_eq(verdict.plan->mount_count, 1);
        ck_assert_str_eq(verdict.plan->mounts->target.text, "/mnt/a/b");
        ck_assert_uint_eq(verdict.plan->mounts->target.user_names, 2);
    }
}
END_TEST

START_TEST(a_wrong_option_is_refused_with_all_reasons)
{
    static const char *const cases[][2] = {
        {"v", "needs a value for AT: a path below /mnt"},
        {"v,AT=/mnt", "cannot be '/mnt'"},
        {"v,AT=/mntx/a", "cannot be '/mntx/a'"},
        {"v,AT=", "cannot be ''"},
        {"v,AT=/mnt/${USER}", "cannot be"},
        {"v,AT=/mnt/\033[2J", "cannot be '/mnt/\\x1"},
        {"v,AT=/mnt/a,AT=/mnt/b", "is given twice"},
        {"v,TENANT=fire", "'TENANT' is no variable; you may set: AT"},
        {"v,AT=/mnt/a\nw,AT=/mnt/a", "volumes v and w would both be mounted on /mnt/a"},
        {"x\nv,AT=/etc", "you may mount: v, w.\nin volume v, AT cannot be"},
    };
    LOAD(BELOW_MNT, "");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_ptr_null(ask(cases[i][0]));
        ck_assert(!verdict.admitted);
        assert_has(said, cases[i][1]);
    }
}
END_TEST

START_TEST(harmless_values_cannot_join_into_harm)
{
    LOAD("type: bind, source: '/srv/.${A}', target: /b, variables: {A: {choices: [x, .]}}", "");
    ck_assert_ptr_null(ask("v,A=."));
    assert_has(said, "without . and ..");
    LOAD("type: nfs, source: '${HOST}:/a', target: /b, variables: {HOST: {}}", "");
    ck_assert_ptr_null(ask("v,HOST=mine"));
    assert_has(said, "a host that the policy names");
}
END_TEST

START_TEST(an_optional_variable_with_no_value_drops_its_entry)
{
    LOAD(BIND ", env: {A: '${A}', P: '${PROJECT}'}, variables: {A: {}}", "");
    ck_assert_uint_eq(ask("v")->env_count, 1);
    ck_assert_str_eq(ask("v")->env[0], "P=sea");
    ck_assert_str_eq(ask("v,A=1")->env[0], "A=1");
}
END_TEST

START_TEST(always_spares_guests_and_the_exempt)
{
    LOAD(BIND, "always: true");
    ck_assert_ptr_nonnull(ask(NULL));
    ck_assert(!ask_as("frank", NULL) && verdict.admitted);
    ck_assert(!ask_as("root", NULL) && verdict.admitted);
    ck_assert_ptr_nonnull(ask_as("root", "v"));
    LOAD(BIND, "always: true, roles: [guest]");
    ck_assert_ptr_nonnull(ask_as("frank", NULL));
    ck_assert(!ask(NULL) && verdict.admitted);
}
END_TEST

START_TEST(no_option_leads_out_of_its_template)
{
    static const char *const parts[] = {
        "/", "/", "..",  ".",  "a",  "mnt", "/mnt/", ",",  "\n",  "=",
        " ", "v", "AT=", "N=", "${", "}",   "%2F",   "\\", "etc", "-"};
    LOAD("type: bind, source: '/srv/${TENANT}/${N}', target: '${AT}', "
         "variables: {AT: {under: [/mnt], default: /mnt/d}, N: {default: n}}",
         "");
    unsigned seed = 1;
    int admitted = 0;
    for (int round = 0; round < 20000; round++) {
        char text[128];
        char *end = stpcpy(text, round % 2 ? "v,AT=/mnt/" : "v,N=");
        for (int count = rand_r(&seed) % 7; count > 0; count--)
            end = stpcpy(end, parts[(size_t)rand_r(&seed) % COUNT_OF(parts)]);
        const struct tenancy_mount *mount = ask(text);
        if (!mount)
            continue;
        admitted++;
        const char *source = mount->sources->text;
        const char *name = source + strlen("/srv/water/");
        char target[128];
        (void)snprintf(target, sizeof(target), "%s/", mount->target.text);
        if (strncmp(source, "/srv/water/", strlen("/srv/water/")) != 0 || !*name ||
            strpbrk(name, "/,\n $") || strcmp(name, "..") == 0 ||
            strncmp(target, "/mnt/", 5) != 0 || !target[5] || strstr(target, "/../") ||
            strpbrk(target, ",\n $"))
            ck_abort_msg("%s gave %s on %s", text, source, target);
    }
    ck_assert_int_gt(admitted, 1000);
}
END_TEST

START_TEST(the_systems_directories_are_known_by_whole_names)
{
    ck_assert_str_eq(tenancy_path_protected("/usr/local/x"), "/usr");
    ck_assert_str_eq(tenancy_path_protected("/var"), "/var/lib");
    ck_assert_str_eq(tenancy_path_protected("/dev/shmx"), "/dev");
    ck_assert_ptr_null(tenancy_path_protected("/dev/shm"));
    ck_assert_ptr_null(tenancy_path_protected("/var/tmp"));
    ck_assert_ptr_null(tenancy_path_protected("/etcetera"));
}
END_TEST

UNIT_MAIN("volume", a_faulty_template_or_volume_says_why, a_mode_is_octal_however_it_is_written,
          options_as_people_type_them_give_one_plan, a_wrong_option_is_refused_with_all_reasons,
          harmless_values_cannot_join_into_harm, an_optional_variable_with_no_value_drops_its_entry,
          always_spares_guests_and_the_exempt, no_option_leads_out_of_its_template,
          the_systems_directories_are_known_by_whole_names)
