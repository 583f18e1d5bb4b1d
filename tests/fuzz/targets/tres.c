/* A list of resources, as a job, a node, a partition's weights or a job's licences have it. What a
 * job asks for survives being written back, and hides nothing else that it asks for. */
#include "../fuzz.h"

#include "admit/admission.h"
#include "admit/size/gres.h"
#include "model/fields.h"
#include "model/licenses.h"
#include "slurm/cluster.h"

static uint64_t count_of(const struct tenancy_asks *asks, const struct tenancy_ask *wanted)
{
    for (const struct tenancy_ask *ask = asks->items; ask && ask < asks->items + asks->count; ask++)
        if (!strcmp(ask->name, wanted->name) &&
            !strcmp(ask->type ? ask->type : "", wanted->type ? wanted->type : ""))
            return ask->per[TENANCY_PER_NODE];
    return 0;
}

static void check_job_list(const char *text, struct tenancy_arena *arena)
{
    struct tenancy_request request = {.gres[TENANCY_PER_NODE] = text};
    struct tenancy_asks asks, again;

    if (tenancy_asks_read(&asks, &request, arena) || !asks.count)
        return;
    const struct tenancy_ask *first = asks.items;
    /* The loader lets no such name or type be written. */
    if (strchr(first->name, '/') || !strcmp(first->name, "cpu") || strstr(first->name, "gres") ||
        (first->type && strstr(first->type, "gres")))
        return;
    MUST(asks.count <= TENANCY_MAX_GRES && first->per[TENANCY_PER_NODE] > 0);
    tenancy_ask_write(first, &request, arena);
    MUST(!tenancy_asks_read(&again, &request, arena));
    for (const struct tenancy_ask *ask = first; ask < first + asks.count; ask++) {
        bool replaced = ask != first && strcmp(ask->name, first->name) == 0;
        MUST(count_of(&again, ask) == (replaced ? 0 : ask->per[TENANCY_PER_NODE]));
    }
}

static void check_node_list(const char *text)
{
    json_auto_t *items = tenancy_describe_gres(text);

    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        MUST(json_integer_value(json_object_get(item, "count")) >= 0);
        MUST(json_integer_value(json_object_get(item, "sockets")) >= 0);
        MUST(!strpbrk(json_string_value(json_object_get(item, "name")), ":,("));
    }
}

static void check_weights(const char *text)
{
    struct tenancy_amount held[] = {{{.kind = TENANCY_CPUS}, .value = 4},
                                    {{.kind = TENANCY_MEMORY_MIB}, .value = 4096},
                                    {{TENANCY_GRES, "gpu", "a100"}, .value = 2}};
    struct tenancy_amounts amounts = {held, COUNT_OF(held)};
    uint64_t minute = tenancy_billing_seconds(text, false, &amounts, 1);

    MUST(tenancy_billing_seconds(text, false, &amounts, 7) == amount_times(minute, 7));
}

void fuzz_one(char *text, size_t size, struct tenancy_arena *arena)
{
    const char *rest = text;
    struct tenancy_license one;

    check_job_list(text, arena);
    check_node_list(text);
    check_weights(text);
    for (uint64_t items = 0; tenancy_license_take(&rest, &one);)
        MUST(++items <= size && one.count <= TENANCY_HUGE &&
             !memchr(one.name.text, ',', one.name.length));
    for (rest = tenancy_licenses_sift(arena, text, TENANCY_OF_SITE);
         tenancy_license_take(&rest, &one);)
        MUST(!one.of_share && !one.of_user);
}
