#include "model/licenses.h"

#include "base/amount.h"
#include "base/text.h"
#include "model/resources.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <stdio.h>

enum {
    DIGEST_BYTES = 8,
};

bool tenancy_license_take(const char **list, struct tenancy_license *license)
{
    if (!*list || !*(*list += strspn(*list, TENANCY_LICENSE_PARTINGS)))
        return false;
    const char *item = *list;
    *license = (struct tenancy_license){{item, strcspn(item, TENANCY_LICENSE_PARTINGS)},
                                        {item, strcspn(item, TENANCY_LICENSE_PARTINGS ":=*")},
                                        1,
                                        starts_with(item, TENANCY_SHARE_LICENSE),
                                        starts_with(item, TENANCY_USER_LICENSE)};
    if (license->name.length < license->whole.length) {
        const char *count = item + license->name.length + 1;
        count += strspn(count, " +");
        text_take_number(&count, &license->count);
    }
    *list += license->whole.length;
    return true;
}

bool tenancy_task_license_take(const char **list, struct tenancy_license *license)
{
    static const char prefix[] = "license/";

    if (!*list || !(*list = strstr(*list, prefix)))
        return false;
    *list += strlen(prefix);
    return tenancy_license_take(list, license);
}

uint64_t tenancy_license_count(const char *list, struct span name)
{
    uint64_t count = 0;

    for (struct tenancy_license license; tenancy_license_take(&list, &license);)
        if (license.name.length == name.length &&
            !memcmp(license.name.text, name.text, name.length))
            count = amount_plus(count, license.count);
    return count;
}

const char *tenancy_licenses_sift(struct tenancy_arena *arena, const char *list, unsigned sorts)
{
    if (!list || !strstr(list, "tenancy"))
        return sorts & TENANCY_OF_SITE ? list : NULL;
    char *kept = tenancy_arena_alloc(arena, strlen(list) + 1, 1), *end = kept;
    for (struct tenancy_license license; kept && tenancy_license_take(&list, &license);)
        if (sorts & (license.of_share  ? TENANCY_OF_SHARE
                     : license.of_user ? TENANCY_OF_USER
                                       : TENANCY_OF_SITE)) {
            size_t parting = end > kept; /* it stays, since | means "or" */
            end = mempcpy(end, license.whole.text - parting, license.whole.length + parting);
        }
    return end > kept ? kept : NULL;
}

/* Slurm counts a node once for all of a user's jobs on it, and a licence could not. */
bool tenancy_spans_accounts(const struct tenancy_amount *amount)
{
    enum tenancy_resource_kind kind = amount->resource.kind;

    return kind != TENANCY_NODES && kind != TENANCY_QUEUED_JOBS && amount->value &&
           amount->value <= TENANCY_MOST_LICENSES;
}

struct tenancy_words tenancy_user_license(const char *cluster, const struct tenancy_tenant *tenant,
                                          const char *user, const struct tenancy_resource *resource)
{
    char text[512], hex[BASE16_ENCODE_LENGTH(DIGEST_BYTES) + 1] = "";
    uint8_t digest[DIGEST_BYTES];
    struct sha256_ctx context;
    struct tenancy_words name;

    snprintf(text, sizeof(text), "%s/%s/%s", tenant->account.name,
             tenancy_say_resource(resource).text, user);
    sha256_init(&context);
    sha256_update(&context, strlen(text), (const uint8_t *)text_lower(text));
    sha256_digest(&context, sizeof(digest), digest);
    base16_encode_update(hex, sizeof(digest), digest);
    snprintf(name.text, sizeof(name.text), TENANCY_USER_LICENSE "%s@%s", hex, cluster);
    return name;
}
