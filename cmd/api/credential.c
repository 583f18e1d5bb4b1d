#include "api/credential.h"

#include "client/conf.h"

#include <munge.h>
#include <nettle/sha2.h>

void credential_seal(struct seal *seal, const char *method, const char *target, const char *body,
                     size_t body_size)
{
    const char *const head[] = {method, " ", target, "\n"};
    struct sha256_ctx context;
    uint8_t hash[SHA256_DIGEST_SIZE];

    sha256_init(&context);
    for (size_t i = 0; i < COUNT_OF(head); i++)
        sha256_update(&context, strlen(head[i]), (const uint8_t *)head[i]);
    if (body_size)
        sha256_update(&context, body_size, (const uint8_t *)body);
    sha256_digest(&context, sizeof(hash), hash);
    for (size_t i = 0; i < sizeof(hash); i++)
        snprintf(seal->text + 2 * i, 3, "%02x", hash[i]);
}

/* For the munged that Slurm uses: AuthInfo has socket=PATH, or is a bare path. */
static munge_ctx_t new_context(void)
{
    munge_ctx_t context = munge_ctx_create();
    const char *info = site_conf.auth_info ? site_conf.auth_info : "";
    const char *path = strstr(info, "socket=");
    char socket[128];

    path = path ? path + strlen("socket=") : info;
    snprintf(socket, sizeof(socket), "%.*s", (int)strcspn(path, ","), path);
    if (context && *socket == '/' && munge_ctx_set(context, MUNGE_OPT_SOCKET, socket)) {
        munge_ctx_destroy(context);
        return NULL;
    }
    return context;
}

static const char *say_error(munge_ctx_t context, munge_err_t error)
{
    const char *text = munge_ctx_strerror(context);

    return text ? text : munge_strerror(error);
}

static const char *make_by_munge(const struct seal *seal, uid_t service_user)
{
    munge_ctx_t context = new_context();
    char *credential = NULL;

    if (!context)
        return fail("out of memory");
    munge_err_t error = munge_ctx_set(context, MUNGE_OPT_UID_RESTRICTION, service_user);
    if (!error)
        error = munge_encode(&credential, context, seal->text, sizeof(seal->text) - 1);
    if (error)
        fail("munge: %s", say_error(context, error));
    const char *copy = error ? NULL : textf("%s", credential);
    free(credential);
    munge_ctx_destroy(context);
    return copy;
}

static bool spend_by_munge(struct query *query, const char *credential, struct seal *seal)
{
    munge_ctx_t context = new_context();
    uid_t uid = (uid_t)-1;
    uid_t meant_for = (uid_t)-1;
    void *payload = NULL;
    int size = 0;
    bool good = false;

    if (!context)
        return fail_as(API_FAILED, "out of memory");
    munge_err_t error = munge_decode(credential, context, &payload, &size, &uid, NULL);
    if (error == EMUNGE_SOCKET || error == EMUNGE_TIMEOUT)
        fail("the service cannot reach its munged");
    else if (error)
        fail_as(API_UNAUTHORIZED, "the credential is not good: %s", munge_strerror(error));
    else if (munge_ctx_get(context, MUNGE_OPT_UID_RESTRICTION, &meant_for) ||
             meant_for != geteuid())
        fail_as(API_UNAUTHORIZED, "the credential is not restricted to the service's user");
    else if (size != (int)sizeof(seal->text) - 1)
        fail_as(API_UNAUTHORIZED, "the credential names no request");
    else {
        *seal = (struct seal){0};
        memcpy(seal->text, payload, (size_t)size);
        query->user.uid = uid;
        good = true;
    }
    free(payload);
    munge_ctx_destroy(context);
    return good;
}

const char *credential_scheme(void)
{
    return sack_is_used() ? "Slurm " : "Munge ";
}

const char *credential_make(const struct seal *seal, uid_t service_user)
{
    return (sack_is_used() ? sack_make : make_by_munge)(seal, service_user);
}

bool credential_spend(struct query *query, const char *credential, struct seal *seal)
{
    return (sack_is_used() ? sack_spend : spend_by_munge)(query, credential, seal);
}
