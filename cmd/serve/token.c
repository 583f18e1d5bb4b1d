#include "serve/service.h"

#include "client/conf.h"
#include "plan/key.h"
#include "serve/logins.h"

#include <jwt.h>
#include <sys/stat.h>

#define AUDIENCE "stenant"

enum {
    MAX_TOKEN_BYTES = 4096,
};

static struct tenancy_signing_key key;
static struct tenancy_cause key_trouble;

void tokens_start(void)
{
    const char *path = state_path("login.key");
    uid_t owner = site_conf.slurm_uid;

    if (!logins_prepare())
        snprintf(key_trouble.text, sizeof(key_trouble.text), "%s", failure());
    else if (lstat(path, &(struct stat){0}) == 0 || tenancy_key_create(path, owner, &key_trouble))
        tenancy_key_load(path, owner, &key, &key_trouble);
    if (!*key.id)
        trouble("nobody can log in: %s", key_trouble.text);
}

static bool has_key(void)
{
    return *key.id || fail("the service has no key for logins; its log says why");
}

json_t *token_make(const struct login *login)
{
    jwt_t *jwt = NULL;

    if (!has_key())
        return NULL;
    bool good = !jwt_new(&jwt) && !jwt_add_grant(jwt, "aud", AUDIENCE) &&
                !jwt_add_grant(jwt, "sub", login->user) &&
                !jwt_add_grant_int(jwt, "uid", (long)login->uid) &&
                !jwt_add_grant(jwt, "kind", login_terms[login->kind].name) &&
                !jwt_add_grant(jwt, "jti", login->id) &&
                !jwt_add_grant_int(jwt, "exp", (long)login->expires) &&
                !jwt_set_alg(jwt, JWT_ALG_HS256, key.secret, sizeof(key.secret));
    char *text = good ? jwt_encode_str(jwt) : NULL;
    json_t *token = text ? json_string(text) : NULL;

    free(text);
    jwt_free(jwt);
    return token ? token : fail_as(API_FAILED, "cannot sign a token for your name");
}

static bool read_claims(jwt_t *jwt, struct login *login)
{
    const char *user = jwt_get_grant(jwt, "sub");
    const char *id = jwt_get_grant(jwt, "jti");

    if (!same_text(jwt_get_grant(jwt, "aud"), AUDIENCE) || !user || strlen(user) > LOGIN_MAX_NAME ||
        !id || strlen(id) != LOGIN_ID_DIGITS || id[strspn(id, "0123456789abcdef")])
        return false;
    snprintf(login->user, sizeof(login->user), "%s", user);
    snprintf(login->id, sizeof(login->id), "%s", id);
    login->uid = (uint32_t)jwt_get_grant_int(jwt, "uid");
    login->expires = jwt_get_grant_int(jwt, "exp");
    login->kind = login_kind_called(jwt_get_grant(jwt, "kind"));
    return login->kind != LOGIN_NONE;
}

bool token_read(struct query *query, const char *token)
{
    struct login login = {0};
    jwt_t *jwt = NULL;

    if (!has_key())
        return false;
    /* libjwt takes the algorithm from the token. */
    bool good = strlen(token) <= MAX_TOKEN_BYTES &&
                jwt_decode(&jwt, token, key.secret, sizeof(key.secret)) == 0 &&
                jwt_get_alg(jwt) == JWT_ALG_HS256 && read_claims(jwt, &login);
    jwt_free(jwt);
    if (!good)
        return fail_as(API_UNAUTHORIZED,
                       "the token is not signed by this service; run 'stenant login'");
    if (login.expires <= time(NULL))
        return fail_as(API_UNAUTHORIZED, "the %s has expired; run 'stenant login'",
                       login.kind == LOGIN_LINK ? "link" : "login");
    query->login = login;
    query->user.uid = login.uid;
    return true;
}
