/* The stored description of a cluster. It is refused with a reason, or is whole enough to lint a
 * policy and to judge jobs by. */
#include "../fuzz.h"

#include "load/lint/lint.h"
#include "slurm/cluster.h"

void fuzz_one(char *text, size_t size, struct tenancy_arena *arena)
{
    json_auto_t *description = json_loadb(text, size, 0, NULL);
    struct tenancy_cause why = {""};
    struct tenancy_facts *facts = tenancy_facts_from(description, &why);
    struct tenancy_notes notes = {0};

    (void)arena;
    MUST(facts || is_one_line(why.text));
    if (!facts)
        return;
    for (size_t i = 0; i < facts->node_count; i++)
        MUST(facts->nodes[i].shape &&
             tenancy_map_find(&facts->nodes_by_name, facts->nodes[i].name));
    tenancy_policy_lint(site()->policy, facts, &notes);
    tenancy_notes_clear(&notes);
    facts->balances = site()->facts->balances;
    /* Slurm's own names hold no control character, and go into messages as they are. */
    if (!strchr(text, '\\') && !strchr(text, '\x7f'))
        judge_some(site()->policy, facts, size, NULL);
    tenancy_facts_free(facts);
}
