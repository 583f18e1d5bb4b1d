#include "model/resources.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

bool tenancy_resource_equal(const struct tenancy_resource *a, const struct tenancy_resource *b)
{
    return a->kind == b->kind && same_text(a->gres, b->gres) && same_text(a->type, b->type);
}

const struct tenancy_amount *tenancy_amounts_find(const struct tenancy_amounts *amounts,
                                                  const struct tenancy_resource *resource)
{
    EACH (amount, amounts)
        if (tenancy_resource_equal(&amount->resource, resource))
            return amount;
    return NULL;
}

bool tenancy_names_have(const struct tenancy_names *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->items[i], name) == 0)
            return true;
    return false;
}

static const struct {
    const char *key;
    const char *noun;
} resource_words[] = {
    [TENANCY_CPUS] = {"cpus", "CPU"},
    [TENANCY_MEMORY_MIB] = {"memory", "memory"},
    [TENANCY_NODES] = {"nodes", "node"},
    [TENANCY_GRES] = {"gpus", "GPU"},
    [TENANCY_RUNNING_JOBS] = {"running_jobs", "running job"},
    [TENANCY_QUEUED_JOBS] = {"queued_jobs", "queued job"},
    [TENANCY_MEMBERS] = {"members", "member"},
};

static bool is_other_gres(const struct tenancy_resource *resource)
{
    return resource->kind == TENANCY_GRES && strcmp(resource->gres, "gpu") != 0;
}

struct tenancy_words tenancy_say_resource(const struct tenancy_resource *resource)
{
    struct tenancy_words words;
    bool other = is_other_gres(resource);

    snprintf(words.text, sizeof(words.text), "%s%s%s%s",
             other ? "gres/" : resource_words[resource->kind].key, other ? resource->gres : "",
             resource->type ? ":" : "", resource->type ? resource->type : "");
    return words;
}

struct tenancy_words tenancy_say_amount(const struct tenancy_resource *resource, uint64_t value)
{
    struct tenancy_words words;
    char number[24] = "unlimited";
    const size_t size = sizeof(words.text);

    if (value != TENANCY_UNLIMITED)
        snprintf(number, sizeof(number), "%" PRIu64, value);
    if (resource->kind == TENANCY_MEMORY_MIB)
        snprintf(words.text, size, "%.24s%s memory", tenancy_say_mib(value).text,
                 value == TENANCY_UNLIMITED ? "" : " of");
    else if (is_other_gres(resource))
        snprintf(words.text, size, "%s %.100s", number, tenancy_say_resource(resource).text);
    else
        snprintf(words.text, size, "%s %s%s%s%s", number, resource->type ? resource->type : "",
                 resource->type ? " " : "", resource_words[resource->kind].noun,
                 value == 1 ? "" : "s");
    return words;
}

struct tenancy_words tenancy_say_tres(const struct tenancy_resource *resource)
{
    static const char *const plain[] = {
        [TENANCY_CPUS] = "cpu", [TENANCY_MEMORY_MIB] = "mem", [TENANCY_NODES] = "node"};
    struct tenancy_words words = {""};

    if (resource->kind == TENANCY_GRES)
        snprintf(words.text, sizeof(words.text), "gres/%s%s%s", resource->gres,
                 resource->type ? ":" : "", resource->type ? resource->type : "");
    else if (resource->kind < COUNT_OF(plain))
        snprintf(words.text, sizeof(words.text), "%s", plain[resource->kind]);
    return words;
}
