#include "client/settings.h"

#include "client/inside.h"
#include "model/facts.h"
#include "util/tres.h"

/* INFINITE64, which clears a limit. To Slurm 26.05, "-1" means one less than before. */
#define NO_LIMIT "18446744073709551615"

#define AT(field) offsetof(slurmdb_assoc_rec_t, field)

#define AT_QOS(field) offsetof(slurmdb_qos_rec_t, field)

struct field {
    const char *name;
    size_t offset;
    bool is_tres; /* a char * such as "1=4,2=16000"; else a uint32_t */
};

static const struct field fields[] = {
    {"Fairshare", AT(shares_raw), false},
    {"Priority", AT(priority), false},
    {"MinPrioThresh", AT(min_prio_thresh), false},
    {"GrpJobs", AT(grp_jobs), false},
    {"GrpJobsAccrue", AT(grp_jobs_accrue), false},
    {"GrpSubmitJobs", AT(grp_submit_jobs), false},
    {"GrpWall", AT(grp_wall), false},
    {"MaxJobs", AT(max_jobs), false},
    {"MaxJobsAccrue", AT(max_jobs_accrue), false},
    {"MaxSubmitJobs", AT(max_submit_jobs), false},
    {"MaxWall", AT(max_wall_pj), false},
    {"GrpTRES", AT(grp_tres), true},
    {"GrpTRESMins", AT(grp_tres_mins), true},
    {"GrpTRESRunMins", AT(grp_tres_run_mins), true},
    {"MaxTRES", AT(max_tres_pj), true},
    {"MaxTRESPerNode", AT(max_tres_pn), true},
    {"MaxTRESMins", AT(max_tres_mins_pj), true},
    {"MaxTRESRunMins", AT(max_tres_run_mins), true},
    {0},
};

/* Those that take the place of an association's. */
static const struct field qos_fields[] = {
    {"GrpJobs", AT_QOS(grp_jobs), false},
    {"GrpSubmitJobs", AT_QOS(grp_submit_jobs), false},
    {"MaxJobsPA", AT_QOS(max_jobs_pa), false},
    {"MaxJobsPU", AT_QOS(max_jobs_pu), false},
    {"MaxSubmitJobsPA", AT_QOS(max_submit_jobs_pa), false},
    {"MaxSubmitJobsPU", AT_QOS(max_submit_jobs_pu), false},
    {"MaxWall", AT_QOS(max_wall_pj), false},
    {"GrpTRES", AT_QOS(grp_tres), true},
    {"MaxTRES", AT_QOS(max_tres_pj), true},
    {0},
};

static void read_tres(const struct tree *tree, const char *field, const char *text,
                      json_t *settings)
{
    SCRATCH_SCOPE;

    for (struct tres tres; tres_take(&text, &tres);) {
        const char *resource = text_at(tree->tres_names, tres.name);
        if (tres.amount != TENANCY_UNSET)
            put(settings, textf("%s:%s", field, resource ? resource : tres.name),
                say("%" PRIu64, tres.amount));
    }
}

static void read_qos(const struct tree *tree, const slurmdb_assoc_rec_t *record, json_t *settings)
{
    const char *default_id = textf("%u", record->def_qos_id);
    json_t *default_name = json_object_get(tree->qos_names, default_id);

    if (default_name)
        put(settings, "DefaultQOS", json_incref(default_name));
    DBD_EACH (const char, item, record->qos_list) {
        int sign = (int)strspn(item, "+-");
        const char *name = text_at(tree->qos_names, item + sign);
        const char *before = text_at(settings, "QOS");
        if (name)
            put(settings, "QOS",
                say("%s%s%.*s%s", before ? before : "", before ? "," : "", sign, item, name));
    }
}

static json_t *read_fields(const struct tree *tree, const struct field *table, const void *record)
{
    json_t *settings = NEW_OBJECT;

    for (const struct field *field = table; field->name; field++) {
        const void *value = (const char *)record + field->offset;
        if (field->is_tres)
            read_tres(tree, field->name, *(char *const *)value, settings);
        else if (*(const uint32_t *)value < NO_VAL)
            put(settings, field->name, say("%u", *(const uint32_t *)value));
    }
    return settings;
}

json_t *settings_from_qos(const struct tree *tree, const slurmdb_qos_rec_t *record)
{
    json_t *settings = read_fields(tree, qos_fields, record);

    if (record->limit_factor > 0 && record->limit_factor < NO_VAL)
        put(settings, "LimitFactor", say("%g", record->limit_factor));
    return settings;
}

json_t *settings_from_slurm(const struct tree *tree, const slurmdb_assoc_rec_t *record)
{
    json_t *settings = read_fields(tree, fields, record);

    if (record->shares_raw == SLURMDB_FS_USE_PARENT)
        put(settings, "Fairshare", json_string("parent"));
    read_qos(tree, record, settings);
    return settings;
}

static const struct field *field_of(const struct field *table, const char *name)
{
    size_t length = strcspn(name, ":");

    for (const struct field *field = table; field->name; field++)
        if (strncmp(field->name, name, length) == 0 && !field->name[length])
            return field;
    return NULL;
}

bool setting_is_limit(const char *name)
{
    return strncmp(name, "Grp", 3) == 0 || strncmp(name, "Max", 3) == 0;
}

bool setting_is_budget(const char *name)
{
    return same_text(name, SETTING_BUDGET) || same_text(name, SETTING_RUNNING_BUDGET);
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
    const struct field *field = field_of(fields, name);
    return field && field->is_tres ? name + strlen(field->name) + 1 : NULL;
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

static void write_fields(const struct tree *tree, const struct field *table, json_t *settings,
                         void *record)
{
    EACH_PAIR (name, value, settings) {
        const struct field *field = field_of(table, name);
        const char *text = json_string_value(value);
        void *place = field ? (char *)record + field->offset : NULL;

        if (field && field->is_tres) {
            *(char **)place =
                (char *)joined(*(char **)place, ",",
                               textf("%lld=%s", number_at(tree->tres_ids, setting_tres(name)),
                                     text ? text : NO_LIMIT));
        } else if (field) {
            *(uint32_t *)place = text ? (uint32_t)strtoul(text, NULL, 10) : INFINITE;
        }
    }
}

void settings_to_qos(const struct tree *tree, json_t *settings, slurmdb_qos_rec_t *record)
{
    write_fields(tree, qos_fields, settings, record);
}

void settings_to_slurm(const struct tree *tree, json_t *settings, slurmdb_assoc_rec_t *record)
{
    write_fields(tree, fields, settings, record);
    EACH_PAIR (name, value, settings) {
        if (!starts_with(name, SETTING_QOS_PREFIX))
            continue;
        json_int_t id = number_at(tree->qos_ids, name + strlen(SETTING_QOS_PREFIX));
        if (!record->qos_list)
            record->qos_list = slurm_list_create(NULL);
        slurm_list_append(record->qos_list, textf("%c%lld", json_is_string(value) ? '+' : '-', id));
    }
}
