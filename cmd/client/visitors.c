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

static void read_file(void (*take)(struct visitor *visitor, void *context), void *context)
{
    FILE *in = fopen(state_path(VISITORS_FILE), "re");

    if (in) {
        visitors_read(in, take, context);
        fclose(in);
    }
}

struct tour {
    void (*visit)(const struct visitor *visitor, void *context);
    void *context;
};

static void show(struct visitor *visitor, void *context)
{
    const struct tour *tour = context;

    tour->visit(visitor, tour->context);
    visitor_clear(visitor);
}

void visitors_each(void (*visit)(const struct visitor *visitor, void *context), void *context)
{
    read_file(show, &(struct tour){visit, context});
}

static void enter(struct tenancy_map *map, struct tenancy_arena *arena, const char *key,
                  void *value)
{
    *(void **)must(tenancy_map_insert(map, arena, must((char *)key))) = value;
}

static void keep_vouched(const struct visitor *visitor, void *context)
{
    struct nss_stand_ins *known = context;
    struct tenancy_arena *arena = &known->arena;

    if (!visitor->groups)
        return;
    struct nss_stand_in *user = must(tenancy_arena_alloc(arena, 1, sizeof(*user)));
    gid_t *gids = must(tenancy_arena_alloc(arena, visitor->group_count + 1, sizeof(gid_t)));
    *user = (struct nss_stand_in){must(tenancy_arena_strdup(arena, visitor->name)), visitor->uid,
                                  visitor->gid, gids, visitor->group_count};
    memcpy(gids, visitor->gids, visitor->group_count * sizeof(gid_t));
    enter(&known->users, arena, user->name, user);
    enter(&known->uids, arena, tenancy_arena_printf(arena, "%u", user->uid), user);
    for (size_t i = 0; i < visitor->group_count; i++)
        if (!tenancy_map_find(&known->groups, visitor->groups[i]))
            enter(&known->groups, arena, tenancy_arena_strdup(arena, visitor->groups[i]), &gids[i]);
}

/* The service runs for long, so the file is read again when it has changed. */
static const struct nss_stand_ins *vouched(void)
{
    static struct nss_stand_ins known;
    static struct stat last;
    struct stat file;

    if (!identities_are_sent() || stat(state_path(VISITORS_FILE), &file) != 0)
        return NULL;
    if (file.st_ino != last.st_ino ||
        memcmp(&file.st_mtim, &last.st_mtim, sizeof(file.st_mtim)) != 0) {
        tenancy_arena_free(&known.arena);
        known = (struct nss_stand_ins){0};
        visitors_each(keep_vouched, &known);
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
