/* The overlay's changes, spelt as the written policy would have them. */
#include "overlay/change.h"

#include "model/overlay.h"
#include "util/yaml_text.h"

static const char heading[] = "# Merge this into the written policy, and then take the changes "
                              "back with 'stenant overlay drop'.\n";

enum {
    LEVELS = 4, /* down to a tenant's members and projects */
};

/* Why no line of a policy can stand for it; NULL if one can. */
static const char *why_left_out(const json_t *row, const char *last_key)
{
    if (text_at(row, "until"))
        return textf("it holds only until %s", text_at(row, "until"));
    if (flag_at(row, "remove"))
        return "delete what is written there";
    if (text_at(row, "not_in_force") && !starts_with(text_at(row, "not_in_force"), "an exception"))
        return text_at(row, "not_in_force");
    return same_text(last_key, "recycle") && same_text(text_at(row, "level"), "tenant")
               ? "add its entries to those that hold for the tenant"
               : NULL;
}

static void enter(json_t *tree, const json_t *row, const char *const *path, size_t length)
{
    json_t *value = must(json_deep_copy(json_object_get(row, "value")));
    const struct tenancy_change_rule *rule = tenancy_change_rule_find(path, length);

    for (size_t i = 0; i + 1 < length; i++)
        tree = json_is_object(json_object_get(tree, path[i])) ? json_object_get(tree, path[i])
                                                              : put(tree, path[i], json_object());
    if (rule && (rule->kind == TENANCY_CHANGE_MEMBER || rule->kind == TENANCY_CHANGE_ACCOUNT)) {
        json_t *entry = object_in(tree, path[length - 1]);
        json_object_update_new(entry, value);
        if (json_is_null(json_object_get(entry, "email")))
            json_object_del(entry, "email");
    } else {
        put(tree, path[length - 1], value);
    }
}

const char *overlay_as_policy(const json_t *rows)
{
    /* As they are laid: first the new tenants and projects, whoever made them. */
    static const char *const levels[] = {NULL, "platform", "department", "tenant"};
    json_t *tree = NEW_OBJECT;
    struct writing comments;

    fputs(heading, writing_begin(&comments));
    EACH_OF (level, levels, COUNT_OF(levels))
        EACH_ITEM (row, rows) {
            const char *path[TENANCY_MAX_PATH] = {0}, *words = NULL;
            size_t length = 0;
            EACH_ITEM (key, json_object_get(row, "path"))
                if (length < TENANCY_MAX_PATH && json_is_string(key))
                    words = joined(words, " ",
                                   tenancy_say_text(path[length++] = json_string_value(key)).text);
            const struct tenancy_change_rule *rule = tenancy_change_rule_find(path, length);
            bool is_new = rule && rule->kind == TENANCY_CHANGE_ACCOUNT;
            if (!length || (*level ? is_new || !same_text(text_at(row, "level"), *level) : !is_new))
                continue;
            const char *why = why_left_out(row, path[length - 1]);
            if (why)
                fprintf(comments.out, "# Not here: %s: %s.\n", words, tenancy_say_whole(why).text);
            else
                enter(tree, row, path, length);
        }
    const char *text = writing_end(&comments);
    return json_object_size(tree) ? yaml_text(tree, text, LEVELS) : text;
}
