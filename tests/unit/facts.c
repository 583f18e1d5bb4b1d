#include "slurm/cluster.h"
#include "unit.h"

/* As release 0.1 stores it. */
static const char version_1[] =
    "{\"version\":1,\"cluster\":\"lab\",\"grain\":\"core\",\"one_task_per_core\":false,"
    "\"memory_is_consumed\":true,\"prolog_at_alloc\":true,\"shapes\":[{\"cpus\":32,\"sockets\":2,"
    "\"cpus_per_core\":2,\"memory_mib\":1000,\"gres\":[{\"name\":\"gpu\",\"type\":\"a100\","
    "\"count\":8,\"sockets\":2}]}],\"nodes\":[{\"name\":\"n1\",\"shape\":0,\"features\":null}],"
    "\"partitions\":[{\"name\":\"gpu\",\"default\":true,\"sets\":[{\"hostlist\":\"n1\","
    "\"nodes\":[0]}],\"hidden_nodes\":0,\"exclusive\":false,\"max_minutes\":null,\"min_nodes\":0,"
    "\"max_nodes\":4,\"max_cpus_per_node\":null,\"default_memory\":{\"mib\":10,\"per_cpu\":true},"
    "\"max_memory\":{\"mib\":0,\"per_cpu\":false},\"default_cpus_per_gpu\":0,"
    "\"default_mib_per_gpu\":0,\"grain\":\"socket\",\"memory_is_consumed\":true,"
    "\"billing_weights\":null}]}";

START_TEST(a_version_1_description_is_read)
{
    struct tenancy_cause why;
    json_t *description = json_loads(version_1, 0, NULL);
    struct tenancy_facts *facts = tenancy_facts_from(description, &why);

    json_decref(description);
    ck_assert_ptr_nonnull(facts);
    ck_assert_str_eq(facts->default_partition, "gpu");
    const struct tenancy_partition *gpu = &facts->partitions[0];
    ck_assert(gpu->max_minutes == TENANCY_UNLIMITED && gpu->default_minutes == TENANCY_UNSET);
    ck_assert(gpu->max_nodes == 4 && gpu->default_memory.per_cpu);
    ck_assert(gpu->grain == TENANCY_BY_SOCKET && facts->grain == TENANCY_BY_CORE);
    ck_assert_ptr_eq(gpu->sets[0].nodes[0], tenancy_map_find(&facts->nodes_by_name, "n1"));
    ck_assert_str_eq(gpu->sets[0].shape->gres[0].type, "a100");
    tenancy_facts_free(facts);
}
END_TEST

START_TEST(a_damaged_description_is_refused)
{
    struct tenancy_cause why;
    json_t *description = json_loads(version_1, 0, NULL);

    json_array_clear(json_object_get(description, "shapes"));
    ck_assert_ptr_null(tenancy_facts_from(description, &why));
    assert_has(why.text, "damaged");
    json_object_set_new(description, "version", json_integer(2));
    ck_assert_ptr_null(tenancy_facts_from(description, &why));
    assert_has(why.text, "unknown version");
    json_decref(description);
}
END_TEST

START_TEST(gres_are_read_as_slurm_shows_them)
{
    static const char *const cases[][2] = {
        {"gpu", "[[gpu 1 0]]"},
        {"gpu:a100:4(S:0-1,3),shard:16", "[[gpu:a100 4 3][shard 16 0]]"},
        {"gpu:2080ti:2,gpu:1g.5gb", "[[gpu:2080ti 2 0][gpu:1g.5gb 1 0]]"},
        {"gpu:3090:2(S:0)", "[[gpu:3090 2 1]]"},
        {"bandwidth:lustre:no_consume:4K", "[[bandwidth:lustre 4096 0]]"},
        {"(null)", "[]"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *items = tenancy_describe_gres(cases[i][0]);
        char seen[200];
        FILE *out = fmemopen(seen, sizeof(seen), "w");
        fputc('[', out);
        for (size_t j = 0; j < json_array_size(items); j++) {
            json_t *item = json_array_get(items, j);
            const char *type = json_string_value(json_object_get(item, "type"));
            fprintf(out, "[%s%s%s %lld %lld]", json_string_value(json_object_get(item, "name")),
                    type ? ":" : "", type ? type : "",
                    json_integer_value(json_object_get(item, "count")),
                    json_integer_value(json_object_get(item, "sockets")));
        }
        fputc(']', out);
        fclose(out);
        ck_assert_str_eq(seen, cases[i][1]);
        json_decref(items);
    }
}
END_TEST

UNIT_MAIN("facts", a_version_1_description_is_read, a_damaged_description_is_refused,
          gres_are_read_as_slurm_shows_them)
