#include "client/visitors.h"

#include "client/ask.h"
#include "client/conf.h"
#include "model/question.h"
#include "names/nss.h"
#include "slurm/identity.h"

#include <slurm/slurm.h>
#include <sys/stat.h>

enum {
    KNOCK_SECONDS = 2,
    SAVE_MICROSECONDS = 400 * 1000,
};

static void release(void *visitor)
{
    visitor_clear(visitor);
}

static void keep(struct visitor *visitor, void *list)
{
    scratch_own(memcpy(NEW(struct visitor), visitor, sizeof(*visitor)), release);
    PUSH((visitor_list *)list, *visitor);
}

visitor_list visitors_met(void)
{
    FILE *in = fopen(state_path(VISITORS_FILE), "re");
    visitor_list list = {0};

    if (in) {
        visitors_read(in, keep, &list);
        fclose(in);
    }
    return list;
}

static void stand_in(struct nss_stand_ins *known, const struct visitor *visitor)
{
    struct nss_stand_in *user = map_set(&known->users, visitor->name, NEW(struct nss_stand_in));

    *user = (struct nss_stand_in){visitor->name, visitor->uid, visitor->gid, visitor->gids,
                                  visitor->group_count};
    map_set(&known->uids, textf("%u", user->uid), user);
    for (size_t i = 0; i < visitor->group_count; i++)
        if (!tenancy_map_find(&known->groups, visitor->groups[i]))
            map_set(&known->groups, visitor->groups[i], &visitor->gids[i]);
}

/* The service runs for long, so the file is read again when it has changed. */
static const struct nss_stand_ins *vouched(void)
{
    static struct nss_stand_ins known;
    static struct scope *memory;
    static struct stat last;
    struct stat file;

    if (!identities_are_sent() || stat(state_path(VISITORS_FILE), &file) != 0)
        return NULL;
    if (file.st_ino != last.st_ino ||
        memcmp(&file.st_mtim, &last.st_mtim, sizeof(file.st_mtim)) != 0) {
        scope_drop(memory);
        IN_SCOPE(memory = scope_new());
        known = (struct nss_stand_ins){0};
        visitor_list met = visitors_met();
        EACH (visitor, &met)
            if (visitor->groups)
                stand_in(&known, visitor);
        last = file;
    }
    return &known;
}

void visitors_stand_in(void)
{
    nss_last_resort = vouched;
}

static bool knock(MAYBE_UNUSED const void *nothing)
{
    char *environment[] = {"PATH=/bin"};
    job_desc_msg_t job;

    slurm_init_job_desc_msg(&job);
    job.user_id = getuid();
    job.group_id = getgid();
    job.script = TENANCY_KNOCK_SCRIPT;
    job.work_dir = "/";
    job.environment = environment;
    job.env_size = 1;
    slurm_job_will_run(&job);
    /* Only the plugin's file will tell the service who this is, and that takes a moment. */
    if (identities_are_sent())
        usleep(SAVE_MICROSECONDS);
    return true;
}

void visitors_knock(void)
{
    client_ask((struct question){.ask = knock}, (struct asking){.seconds = KNOCK_SECONDS}, NULL);
}
