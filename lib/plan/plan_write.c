#include "plan/plan.h"

#include <string.h>

/* Text that grows up to a limit. With no `text`, it is only measured. */
struct line {
    char *text;
    size_t length;
};

enum {
    MAX_BODY = TENANCY_MAX_PLAN_BYTES - sizeof(" mac=") - TENANCY_MAC_DIGITS,
};

const char *const tenancy_volume_types[TENANCY_VOLUME_TYPES + 1] = {
    [TENANCY_SCRATCH] = "scratch",       [TENANCY_BIND] = "bind", [TENANCY_TMPFS] = "tmpfs",
    [TENANCY_PROJECTION] = "projection", [TENANCY_NFS] = "nfs",
};

static void put(struct line *line, char byte)
{
    if (line->text && line->length < MAX_BODY)
        line->text[line->length] = byte;
    line->length++;
}

static void put_word(struct line *line, const char *name, const char *value)
{
    static const char digits[] = "0123456789ABCDEF";
    if (!value)
        return;
    put(line, ' ');
    for (; *name; name++)
        put(line, *name);
    put(line, '=');
    for (; *value; value++) {
        unsigned char byte = (unsigned char)*value;
        if (byte > ' ' && byte <= '~' && byte != '%') {
            put(line, *value);
        } else {
            put(line, '%');
            put(line, digits[byte >> 4]);
            put(line, digits[byte & 15]);
        }
    }
}

static void put_number(struct line *line, const char *name, uint64_t number)
{
    char text[24] = "";
    char *first = text + sizeof(text) - 1;
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    put_word(line, name, first);
}

static void put_path(struct line *line, const char *name, const struct tenancy_path *path)
{
    put_word(line, name, path->text);
    if (path->user_names)
        put_number(line, "user_names", path->user_names);
}

static void put_mount(struct line *line, const struct tenancy_mount *mount)
{
    put_word(line, "volume", mount->name);
    put_word(line, "type", tenancy_volume_types[mount->type]);
    put_path(line, "target", &mount->target);
    EACH_OF (source, mount->sources, mount->source_count)
        put_path(line, "source", source);
    for (size_t i = 0; i < mount->option_count; i++)
        put_word(line, "option", mount->options[i]);
    for (size_t i = 0; i < mount->env_count; i++)
        put_word(line, "env", mount->env[i]);
    /* A node that cannot cap a scratch would pass over size_mib, and refuses a word that is new. */
    if (mount->size_mib)
        put_number(line, mount->type == TENANCY_SCRATCH ? "cap_mib" : "size_mib", mount->size_mib);
    if (mount->read_only)
        put_number(line, "read_only", 1);
    if (mount->create) {
        put_number(line, "create", mount->mode);
        put_word(line, "owner", mount->owner);
        put_word(line, "group", mount->group);
    }
}

static bool put_body(struct line *line, const struct tenancy_plan *plan, const char *key_id)
{
    put(line, 'v');
    put(line, '1');
    put_word(line, "key", key_id);
    put_number(line, "uid", plan->uid);
    put_word(line, "account", plan->account);
    put_word(line, "cluster", plan->cluster);
    for (size_t i = 0; i < plan->mount_count; i++)
        put_mount(line, &plan->mounts[i]);
    return line->length <= MAX_BODY;
}

bool plan_fits(const struct tenancy_plan *plan)
{
    struct line line = {.length = TENANCY_KEY_ID_DIGITS};
    return put_body(&line, plan, "");
}

size_t tenancy_plan_sign(const struct tenancy_plan *plan, const struct tenancy_signing_key *key,
                         char *text)
{
    struct line line = {.text = text};
    if (!key->id[0] || !put_body(&line, plan, key->id))
        return 0;
    char *mac = stpcpy(text + line.length, " mac=");
    key_mac(key, text, line.length, mac);
    return (size_t)(mac - text) + TENANCY_MAC_DIGITS;
}
