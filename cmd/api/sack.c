#include "api/credential.h"

#include "client/conf.h"

#include <nettle/base64.h>
#include <sys/random.h>

enum {
    MOST_TOKEN_BYTES = 16 * 1024,
    MOST_SPENT = 1000 * 1000,
    MOST_SPENT_BY_USER = 10 * 1000,
    SWEEP_SECONDS = 10,
};

/* Slurm signs nothing that differs between two requests of one second, so we add `nonce`. */
struct payload {
    char seal[sizeof(struct seal) - 1];
    uint8_t nonce[12];
};

const char *sack_make(const struct seal *seal, uid_t service_user)
{
    struct payload payload;

    memcpy(payload.seal, seal->text, sizeof(payload.seal));
    if (getrandom(payload.nonce, sizeof(payload.nonce), 0) < 0)
        return fail("there are no random numbers");
    return sack_sign(service_user, &payload, sizeof(payload));
}

/* NULL if it is not of that alphabet. */
static uint8_t *decode(void (*init)(struct base64_decode_ctx *), const char *text, size_t length,
                       size_t *size)
{
    struct base64_decode_ctx context;
    uint8_t *bytes = NEW_LIST(uint8_t, BASE64_DECODE_LENGTH(length));

    init(&context);
    return base64_decode_update(&context, size, bytes, length, text) ? bytes : NULL;
}

/* The middle part of a JWT. */
static json_t *claims_of(const char *token)
{
    const char *start = strchr(token, '.');
    size_t size = 0;
    uint8_t *text =
        start ? decode(base64url_decode_init, start + 1, strcspn(start + 1, "."), &size) : NULL;
    return text ? json_loadb((char *)text, size, JSON_REJECT_DUPLICATES, NULL) : NULL;
}

static bool read_seal(const json_t *claims, struct seal *seal)
{
    const char *text = text_at(claims, "payload");
    size_t size = 0;
    uint8_t *payload = text ? decode(base64_decode_init, text, strlen(text), &size) : NULL;
    bool whole = payload && size == sizeof(struct payload);

    *seal = (struct seal){0};
    if (whole)
        memcpy(seal->text, payload, sizeof(seal->text) - 1);

    return whole;
}

/* {UID: {PAYLOAD: when it expires}}. Unlike munged, Slurm does not notice a second use. */
static json_t *spent;
static size_t spent_count;
static time_t begun;

void sack_begin(void)
{
    begun = time(NULL);
}

static void forget_expired(void)
{
    static time_t swept;
    const char *uid = NULL, *payload = NULL;
    json_t *own = NULL, *end = NULL;
    void *next_user = NULL, *next = NULL;

    if (time(NULL) < swept + SWEEP_SECONDS)
        return;
    swept = time(NULL);
    json_object_foreach_safe(spent, next_user, uid, own)
    {
        json_object_foreach_safe(own, next, payload, end)
        {
            if (json_integer_value(end) < swept)
                spent_count -= json_object_del(own, payload) == 0;
        }
        if (!json_object_size(own))
            json_object_del(spent, uid);
    }
}

static bool use_once(const json_t *claims)
{
    const char *uid = textf("%lld", number_at(claims, "uid"));

    spent = spent ? spent : json_object();
    forget_expired();
    json_t *own = object_in(spent, uid);
    if (json_object_get(own, text_at(claims, "payload")))
        return fail_as(API_UNAUTHORIZED, "the credential is not good: it has been used");
    /* Every node's samples are root's. */
    if (number_at(claims, "uid") &&
        (json_object_size(own) >= MOST_SPENT_BY_USER || spent_count >= MOST_SPENT))
        return fail_as(API_TOO_MANY, "there are too many requests; try again later");
    put(own, text_at(claims, "payload"), json_integer(number_at(claims, "exp")));
    spent_count++;
    return true;
}

bool sack_spend(struct query *query, const char *token, struct seal *seal)
{
    json_auto_t *claims = strlen(token) < MOST_TOKEN_BYTES ? claims_of(token) : NULL;

    /* These come first, so that what is no credential of ours never reaches Slurm's daemon. */
    if (!json_is_integer(json_object_get(claims, "uid")) || number_at(claims, "exp") < time(NULL) ||
        number_at(claims, "iat") < begun)
        return fail_as(API_UNAUTHORIZED, "the credential is malformed or has expired");
    if (!json_is_integer(json_object_get(claims, "ruid")) || number_at(claims, "ruid") != geteuid())
        return fail_as(API_UNAUTHORIZED, "the credential is not restricted to the service's user");
    if (!read_seal(claims, seal))
        return fail_as(API_UNAUTHORIZED, "the credential names no request");
    if (!sack_vouches_for(token))
        return fail_as(API_UNAUTHORIZED,
                       "no Slurm daemon on the service's host vouches for the credential");
    query->user.uid = (uint32_t)number_at(claims, "uid");
    return use_once(claims);
}
