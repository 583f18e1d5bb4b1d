#include "session/record.h"

static const char *const kinds[] = {NULL,     "tenant", "project", "high", "parent",
                                    "member", "guest",  "qos",     "root", "license"};

static struct record record_read(const char *key, json_t *stored)
{
    enum record_kind kind = FOR_PARENT;

    for (size_t i = FOR_TENANT; i < COUNT_OF(kinds); i++)
        kind = same_text(text_at(stored, "kind"), kinds[i]) ? (enum record_kind)i : kind;
    return (struct record){kind,
                           key,
                           text_at(stored, "cluster"),
                           text_at(stored, "account"),
                           text_at(stored, "user"),
                           text_at(stored, "partition"),
                           text_at(stored, "tenant"),
                           flag_at(stored, "made"),
                           json_object_get(stored, "settings"),
                           json_object_get(stored, "earlier"),
                           json_object_get(stored, "adopted"),
                           json_object_get(stored, "allocation"),
                           text_at(stored, "holder"),
                           text_at(stored, "resource")};
}

struct records records_read(json_t *stored)
{
    struct records records = {.memory = scope_new()};
    IN_SCOPE(records.memory);

    records.items = NEW_LIST(struct record, json_object_size(scratch_json(json_incref(stored))));
    EACH_PAIR (key, record, stored) {
        records.items[records.count] = record_read(key, record);
        map_set(&records.by_key, key, &records.items[records.count++]);
    }
    return records;
}

struct record record_find(const struct records *records, const char *key)
{
    const struct record *found = tenancy_map_find(&records->by_key, key);

    return found ? *found : (struct record){0};
}

static json_t *copy_of(json_t *settings)
{
    return scratch_json(settings ? json_copy(settings) : json_object());
}

struct record record_copy(struct record record)
{
    if (record.kind) {
        record.settings = copy_of(record.settings);
        record.earlier = copy_of(record.earlier);
        record.adopted = copy_of(record.adopted);
    }
    return record;
}

json_t *record_json(const struct record *record)
{
    if (!record->kind)
        return json_null();
    return pack("{so so so so ss? ss sO sO sO* so* sO* so* ss*}", "cluster",
                render_text(record->cluster), "account", render_text(record->account), "user",
                render_text(record->user), "partition", render_text(record->partition), "tenant",
                record->tenant, "kind", kinds[record->kind], "settings", record->settings,
                "earlier", record->earlier, "adopted",
                json_object_size(record->adopted) ? record->adopted : NULL, "made",
                record->made ? json_true() : NULL, "allocation", record->terms, "holder",
                record->holder ? render_text(record->holder) : NULL, "resource", record->resource);
}
