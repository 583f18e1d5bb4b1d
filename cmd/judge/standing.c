#include "client/conf.h"
#include "judge/setting.h"
#include "util/tres.h"

enum {
    PATIENCE_SECONDS = 5,
};

static const char *default_account(void *context)
{
    const struct standing *standing = context;

    return standing->associations.count ? standing->associations.items->default_account : NULL;
}

/* The user's association for that partition, else the one for all. */
static const struct live_association *find(struct standing *standing, const char *account,
                                           const char *partition)
{
    const struct live_association *found = NULL;

    EACH (one, &standing->associations) {
        if (!one->user || !same_text(one->account, account ? account : default_account(standing)))
            continue;
        if (same_text(one->partition, partition))
            return one;
        found = one->partition ? found : one;
    }
    return found;
}

static enum tenancy_association association(void *context, const char *account,
                                            const char *partition)
{
    struct standing *standing = context;

    if (find(standing, account, partition))
        return TENANCY_ASSOCIATION_EXISTS;
    return standing->enforce & ENFORCES_ASSOCIATIONS ? TENANCY_ASSOCIATION_MISSING
                                                     : TENANCY_ASSOCIATION_UNKNOWN;
}

static const char *default_qos(void *standing, const char *account, const char *partition)
{
    const struct live_association *found = find(standing, account, partition);

    return found ? found->default_qos : NULL;
}

/* The first of the three that has a limit replaces the others. */
static uint64_t max_minutes(void *context, const char *account, const char *partition,
                            const char *qos, const char *partition_qos)
{
    struct standing *standing = context;
    const struct live_association *found = find(standing, account, partition);

    if (!found)
        return TENANCY_UNLIMITED;
    const struct live_qos *both[] = {live_qos_find(&standing->qos, partition_qos),
                                     live_qos_find(&standing->qos, qos ? qos : found->default_qos)};
    for (size_t i = 0; i < COUNT_OF(both); i++)
        if (both[i] && both[i]->max_minutes != TENANCY_UNLIMITED)
            return both[i]->max_minutes;
    return found->max_minutes;
}

static bool find_qos(void *context, const char *name, struct tenancy_slurm_qos *qos)
{
    const struct standing *standing = context;
    const struct live_qos *found =
        standing->enforce & ENFORCES_LIMITS ? live_qos_find(&standing->qos, name) : NULL;

    *qos = found ? found->rules : (struct tenancy_slurm_qos){.name = name};
    return found;
}

bool standing_read(struct standing *standing, const struct tenancy_user *user)
{
    const struct asking how = {.seconds = PATIENCE_SECONDS};
    const struct site_conf *conf = conf_running(how.seconds);

    standing->accounting = (struct tenancy_accounting){.default_account = default_account,
                                                       .association = association,
                                                       .default_qos = default_qos,
                                                       .max_minutes = max_minutes,
                                                       .qos = find_qos,
                                                       .context = standing};
    if (!conf || !conf->has_slurmdbd)
        return conf;
    if ((strstr(conf->hidden, "usage") || strstr(conf->hidden, "users")) && getuid() != 0 &&
        getuid() != conf->slurm_uid && getuid() != user->uid)
        return fail("PrivateData hides other users");
    standing->enforce = conf->enforce;
    return live_qos_read(how, &standing->qos) &&
           live_associations_read(how, user->name ? user->name : "", NULL, &standing->associations);
}

uint64_t live_used(const struct live_association *association,
                   const struct tenancy_resource *resource)
{
    struct tenancy_words name = tenancy_say_tres(resource);
    const char *list = association->in_use;

    name = *name.text ? name : tenancy_say_resource(resource);
    for (struct tres tres; tres_take(&list, &tres);)
        if (same_text(tres.name, name.text))
            return tres.amount;
    return TENANCY_UNSET;
}

uint64_t standing_used(const struct standing *standing, const char *account, bool own,
                       const struct tenancy_resource *resource)
{
    uint64_t total = TENANCY_UNSET;

    EACH (one, &standing->associations) {
        uint64_t used = (one->user != NULL) == own && same_text(one->account, account)
                            ? live_used(one, resource)
                            : TENANCY_UNSET;
        total = used == TENANCY_UNSET ? total : amount_plus(amount_or(total, 0), used);
    }
    return total;
}
