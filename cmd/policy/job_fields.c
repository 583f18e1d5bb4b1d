#include "policy/job_fields.h"

#define AT(field) offsetof(struct tenancy_request, field)

const struct job_field job_fields[] = {
    {"account", FIELD_TEXT, AT(account)},
    {"partition", FIELD_TEXT, AT(partition)},
    {"qos", FIELD_TEXT, AT(qos)},
    {"time", FIELD_MINUTES, AT(minutes)},
    {"time_min", FIELD_MINUTES, AT(min_minutes)},
    {"min_nodes", FIELD_COUNT, AT(min_nodes)},
    {"max_nodes", FIELD_COUNT, AT(max_nodes)},
    {"ntasks", FIELD_COUNT, AT(tasks)},
    {"ntasks_per_node", FIELD_COUNT, AT(tasks_per_node)},
    {"ntasks_per_socket", FIELD_COUNT, AT(tasks_per_socket)},
    {"ntasks_per_core", FIELD_COUNT, AT(tasks_per_core)},
    {"ntasks_per_gpu", FIELD_COUNT, AT(tasks_per_gpu)},
    {"cpus_per_task", FIELD_COUNT, AT(cpus_per_task)},
    {"cpus_per_gpu", FIELD_COUNT, AT(cpus_per_gpu)},
    {"mincpus", FIELD_COUNT, AT(min_cpus_per_node)},
    {"threads_per_core", FIELD_COUNT, AT(threads_per_core)},
    {"mem", FIELD_MIB, AT(mib_per_node)},
    {"mem_per_cpu", FIELD_MIB, AT(mib_per_cpu)},
    {"mem_per_gpu", FIELD_MIB, AT(mib_per_gpu)},
    {"gres", FIELD_TEXT, AT(gres[TENANCY_PER_NODE])},
    {"gres_per_job", FIELD_TEXT, AT(gres[TENANCY_PER_JOB])},
    {"gres_per_socket", FIELD_TEXT, AT(gres[TENANCY_PER_SOCKET])},
    {"gres_per_task", FIELD_TEXT, AT(gres[TENANCY_PER_TASK])},
    {"sharing", FIELD_SHARING, AT(sharing)},
    {"requeue", FIELD_CHOICE, AT(requeue)},
    {"constraint", FIELD_TEXT, AT(constraint)},
    {"nodelist", FIELD_TEXT, AT(nodelist)},
    {"exclude", FIELD_TEXT, AT(exclude)},
    {"reservation", FIELD_TEXT, AT(reservation)},
    {"licenses", FIELD_TEXT, AT(licenses)},
    {"array", FIELD_TEXT, AT(array)},
    {"job_name", FIELD_TEXT, AT(name)},
    {"comment", FIELD_TEXT, AT(comment)},
    {"wckey", FIELD_TEXT, AT(wckey)},
    {"mail_user", FIELD_TEXT, AT(mail_user)},
    {"chdir", FIELD_TEXT, AT(workdir)},
    {"output", FIELD_TEXT, AT(output)},
    {"error", FIELD_TEXT, AT(error)},
};
const size_t job_field_count = COUNT_OF(job_fields);

static const char *job_text(const struct tenancy_request *job, const struct job_field *field)
{
    static const char *const sharing[] = {[TENANCY_SHARING_OK] = "oversubscribe",
                                          [TENANCY_SHARING_EXCLUSIVE] = "exclusive",
                                          [TENANCY_SHARING_OTHER] = "user"};

    if (field->kind == FIELD_CHOICE)
        return !job->requeue ? NULL : job->requeue == TENANCY_YES ? "true" : "false";
    if (field->kind == FIELD_SHARING)
        return sharing[job->sharing];
    return *(const char *const *)((const char *)job + field->offset);
}

static uint64_t job_number(const struct tenancy_request *job, const struct job_field *field)
{
    return *(const uint64_t *)((const char *)job + field->offset);
}

static bool is_text(const struct job_field *field)
{
    return field->kind == FIELD_TEXT || field->kind == FIELD_SHARING || field->kind == FIELD_CHOICE;
}

bool job_field_differs(const struct tenancy_request *a, const struct tenancy_request *b,
                       const struct job_field *field)
{
    if (!is_text(field))
        return job_number(a, field) != job_number(b, field);
    return !same_text(job_text(a, field), job_text(b, field));
}

const char *job_say(const struct tenancy_request *job, const struct job_field *field)
{
    if (is_text(field))
        return text_or(job_text(job, field), "unset");
    uint64_t number = job_number(job, field);
    if (number == TENANCY_UNSET)
        return "unset";
    if (field->kind == FIELD_COUNT)
        return textf("%" PRIu64, number);
    return textf("%s",
                 (field->kind == FIELD_MIB ? tenancy_say_mib : tenancy_say_minutes)(number).text);
}

json_t *job_value(const struct tenancy_request *job, const struct job_field *field)
{
    return is_text(field) ? render_text(job_text(job, field))
                          : render_amount(job_number(job, field));
}
