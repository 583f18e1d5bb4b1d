/* What a batch would leave that cannot work, by the checks of `stenant check --live`. */
#include "overlay/edit.h"

#include "base/quantity.h"
#include "load/lint/lint.h"
#include "policy/lookup.h"

enum {
    MOST_NAMED = 5,
};

/* What only Slurm can tell. Where it cannot, nothing is refused for that. */
struct cluster {
    const struct tenancy_facts *facts;
    bool shows_all; /* there is no other cluster, and no node that Slurm hides */
    live_qos_list qos;
};

static bool any_sets(const struct batch *batch, const char *word)
{
    EACH_EDIT (edit, batch)
        if (edit->value &&
            (strstr(edit_say_path(edit), word) || strstr(json_text(edit->value, 0), word)))
            return true;
    return false;
}

static struct cluster ask_cluster(const struct batch *batch)
{
    struct cluster cluster = {.shows_all = batch->after->cluster_count < 2};

    if ((any_sets(batch, "gpus") || any_sets(batch, "gres/")) &&
        !(cluster.facts = facts_read(FACTS_SECONDS)))
        add_note("whether the cluster has those GPUs is not known, as slurmctld does not answer");
    EACH_OF (partition, cluster.facts ? cluster.facts->partitions : NULL,
             cluster.facts->partition_count)
        cluster.shows_all &= !partition->hidden_nodes;
    if (any_sets(batch, "qos") && site_conf.has_slurmdbd &&
        !live_qos_read((struct asking){.seconds = FACTS_SECONDS}, &cluster.qos))
        add_note("whether the cluster has that QOS is not known, as slurmctld does not answer");
    return cluster;
}

static const struct tenancy_notes *find_broken(const struct tenancy_policy *policy,
                                               const struct cluster *cluster)
{
    struct tenancy_notes *notes = NEW_NOTES;

    tenancy_policy_lint_broken(policy, cluster->shows_all ? cluster->facts : NULL, notes);
    warn_of_owners(policy, notes);
    if (cluster->qos.count)
        warn_of_qos(policy, &cluster->qos, notes);
    return notes;
}

/* The batch's entries are the file's last. */
static bool is_own(const struct batch *batch, const struct tenancy_place *place)
{
    const struct tenancy_overlay *overlay = batch->after->overlay;
    size_t own = 0;

    EACH_EDIT (edit, batch)
        EACH_ITEM (entry, edit->entry ? batch->file.changes : NULL)
            own += entry == edit->entry;
    return own && tenancy_overlay_wrote(place) &&
           place->line >= overlay->changes[overlay->count - own].place.line;
}

static bool check_broken(const struct batch *batch, const struct cluster *cluster)
{
    const struct tenancy_notes *after = find_broken(batch->after, cluster);
    const struct tenancy_notes *before = after->count ? find_broken(batch->before, cluster) : after;
    json_t *old = NEW_OBJECT;

    EACH (note, before)
        put(old, note->text, json_true());
    EACH (note, after)
        if (!json_object_get(old, note->text) || is_own(batch, &note->place))
            return fail_as(API_REFUSED, "that cannot work: %s", note->text);
    return true;
}

static bool check_roster(const struct edit *edit)
{
    const struct tenancy_policy *policy = edit->batch->after;
    const struct tenancy_account *project = account_named(policy, edit_account_name(edit));

    EACH (name, &project->members) {
        struct tenancy_user user = {.name = *name};
        if (**name != '@' && user_look_up(policy, *name, 0, &user) != TENANCY_LOOKUP_FAILED &&
            !tenancy_member_find(policy, project->tenant, &user))
            return fail_as(API_REFUSED, "that cannot work: '%s' is not a member of tenant %s",
                           tenancy_say_text(*name).text, project->tenant->account.name);
    }
    return true;
}

/* The policy takes a bare number as Slurm does, which is seldom what was meant. */
static void note_units(const char *key, const json_t *value)
{
    const char *text = json_is_integer(value) ? json_text(value, 0) : json_string_value(value);
    uint64_t number = 0;

    EACH_PAIR (inner, item, (json_t *)value)
        note_units(inner, item);
    if (!text || tenancy_parse_count(text, &number) || !number)
        return;
    if (same_text(key, "memory"))
        add_note("memory %s has no unit, and so is %s MiB", text, text);
    if (list_has("max_time,default_time", span_of(key)))
        add_note("%s %s has no unit, and so is %s minutes", key, text, text);
}

bool workable_check(struct batch *batch)
{
    bool sets = false;

    EACH_EDIT (edit, batch) {
        sets |= edit->value && !(edit_member_name(edit) && !json_object_get(edit->value, "limits"));
        if (edit->value && !edit_has(edit, 0, "prices") && !edit_has(edit, 2, "prices"))
            note_units(edit->path[edit->length - 1], edit->value);
        if (edit->value && edit_is_kind(edit, TENANCY_CHANGE_ROSTER) && !check_roster(edit))
            return false;
    }
    if (!sets)
        return true;
    struct cluster cluster = ask_cluster(batch);
    if (!check_broken(batch, &cluster))
        return false;
    struct tenancy_notes *doubts = NEW_NOTES;
    tenancy_policy_lint(batch->after, cluster.facts, doubts);
    EACH (note, doubts)
        if (is_own(batch, &note->place))
            add_note("%s", note->text);
    return true;
}

static bool stands_at(const struct tenancy_yaml *node, const struct tenancy_place *place)
{
    return node->place.line == place->line && node->place.column == place->column &&
           same_text(node->place.file, place->file);
}

/* The keys down to the text at that place, with dots between; NULL if there is none. */
static const char *path_to(const struct tenancy_yaml *node, const struct tenancy_place *place)
{
    const char *path = node->kind == TENANCY_YAML_TEXT && stands_at(node, place) ? "" : NULL;

    for (size_t i = 0; !path && node->kind == TENANCY_YAML_LIST && i < node->count; i++)
        path = path_to(&node->items[i], place);
    for (size_t i = 0; !path && node->kind == TENANCY_YAML_MAP && i < node->count; i++) {
        const struct tenancy_yaml_pair *pair = &node->pairs[i];
        const char *rest = stands_at(&pair->key, place) ? "" : path_to(&pair->value, place);
        path = rest ? textf("%s%s%s", tenancy_say_text(pair->key.text).text, *rest ? "." : "", rest)
                    : NULL;
    }
    return path;
}

bool refuse_faulty(struct batch *batch)
{
    const struct edit *edit = batch->edits;
    const char *fault = textf("%s", failure()), *users = NULL;
    struct tenancy_notes *notes = NEW_NOTES;
    size_t count = 0;

    policy_parse(&batch->file.sources, notes);
    /* An edit that the loader set aside may be why the rest does not fit together. */
    EACH_OF (each, batch->edits, batch->count) {
        const char *start = textf("the change of %s is not in force: ", edit_say_path(each));
        EACH (note, notes)
            if (batch->count > 1 && starts_with(note->text, start))
                return fail_as(API_REFUSED, "cannot change %s: %s", edit_say_path(each),
                               note->text + strlen(start));
    }
    if (batch->count > 1 || edit->value || !edit->rule || !edit->rule->is_part ||
        edit_is_kind(edit, TENANCY_CHANGE_BUDGET) || edit_has(edit, 2, "guarantee") ||
        edit_has(edit, 0, "prices"))
        return fail_as(API_REFUSED, "%s", fault);
    const struct tenancy_yaml *tree = tree_in_force(&batch->file.sources);
    EACH_OF (note, notes->items, notes->faults) {
        const char *path = count < MOST_NAMED ? path_to(tree, &note->place) : "";
        if (path && count++ < MOST_NAMED)
            users = joined(users, ", ", path);
    }
    if (!users)
        return fail_as(API_REFUSED, "%s", fault);
    return fail_as(API_REFUSED, "%s is in use, by %s%s; change that first", edit_say_path(edit),
                   users, count > MOST_NAMED ? textf(" and %zu more", count - MOST_NAMED) : "");
}
