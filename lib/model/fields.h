/* The fields of a job: one vocabulary for when, unless, set, add and ${NAME}. */
#ifndef TENANCY_MODEL_FIELDS_H
#define TENANCY_MODEL_FIELDS_H

#include "base/amount.h"
#include "model/request.h"

#include <string.h>

#define AT(member) offsetof(struct tenancy_request, member)

/* SEEN(id, key, kind, get, place in the request, description); a SET field also has a function
 * that sets it, and an ADD field one more that adds to it. A key that ends in : or / is followed by
 * a name. `set` writes in this order, so a field stands below those that it is worked out from. */
/* clang-format off */
#define JOB_FIELDS(SEEN, SET, ADD) \
    SEEN(USER, "user", FIELD_TEXT, get_user, 0, "The user, or one of their \"@groups\".") \
    SEEN(UID, "uid", FIELD_COUNT, get_uid, 0, "The user's number.") \
    SEEN(TENANT, "tenant", FIELD_ACCOUNT, get_tenant, 0, "The tenant of the job's account.") \
    SEEN(ROLE, "role", FIELD_NAME, get_role, 0, "The user's role in that tenant.") \
    SEEN(SPEC, "spec", FIELD_NAME, get_text, AT(spec), "--spec.") \
    SET(ACCOUNT, "account", FIELD_ACCOUNT, get_account, AT(account), "The account that the job goes to.", set_text) \
    SET(KIND, "kind", FIELD_NAME, get_kind, 0, "batch or interactive.", set_kind) \
    SET(PRIORITY, "priority", FIELD_COUNT, get_priority, AT(priority), "--tenant-priority.", set_priority) \
    SET(QOS, "qos", FIELD_ACCOUNTS, get_list, AT(qos), "--qos.", set_text) \
    SEEN(DEFAULT_QOS, "default_qos", FIELD_ACCOUNT, get_default_qos, 0, "The QOS that it gets if it names none.") \
    SET(RESERVATION, "reservation", FIELD_NAMES, get_list, AT(reservation), "--reservation.", set_text) \
    SET(NAME, "name", FIELD_TEXT, get_text, AT(name), "--job-name.", set_text) \
    SET(COMMENT, "comment", FIELD_TEXT, get_text, AT(comment), "--comment.", set_text) \
    SET(MAIL_USER, "mail_user", FIELD_TEXT, get_text, AT(mail_user), "--mail-user.", set_text) \
    SET(WCKEY, "wckey", FIELD_TEXT, get_text, AT(wckey), "--wckey.", set_text) \
    SEEN(WORKDIR, "workdir", FIELD_TEXT, get_text, AT(workdir), "The working directory.") \
    SEEN(SUBMIT_HOST, "submit_host", FIELD_TEXT, get_text, AT(submit_host), "The host that it came from.") \
    SEEN(OUTPUT, "output", FIELD_TEXT, get_text, AT(output), "--output.") \
    SEEN(ARRAY, "array", FIELD_TEXT, get_text, AT(array), "--array, as typed.") \
    SEEN(ARGUMENTS, "arguments", FIELD_TEXT, get_arguments, 0, "The script's arguments, with spaces between.") \
    SEEN(ARGUMENT_COUNT, "argument_count", FIELD_COUNT, get_argument_count, 0, "How many those are.") \
    SEEN(ARGUMENT_BYTES, "argument_bytes", FIELD_COUNT, get_argument_bytes, 0, "Their length.") \
    SEEN(TYPED_CONSTRAINT, "constraint_as_typed", FIELD_TEXT, get_text, AT(constraint), "--constraint, with its operators.") \
    SEEN(CHANGED, "changed", FIELD_NAMES, get_changed, 0, "The fields that an update changes.") \
    SET(REQUEUE, "requeue", FIELD_FLAG, get_requeue, 0, "Whether Slurm may requeue it.", set_requeue) \
    SET(NODELIST, "nodelist", FIELD_TEXT, get_text, AT(nodelist), "--nodelist, as typed.", set_text) \
    ADD(EXCLUDE, "exclude", FIELD_TEXT, get_text, AT(exclude), "--exclude, as typed.", set_text, add_hosts) \
    ADD(CONSTRAINT, "constraint", FIELD_PARTS, get_features, AT(constraint), "The features in --constraint.", set_features, add_features) \
    ADD(LICENSES, "licenses", FIELD_PARTS, get_licenses, AT(licenses), "The names in --licenses.", set_text, add_licenses) \
    SEEN(LICENSE, "licenses/", FIELD_COUNT, get_license, 0, "How many of one licence.") \
    SET(TIME, "time", FIELD_MINUTES, get_number, AT(minutes), "--time.", set_time) \
    SET(EXCLUSIVE, "exclusive", FIELD_FLAG, get_exclusive, 0, "--exclusive.", set_exclusive) \
    SET(NODES, "nodes", FIELD_COUNT, get_nodes, 0, "Nodes; the most of a range.", set_nodes) \
    SET(TASKS, "tasks", FIELD_COUNT, get_tasks, AT(tasks), "Tasks in all.", set_cpu_count) \
    SET(TASKS_PER_NODE, "tasks_per_node", FIELD_COUNT, get_tasks_per_node, AT(tasks_per_node), "Tasks on each node.", set_layout) \
    SET(THREADS_PER_CORE, "threads_per_core", FIELD_COUNT, get_number, AT(threads_per_core), "--threads-per-core.", set_layout) \
    SET(GPUS, "gpus", FIELD_COUNT, get_gpus, 0, "GPUs in all.", set_gpus) \
    SET(GPUS_PER_NODE, "gpus_per_node", FIELD_COUNT, get_gpus_per_node, 0, "GPUs on each node.", set_gpus) \
    SET(GPU_TYPE, "gpu_type", FIELD_PARTS, get_gpu_types, 0, "The types of its GPUs.", set_gpu_type) \
    SEEN(TYPED_GPUS, "gpus:", FIELD_COUNT, get_typed_gpus, 0, "GPUs of one type, in all.") \
    SEEN(GRES, "gres/", FIELD_COUNT, get_gres, 0, "Another generic resource, in all.") \
    SET(CPUS, "cpus", FIELD_COUNT, get_cpus, 0, "CPUs in all.", set_cpus) \
    SEEN(CPUS_PER_NODE, "cpus_per_node", FIELD_COUNT, get_cpus_per_node, 0, "CPUs on each node.") \
    SET(CPUS_PER_TASK, "cpus_per_task", FIELD_COUNT, get_cpus_per_task, AT(cpus_per_task), "CPUs for each task.", set_cpu_count) \
    SET(CPUS_PER_GPU, "cpus_per_gpu", FIELD_COUNT, get_cpus_per_gpu, AT(cpus_per_gpu), "CPUs for each GPU.", set_cpu_count) \
    SEEN(MEMORY_OPTION, "memory_option", FIELD_NAME, get_memory_option, 0, "mem, mem-per-cpu or mem-per-gpu.") \
    SET(MEMORY, "memory", FIELD_MIB, get_memory, AT(mib_per_node), "Memory on each node, or all.", set_memory) \
    SET(MEMORY_PER_CPU, "memory_per_cpu", FIELD_MIB, get_memory_per_cpu, AT(mib_per_cpu), "Memory for each CPU.", set_memory) \
    SET(MEMORY_PER_GPU, "memory_per_gpu", FIELD_MIB, get_memory_per_gpu, AT(mib_per_gpu), "Memory for each GPU.", set_memory) \
    ADD(PARTITION, "partition", FIELD_NAMES, get_partitions, AT(partition), "The partitions that it could run in.", set_text, add_partitions)
/* clang-format on */

#define FIELD_ID(id, ...) JOB_##id,
enum field_id {
    JOB_FIELDS(FIELD_ID, FIELD_ID, FIELD_ID) JOB_FIELD_COUNT
};
_Static_assert(JOB_FIELD_COUNT < 64, "a set of fields is a uint64_t");
#define FIELD_BIT(id) (UINT64_C(1) << (id))

enum field_kind {
    FIELD_TEXT,
    FIELD_PARTS, /* text that holds several names */
    FIELD_NAME,
    FIELD_NAMES,    /* with commas between */
    FIELD_ACCOUNT,  /* a name, in any case */
    FIELD_ACCOUNTS, /* names, in any case */
    FIELD_COUNT,
    FIELD_MINUTES,
    FIELD_MIB,
    FIELD_FLAG,
};

struct field {
    const char *name;
    enum field_kind kind;
    size_t offset;
};

extern const struct field all_fields[JOB_FIELD_COUNT];

static inline bool field_is_numeric(const struct field *field)
{
    return field->kind >= FIELD_COUNT;
}

static inline bool field_takes_argument(const struct field *field)
{
    return strpbrk(field->name, ":/") != NULL;
}

static inline uint64_t halves_of(uint64_t number)
{
    return number >= TENANCY_UNSET ? number : amount_times(number, 2);
}

/* JOB_FIELD_COUNT if it names none. */
enum field_id field_of_key(const char *key);

/* A value of a numeric field; returns NULL or a complaint, like tenancy_parse_count(). */
const char *field_parse(const struct field *field, const char *text, uint64_t *number);
/* Likewise, for a value that a rule writes. */
const char *field_parse_setting(const struct field *field, const char *text, uint64_t *number);

/* The fields whose values may change when this one is written. */
uint64_t field_reach(enum field_id id);

#endif
