#include "client/settings.h"

#include "client/inside.h"
#include "model/facts.h"
#include "model/slurm_settings.h"
#include "util/tres.h"

/* INFINITE64, which clears a limit. To Slurm 26.05, "-1" means one less than before. */
#define NO_LIMIT "18446744073709551615"

struct field {
    const char *name;
    enum tenancy_setting_form form;
    size_t offset;
};

#define OF_ASSOCIATION(name, form, member) {name, form, offsetof(slurmdb_assoc_rec_t, member)},
#define OF_QOS(name, form, member) {name, form, offsetof(slurmdb_qos_rec_t, member)},
static const struct field fields[] = {ASSOCIATION_SETTINGS(OF_ASSOCIATION){0}};
static const struct field qos_fields[] = {QOS_SETTINGS(OF_QOS){0}};

static void read_tres(const struct tree *tree, const char *field, const char *text,
                      json_t *settings)
{
    SCRATCH_SCOPE;

    for (struct tres tres; tres_take(&text, &tres);) {
        const char *resource = text_at(tree->tres_names, tres.name);
        if (tres.amount != TENANCY_UNSET)
            put(settings, textf("%s%s", field, resource ? resource : tres.name),
                say("%" PRIu64, tres.amount));
    }
}

static void read_qos(const struct tree *tree, const slurmdb_assoc_rec_t *record, json_t *settings)
{
    const char *default_id = textf("%u", record->def_qos_id);
    json_t *default_name = json_object_get(tree->qos_names, default_id);

    if (default_name)
        put(settings, SETTING_DEFAULT_QOS, json_incref(default_name));
    DBD_EACH (const char, item, record->qos_list) {
        int sign = (int)strspn(item, "+-");
        const char *name = text_at(tree->qos_names, item + sign);
        const char *before = text_at(settings, "QOS");
        if (name)
            put(settings, "QOS",
                say("%s%s%.*s%s", before ? before : "", before ? "," : "", sign, item, name));
    }
}

/* NULL if it is not set. */
static const char *read_value(enum tenancy_setting_form form, const void *value)
{
    if (form == AS_PREEMPT_MODE)
        return *(const uint16_t *)value < NO_VAL16
                   ? tenancy_flags_say(form, *(const uint16_t *)value, scratch)
                   : NULL;
    if (form == AS_FACTOR || form == AS_FACTOR_OR_ONE) {
        double factor = *(const double *)value;
        return factor >= 0 && factor < NO_VAL && factor != (form == AS_FACTOR ? 0 : 1)
                   ? textf("%g", factor)
                   : NULL;
    }
    uint32_t number = *(const uint32_t *)value;
    if (form == AS_QOS_FLAGS)
        return tenancy_flags_say(form, number, scratch);
    if (form == AS_SHARES && number == SLURMDB_FS_USE_PARENT)
        return "parent";
    return number < NO_VAL && (number || (form != AS_NUMBER_OR_ZERO && form != AS_SECONDS_OR_ZERO))
               ? textf("%u", number)
               : NULL;
}

static json_t *read_fields(const struct tree *tree, const struct field *table, const void *record)
{
    json_t *settings = NEW_OBJECT;
    SCRATCH_SCOPE;

    for (const struct field *field = table; field->name; field++) {
        const void *value = (const char *)record + field->offset;
        const char *text = field->form == AS_TRES ? NULL : read_value(field->form, value);
        if (text)
            put(settings, field->name, json_string(text));
        else if (field->form == AS_TRES)
            read_tres(tree, field->name, *(char *const *)value, settings);
    }
    return settings;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *sorted_list(const char *list)
{
    LIST_OF(const char *) names = {0};
    const char *sorted = NULL;

    for (struct span name; list_take(&list, &name);)
        PUSH(&names, span_text(name));
    if (names.count)
        qsort(names.items, names.count, sizeof(*names.items), by_text);
    EACH (name, &names)
        if (name == names.items || !same_text(*name, name[-1]))
            sorted = joined(sorted, ",", *name);
    return sorted;
}

json_t *settings_from_qos(const struct tree *tree, const slurmdb_qos_rec_t *record)
{
    json_t *settings = read_fields(tree, qos_fields, record);
    const char *preempts = NULL;

    EACH_PAIR (id, name, record->preempt_bitstr ? tree->qos_names : NULL) {
        int64_t bit = strtoll(id, NULL, 10);
        if (bit < slurm_bit_size(record->preempt_bitstr) &&
            slurm_bit_test(record->preempt_bitstr, bit))
            preempts = joined(preempts, ",", json_string_value(name));
    }
    if (preempts)
        put(settings, SETTING_PREEMPT, render_text(sorted_list(preempts)));
    return settings;
}

json_t *settings_from_slurm(const struct tree *tree, const slurmdb_assoc_rec_t *record)
{
    json_t *settings = read_fields(tree, fields, record);

    read_qos(tree, record, settings);
    return settings;
}

static const struct field *field_of(const struct field *table, const char *name)
{
    size_t length = strcspn(name, ":") + (strchr(name, ':') != NULL);

    for (const struct field *field = table; field->name; field++)
        if (strncmp(field->name, name, length) == 0 && !field->name[length])
            return field;
    return NULL;
}

bool setting_is_limit(const char *name)
{
    return strncmp(name, "Grp", 3) == 0 || strncmp(name, "Max", 3) == 0;
}

const struct budget_settings budget_settings[] = {
    [TENANCY_SU] = {SETTING_BUDGET, "GrpTRESRunMins:billing"},
    [TENANCY_GPU_HOURS] = {"GrpTRESMins:gres/gpu", "GrpTRESRunMins:gres/gpu"},
};

bool setting_is_budget_in(const char *name, enum tenancy_unit unit)
{
    return same_text(name, budget_settings[unit].whole) ||
           same_text(name, budget_settings[unit].running);
}

bool setting_is_budget(const char *name)
{
    return setting_is_budget_in(name, TENANCY_SU) || setting_is_budget_in(name, TENANCY_GPU_HOURS);
}

bool setting_is_per_job(const char *name)
{
    return same_text(name, "MaxWall") || starts_with(name, "MaxTRES:");
}

bool qos_replaces_count(const struct association *qos, const char *name)
{
    SCRATCH_SCOPE;

    return text_at(qos->settings, name) || text_at(qos->settings, textf("%sPU", name)) ||
           text_at(qos->settings, textf("%sPA", name));
}

const char *setting_tres(const char *name)
{
    const struct field *field = field_of(qos_fields, name);

    field = field ? field : field_of(fields, name);
    return field && field->form == AS_TRES ? name + strlen(field->name) : NULL;
}

json_t *setting_as_written(const char *name, const char *value, bool of_qos)
{
    const struct field *field = field_of(of_qos ? qos_fields : fields, name);
    const char *tres = setting_tres(name);
    uint64_t number = strtoull(value, NULL, 10);

    /* A resource that Slurm no longer tracks has only a number. */
    if (!field || number >= (tres ? UINT64_C(1) << 40 : INT32_MAX) || (tres && is_digit(*tres)))
        return NULL;
    if (field->form == AS_WALL_MINUTES && number)
        return json_string(tenancy_say_minutes(number).text);
    if (field->form == AS_SECONDS || field->form == AS_SECONDS_OR_ZERO)
        return say("%ss", value);
    if (same_text(tres, "mem"))
        return json_string(tenancy_say_mib(number).text);
    return value[strspn(value, "0123456789")] ? json_string(value)
                                              : json_integer((json_int_t)number);
}

uint64_t setting_largest(const char *name)
{
    return same_text(name, "MaxWall") ? TENANCY_NO_MAX_WALL : INT32_MAX;
}

const char *setting_default(const char *name)
{
    if (strcmp(name, "Fairshare") == 0)
        return "1";
    return strcmp(name, "Parent") == 0 ? "root" : NULL;
}

/* With NULL for `text`, it is cleared. */
static void write_value(enum tenancy_setting_form form, const char *text, void *place)
{
    if (form == AS_PREEMPT_MODE)
        *(uint16_t *)place = (uint16_t)tenancy_flags_read(form, text);
    else if (form == AS_QOS_FLAGS)
        *(uint32_t *)place = tenancy_flags_read(form, text);
    else if (form == AS_FACTOR || form == AS_FACTOR_OR_ONE)
        *(double *)place = text ? strtod(text, NULL) : form == AS_FACTOR ? INFINITE : 1;
    else if (!text)
        *(uint32_t *)place = form == AS_NUMBER_OR_ZERO || form == AS_SECONDS_OR_ZERO ? 0 : INFINITE;
    else
        *(uint32_t *)place =
            same_text(text, "parent") ? SLURMDB_FS_USE_PARENT : (uint32_t)strtoul(text, NULL, 10);
}

static void write_fields(const struct tree *tree, const struct field *table, json_t *settings,
                         void *record)
{
    EACH_PAIR (name, value, settings) {
        const struct field *field = field_of(table, name);
        const char *text = json_string_value(value);
        void *place = field ? (char *)record + field->offset : NULL;

        if (field && field->form == AS_TRES)
            *(char **)place =
                (char *)joined(*(char **)place, ",",
                               textf("%lld=%s", number_at(tree->tres_ids, setting_tres(name)),
                                     text ? text : NO_LIMIT));
        else if (field)
            write_value(field->form, text, place);
    }
}

void settings_to_qos(const struct tree *tree, json_t *settings, slurmdb_qos_rec_t *record)
{
    const char *preempts = text_at(settings, SETTING_PREEMPT);

    write_fields(tree, qos_fields, settings, record);
    if (!json_object_get(settings, SETTING_PREEMPT))
        return;
    record->preempt_list = slurm_list_create(NULL);
    if (!preempts)
        slurm_list_append(record->preempt_list, "");
    for (struct span name; list_take(&preempts, &name);)
        slurm_list_append(record->preempt_list,
                          textf("%lld", number_at(tree->qos_ids, span_text(name))));
}

void settings_to_slurm(const struct tree *tree, json_t *settings, slurmdb_assoc_rec_t *record)
{
    const char *usual = text_at(settings, SETTING_DEFAULT_QOS);

    write_fields(tree, fields, settings, record);
    if (json_object_get(settings, SETTING_DEFAULT_QOS))
        record->def_qos_id = usual ? (uint32_t)number_at(tree->qos_ids, usual) : INFINITE;
    EACH_PAIR (name, value, settings) {
        if (!starts_with(name, SETTING_QOS_PREFIX))
            continue;
        json_int_t id = number_at(tree->qos_ids, name + strlen(SETTING_QOS_PREFIX));
        if (!record->qos_list)
            record->qos_list = slurm_list_create(NULL);
        slurm_list_append(record->qos_list, textf("%c%lld", json_is_string(value) ? '+' : '-', id));
    }
}
