#include "model/terms.h"

#include "model/limits.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <string.h>

enum {
    MOST_STEPS = 50000000,
    KEY_BYTES = 16,
};

struct compiler {
    struct tenancy_policy *policy;
    struct tenancy_arena *scratch;
    struct tenancy_map known; /* terms, by a digest of all that they say */
    size_t steps;

    /* Of the role at hand. */
    struct tenancy_arena *arena;
    struct sha256_ctx digest;
    struct tenancy_layers layers[2]; /* its own, and the partition's */
    bool good;
};

static void digest_number(struct compiler *compiler, uint64_t number)
{
    sha256_update(&compiler->digest, sizeof(number), (const uint8_t *)&number);
}

static const char *digest_text(struct compiler *compiler, const char *text)
{
    digest_number(compiler, text ? strlen(text) : UINT64_MAX);
    if (text)
        sha256_update(&compiler->digest, strlen(text), (const uint8_t *)text);
    return text;
}

static uint64_t number_of(struct compiler *compiler, enum tenancy_limit id)
{
    const struct tenancy_number *own = tenancy_layers_number(&compiler->layers[0], id, NULL);
    const struct tenancy_number *there = tenancy_layers_number(&compiler->layers[1], id, NULL);
    uint64_t number = own && there ? tenancy_limit_tighter(id, own->value, there->value)
                      : own        ? own->value
                      : there      ? there->value
                                   : TENANCY_UNSET;

    digest_number(compiler, number);
    return number;
}

static const char *list_of(struct compiler *compiler, enum tenancy_limit id)
{
    const struct tenancy_names *own = tenancy_layers_names(&compiler->layers[0], id, NULL);
    const struct tenancy_names *there = tenancy_layers_names(&compiler->layers[1], id, NULL);
    const struct tenancy_names *names = own ? own : there;
    size_t size = 1;

    for (size_t i = 0; names && i < names->count; i++)
        size += strlen(names->items[i]) + 1;
    compiler->steps += size * (own && there ? there->count + 1 : 1);
    char *list = names && compiler->steps < MOST_STEPS
                     ? tenancy_arena_alloc(compiler->arena, size, 1)
                     : NULL;
    char *end = list;
    for (size_t i = 0; list && i < names->count; i++)
        if (!own || !there || tenancy_names_have(there, names->items[i]))
            end = stpcpy(stpcpy(end, names->items[i]), ",");
    return digest_text(compiler, list);
}

static struct tenancy_amounts amounts_of(struct compiler *compiler, enum tenancy_limit id)
{
    struct tenancy_amounts all = {0};
    size_t most = 0;

    EACH_OF (layers, compiler->layers, 2)
        EACH (layer, layers)
            most += tenancy_limits_amounts(layer->limits, id)->count;
    compiler->steps += most * most;
    all.items = most ? tenancy_arena_alloc(compiler->arena, most, sizeof(*all.items)) : NULL;
    for (size_t i = 0; all.items && i < COUNT_OF(compiler->layers); i++) {
        struct tenancy_cursor cursor = {0};
        for (const struct tenancy_amount *amount;
             (amount = tenancy_layers_next(&compiler->layers[i], id, &cursor));) {
            all.items[all.count++] =
                (struct tenancy_amount){amount->resource, .value = amount->value};
            digest_text(compiler, tenancy_say_resource(&amount->resource).text);
            digest_number(compiler, amount->value);
        }
    }
    digest_number(compiler, all.count);
    return all;
}

static void fill(struct compiler *compiler, struct tenancy_terms *terms)
{
    for (enum tenancy_limit id = 0; id < TENANCY_LIMITS; id++) {
        enum tenancy_judging judged = tenancy_limit_keys[id].judged;
        if (judged == JUDGED_IN_FULL)
            compiler->good &= !tenancy_layers_find(&compiler->layers[0], id, NULL) &&
                              !tenancy_layers_find(&compiler->layers[1], id, NULL);
        else if (judged == JUDGED_LATER)
            continue;
        else if (limit_has_amounts(id))
            terms->of[id].amounts = amounts_of(compiler, id);
        else if (limit_has_names(id))
            terms->of[id].list = list_of(compiler, id);
        else
            terms->of[id].number = number_of(compiler, id);
    }
}

static const struct tenancy_terms *work_out(struct compiler *compiler,
                                            const struct tenancy_tenant *tenant,
                                            const struct tenancy_role *role,
                                            struct tenancy_arena *arena)
{
    bool restricted = tenant->partitions_place.line;
    const struct tenancy_terms *first = NULL;

    compiler->arena = arena;
    compiler->good = true;
    sha256_init(&compiler->digest);
    tenancy_layers_of_user(&compiler->layers[0], compiler->policy, tenant, role, NULL);
    for (size_t i = restricted ? tenant->partition_count : 1;
         i-- > 0 && compiler->steps < MOST_STEPS;) {
        const char *partition = restricted ? tenant->partitions[i].partition : NULL;
        compiler->steps += 100 + tenant->partition_count + tenant->roles.count;
        if (!tenancy_layers_of_partition(&compiler->layers[1], tenant, role, partition))
            continue;
        struct tenancy_terms *terms = tenancy_arena_alloc(arena, 1, sizeof(*terms));
        if (!terms)
            return NULL;
        *terms = (struct tenancy_terms){digest_text(compiler, partition), .next = first};
        fill(compiler, terms);
        first = terms;
    }
    return compiler->good && compiler->steps < MOST_STEPS && !arena->failed ? first : NULL;
}

/* They are first worked out in passing, to see whether another role has the same. */
static const struct tenancy_terms *terms_of(struct compiler *compiler,
                                            const struct tenancy_tenant *tenant,
                                            const struct tenancy_role *role)
{
    char key[BASE16_ENCODE_LENGTH(KEY_BYTES) + 1] = "";
    uint8_t digest[KEY_BYTES];
    uint64_t room[512];
    struct tenancy_arena passing;

    tenancy_arena_init(&passing, room, sizeof(room));
    bool has_terms = work_out(compiler, tenant, role, &passing);
    compiler->scratch->failed |= passing.failed;
    tenancy_arena_free(&passing);
    if (!has_terms)
        return NULL;
    sha256_digest(&compiler->digest, sizeof(digest), digest);
    base16_encode_update(key, sizeof(digest), digest);

    const struct tenancy_terms *terms = tenancy_map_find(&compiler->known, key);
    if (terms)
        return terms;
    return tenancy_map_put(&compiler->known, compiler->scratch,
                           tenancy_arena_strdup(compiler->scratch, key),
                           (void *)work_out(compiler, tenant, role, &compiler->policy->arena));
}

void tenancy_policy_compile(struct tenancy_policy *policy, struct tenancy_arena *scratch)
{
    struct compiler compiler = {.policy = policy, .scratch = scratch};

    EACH_OF (tenant, policy->tenants, policy->tenant_count)
        EACH (role, &tenant->roles)
            role->terms = terms_of(&compiler, tenant, role);
}
