#include "util/yaml_text.h"

#include <yaml.h>

json_t *yaml_tree_as_json(const struct tenancy_yaml *node)
{
    if (node->kind == TENANCY_YAML_NOTHING)
        return json_null();
    if (node->kind == TENANCY_YAML_TEXT)
        return render_text(node->text);
    json_t *value = must(node->kind == TENANCY_YAML_LIST ? json_array() : json_object());
    for (size_t i = 0; i < node->count; i++)
        if (node->kind == TENANCY_YAML_LIST)
            append(value, yaml_tree_as_json(&node->items[i]));
        else
            put(value, node->pairs[i].key.text, yaml_tree_as_json(&node->pairs[i].value));
    return value;
}

json_t *yaml_text_read(const struct tenancy_source *source)
{
    struct tenancy_arena arena = {0};
    struct tenancy_notes notes = {0};
    struct tenancy_yaml root;
    size_t budget = TENANCY_MAX_POLICY_BYTES;
    json_t *value = NULL;

    if (tenancy_yaml_parse(source, &arena, &budget, &notes, &root) && !notes.faults &&
        !arena.failed)
        value = yaml_tree_as_json(&root);
    else
        fail("%s", notes.count ? notes.items[0].line : "out of memory");
    tenancy_notes_clear(&notes);
    tenancy_arena_free(&arena);
    return value;
}

/* libyaml quotes only what its syntax needs, and not what a reader would take for no value. */
static bool needs_quotes(const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if (*at < ' ' || *at == '\'' || *at > '~')
            return true;
    return !*text || strchr("~<@", *text) || strcasecmp(text, "null") == 0;
}

static bool emit_scalar(yaml_emitter_t *emitter, const char *text, bool quoted)
{
    yaml_event_t event;

    return yaml_scalar_event_initialize(&event, NULL, NULL, (yaml_char_t *)text, -1, true, true,
                                        quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE
                                               : YAML_ANY_SCALAR_STYLE) &&
           yaml_emitter_emit(emitter, &event);
}

static bool emit(yaml_emitter_t *emitter, json_t *value, int levels)
{
    const char *text = json_string_value(value);
    bool is_map = json_is_object(value);
    yaml_event_t event;

    if (!is_map && !json_is_array(value))
        return emit_scalar(emitter, text ? text : json_text(value, JSON_REAL_PRECISION(15)),
                           text && needs_quotes(text));
    bool good = (is_map ? yaml_mapping_start_event_initialize(&event, NULL, NULL, true,
                                                              levels > 0 ? YAML_BLOCK_MAPPING_STYLE
                                                                         : YAML_FLOW_MAPPING_STYLE)
                        : yaml_sequence_start_event_initialize(
                              &event, NULL, NULL, true,
                              levels > 0 ? YAML_BLOCK_SEQUENCE_STYLE : YAML_FLOW_SEQUENCE_STYLE)) &&
                yaml_emitter_emit(emitter, &event);
    EACH_PAIR (key, item, value) {
        good =
            good && emit_scalar(emitter, key, needs_quotes(key)) && emit(emitter, item, levels - 1);
    }
    EACH_ITEM (item, value) {
        good = good && emit(emitter, item, levels - 1);
    }
    return good &&
           (is_map ? yaml_mapping_end_event_initialize
                   : yaml_sequence_end_event_initialize)(&event) &&
           yaml_emitter_emit(emitter, &event);
}

static bool write_yaml(FILE *out, const json_t *value, int levels)
{
    yaml_emitter_t emitter;
    yaml_event_t event;

    if (!yaml_emitter_initialize(&emitter))
        return fail("out of memory");
    yaml_emitter_set_output_file(&emitter, out);
    yaml_emitter_set_unicode(&emitter, true);
    yaml_emitter_set_width(&emitter, -1);
    bool good = yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING) &&
                yaml_emitter_emit(&emitter, &event) &&
                yaml_document_start_event_initialize(&event, NULL, NULL, NULL, true) &&
                yaml_emitter_emit(&emitter, &event) && emit(&emitter, (json_t *)value, levels) &&
                yaml_document_end_event_initialize(&event, true) &&
                yaml_emitter_emit(&emitter, &event) && yaml_emitter_flush(&emitter);
    if (!good)
        fail("cannot write YAML: %s", emitter.problem ? emitter.problem : "out of memory");
    yaml_emitter_delete(&emitter);
    return good;
}

const char *yaml_text(const json_t *value, const char *heading, int levels)
{
    struct writing writing;

    fputs(heading, writing_begin(&writing));
    bool good = write_yaml(writing.out, value, levels);
    const char *text = writing_end(&writing);
    return good ? text : NULL;
}
