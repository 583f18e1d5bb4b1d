/* A mount plan without its signature. As it is, it never opens. Signed, it opens only for its
 * holder, means the same when it is written again, and does not open with any bit changed. */
#include "../fuzz.h"

#include "plan/plan.h"

static const struct tenancy_plan *open_plan(struct tenancy_arena *arena, const char *text,
                                            uint32_t uid)
{
    struct tenancy_plan_holder holder = {uid, "water", "lab", "7", "n1"};
    const char *why = NULL;
    const struct tenancy_plan *plan = tenancy_plan_open(arena, text, &fuzz_key, 1, &holder, &why);

    MUST(!plan != !why);
    return plan;
}

void fuzz_one(char *text, size_t size, struct tenancy_arena *arena)
{
    static char written[TENANCY_MAX_PLAN_BYTES];
    static struct record first, second;
    char mac[TENANCY_MAC_DIGITS + 1];

    MUST(!open_plan(arena, text, 1000));
    key_mac(&fuzz_key, text, strlen(text), mac);
    char *sealed = tenancy_arena_printf(arena, "%s mac=%s", text, mac);
    const struct tenancy_plan *plan = open_plan(arena, sealed, 1000);
    if (!plan)
        return;
    MUST(plan->uid == 1000 && !strcasecmp(plan->account, "water") && plan->mount_count);
    MUST(!open_plan(arena, sealed, 0));
    record_clear(&first);
    record_clear(&second);
    record_plan(&first, plan);
    MUST(tenancy_plan_sign(plan, &fuzz_key, written));
    MUST((plan = open_plan(arena, written, 1000)));
    record_plan(&second, plan);
    MUST_EQUAL(first.text, second.text);

    /* The signature serves as a random number. */
    size_t bit = strtoul(mac + TENANCY_MAC_DIGITS - 6, NULL, 16) + size;
    ((unsigned char *)sealed)[bit / 8 % strlen(sealed)] ^= 1U << bit % 8;
    MUST(!open_plan(arena, sealed, 1000));
}
