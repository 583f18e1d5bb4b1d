/* Who may call a route, and what they may see. The users are stand-ins that no host has. */
#include "parse.h"

#include "api/routes.h"
#include "client/conf.h"
#include "names/nss.h"

enum {
    FIRST_UID = 3000000,
};

/* The last two are SlurmUser and root. */
static const char *const callers[] = {"t-outsider", "t-fire-admin", "t-member", "t-admin",
                                      "t-platform", "t-slurm",      "root"};
static const struct tenancy_policy *policy;

static const struct nss_stand_ins *stand_ins(void)
{
    static struct nss_stand_ins known;

    for (uint32_t i = 0; known.users.count < COUNT_OF(callers) - 1; i++) {
        struct nss_stand_in *user = NEW(struct nss_stand_in);
        *user =
            (struct nss_stand_in){textf("%s", callers[i]), FIRST_UID + i, FIRST_UID, NEW(gid_t), 0};
        *slot_in(&known.users, user->name) = *slot_in(&known.uids, textf("%u", user->uid)) = user;
    }
    return &known;
}

static void begin(void)
{
    nss_last_resort = stand_ins;
    site_conf.slurm_uid = FIRST_UID + COUNT_OF(callers) - 2;
    policy =
        parse_good("version: 1\nadmins: [t-platform]\ntenants:\n"
                   "  water: {members: {t-member: member, t-admin: admin}, projects: {lake: {}}}\n"
                   "  fire: {members: {t-fire-admin: admin}}\n");
}

static json_t *ask_about_user(struct query *query)
{
    struct tenancy_user subject;

    return query_subject(query, query_text(query, "user"), &subject) ? json_object() : NULL;
}

static enum api_status status_for(uint32_t uid, enum route_callers who, const char *tenant,
                                  const char *user)
{
    struct route route = {"GET", "/", .callers = who,
                          .parameters = {{.name = "tenant"}, {.name = "user"}},
                          .work = ask_about_user};
    struct query query = {.route = &route,
                          .policy = policy,
                          .user.uid = uid,
                          .parameters = pack("{ss? ss?}", "tenant", tenant, "user", user),
                          .served = true};
    json_auto_t *answer = query_run(&query);

    json_decref(query.parameters);
    return answer ? API_OK : failure_status();
}

/* For each of the callers. */
static const char *statuses(enum route_callers who, const char *tenant, const char *user)
{
    const char *row = "";

    for (uint32_t i = 0; i < COUNT_OF(callers); i++)
        row = joined(row, " ",
                     textf("%d", status_for(i + 1 < COUNT_OF(callers) ? FIRST_UID + i : 0, who,
                                            tenant, user)));
    return row;
}

START_TEST(a_route_lets_in_only_its_callers)
{
    begin();
    ck_assert_str_eq(statuses(FOR_ROOT, NULL, NULL), "403 403 403 403 403 403 200");
    ck_assert_str_eq(statuses(FOR_PLATFORM_ADMINS, NULL, NULL), "403 403 403 403 200 200 200");
    ck_assert_str_eq(statuses(FOR_TENANT_ADMINS, "water", NULL), "403 403 403 200 200 200 200");
    ck_assert_str_eq(statuses(FOR_TENANT_ADMINS, NULL, NULL), "403 403 403 403 200 200 200");
    ck_assert_str_eq(statuses(FOR_MEMBERS, "Water", NULL), "403 403 200 200 200 200 200");
    ck_assert_str_eq(statuses(FOR_USERS, NULL, NULL), "200 200 200 200 200 200 200");
    ck_assert_int_eq(status_for(FIRST_UID + 100, FOR_USERS, NULL, NULL), API_FORBIDDEN);
}
END_TEST

START_TEST(only_the_platform_can_tell_a_missing_tenant_from_anothers)
{
    begin();
    ck_assert_str_eq(statuses(FOR_USERS, "fire", NULL), "403 200 403 403 200 200 200");
    ck_assert_str_eq(statuses(FOR_USERS, "earth", NULL), "403 403 403 403 404 404 404");
    ck_assert_str_eq(statuses(FOR_USERS, "lake", NULL), "403 403 403 403 404 404 404");
}
END_TEST

START_TEST(a_user_is_shown_to_themselves_and_to_their_administrators)
{
    begin();
    ck_assert_str_eq(statuses(FOR_USERS, NULL, "t-member"), "403 403 200 200 200 200 200");
    ck_assert_str_eq(statuses(FOR_USERS, NULL, "t-outsider"), "200 403 403 403 200 200 200");
}
END_TEST

/* For munge, a link, a session, a token, one that reads, and one for metrics. */
static const char *proofs(struct route route)
{
    const char *row = "";

    for (enum login_kind kind = LOGIN_NONE; kind < LOGIN_KINDS; kind++)
        row = joined(row, " ",
                     query_check_proof(&(struct query){.route = &route, .login.kind = kind})
                         ? "200"
                         : textf("%d", failure_status()));
    return row;
}

START_TEST(a_login_is_good_only_for_what_it_was_made_for)
{
    ck_assert_str_eq(proofs((struct route){"GET", "/jobs", .callers = FOR_USERS}),
                     "200 401 200 200 200 403");
    ck_assert_str_eq(proofs((struct route){"POST", "/overlay", .callers = FOR_USERS}),
                     "200 401 200 200 403 403");
    ck_assert_str_eq(
        proofs((struct route){"GET", "/metrics", .callers = FOR_USERS, .at_root = true}),
        "200 401 200 200 200 200");
    ck_assert_str_eq(
        proofs((struct route){"POST", "/logins", .callers = FOR_USERS, .proof = BY_MUNGE}),
        "200 401 403 403 403 403");
    ck_assert_str_eq(proofs((struct route){"PUT", "/samples", .callers = FOR_ROOT}),
                     "200 401 403 403 403 403");
    ck_assert_str_eq(
        proofs((struct route){"POST", "/session", .callers = FOR_USERS, .proof = BY_LINK}),
        "403 200 403 403 403 403");
}
END_TEST

ROUTE(own_route) = {"GET", "/", .callers = FOR_USERS, .work = ask_about_user};

START_TEST(a_uid_that_is_given_out_again_inherits_no_login)
{

    json_auto_t *parameters = json_object();

    begin();
    ck_assert_ptr_null(query_run(&(struct query){.route = &own_route,
                                                 .policy = policy,
                                                 .user.uid = FIRST_UID,
                                                 .login = {LOGIN_TOKEN, .user = "t-gone"},
                                                 .parameters = parameters,
                                                 .served = true}));
    ck_assert_str_eq(failure(), "the user who logged in is gone");
}
END_TEST

UNIT_MAIN("rights", a_route_lets_in_only_its_callers,
          only_the_platform_can_tell_a_missing_tenant_from_anothers,
          a_user_is_shown_to_themselves_and_to_their_administrators,
          a_login_is_good_only_for_what_it_was_made_for,
          a_uid_that_is_given_out_again_inherits_no_login)
