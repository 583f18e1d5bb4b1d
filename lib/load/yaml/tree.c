/* libyaml's events to a tree. An alias shares its anchor's children, and is charged to the budget
 * as if it were written out, so whoever walks the tree does bounded work. */
#include "load/yaml/tree.h"

#include "base/amount.h"
#include "base/list.h"
#include "base/text.h"
#include "base/words.h"

#include <stdlib.h>
#include <string.h>

struct anchor {
    struct tenancy_yaml node;
    size_t size; /* if it were written out */
    size_t depth;
    bool complete;
};

/* A list or map that has not ended yet. */
struct frame {
    struct tenancy_yaml node;
    struct anchor *anchor;
    size_t first;   /* its first child in `pending` */
    size_t start;   /* where it would begin with all aliases written out */
    size_t deepest; /* the greatest depth within it */
};

struct builder {
    const struct tenancy_source *source;
    struct tenancy_arena *arena;
    struct tenancy_notes *notes;
    size_t budget;
    size_t expansion;
    struct tenancy_map anchors;
    struct frame frames[TENANCY_MAX_DEPTH + 1]; /* the first stands for the file */
    size_t depth;
    struct tenancy_yaml *pending;
    size_t pending_count;
    size_t pending_capacity;
    bool has_merge_keys;
};

/* Each of the functions below returns false when parsing cannot go on. The arena tells whether
 * that was for lack of memory. */

static bool push(struct builder *builder, const struct tenancy_yaml *node)
{
    if (builder->depth == 0 && builder->pending_count) {
        /* A stray --- at the end starts an empty document, which hides nothing. */
        if (node->kind == TENANCY_YAML_NOTHING)
            return true;
        if (builder->pending[0].kind != TENANCY_YAML_NOTHING) {
            tenancy_notes_fault(builder->notes, &node->place,
                                "a second YAML document; remove the --- above it");
            return true;
        }
        builder->pending_count = 0;
    }
    if (builder->pending_count == builder->pending_capacity) {
        size_t capacity = builder->pending_capacity ? builder->pending_capacity * 2 : 256;
        size_t more = (capacity - builder->pending_capacity) * sizeof(*node);
        struct tenancy_yaml *grown = tenancy_arena_charge(builder->arena, more)
                                         ? realloc(builder->pending, capacity * sizeof(*grown))
                                         : NULL;
        builder->arena->failed |= !grown;
        if (!grown)
            return false;
        builder->pending = grown;
        builder->pending_capacity = capacity;
    }
    builder->pending[builder->pending_count++] = *node;
    return true;
}

static bool reach_depth(struct builder *builder, size_t depth, const struct tenancy_place *place)
{
    struct frame *frame = &builder->frames[builder->depth];

    if (depth > TENANCY_MAX_DEPTH) {
        tenancy_notes_fault(builder->notes, place, "nested too deeply: the limit is a depth of %d",
                            TENANCY_MAX_DEPTH);
        return false;
    }
    frame->deepest = amount_max(frame->deepest, depth);
    return true;
}

static struct anchor *add_anchor(struct builder *builder, const yaml_char_t *name)
{
    return tenancy_map_put(&builder->anchors, builder->arena,
                           tenancy_arena_strdup(builder->arena, (const char *)name),
                           tenancy_arena_alloc(builder->arena, 1, sizeof(struct anchor)));
}

static void check_tag(struct builder *builder, const yaml_char_t *tag,
                      const struct tenancy_place *place)
{
    static const char standard[] = "tag:yaml.org,2002:";
    static const char harmless[] = "str,int,float,bool,map,seq,merge";
    const char *name = (const char *)tag;

    if (!name ||
        (starts_with(name, standard) && list_has(harmless, span_of(name + strlen(standard)))))
        return;
    tenancy_notes_fault(builder->notes, place,
                        "unknown YAML tag '%s'; if it is text, put it in quotes",
                        tenancy_say_text(name).text);
}

static bool means_nothing(const char *text, size_t length)
{
    if (length == 4)
        return !strcmp(text, "null") || !strcmp(text, "Null") || !strcmp(text, "NULL");
    return length == 0 || (length == 1 && *text == '~');
}

/* In a long map, such as `members`, most values are that of the pair before. */
static const char *keep_text(struct builder *builder, const char *text, size_t length)
{
    const struct tenancy_yaml *before =
        builder->pending_count >= 2 ? &builder->pending[builder->pending_count - 2] : NULL;

    if (before && before->kind == TENANCY_YAML_TEXT && before->count == length &&
        before->text != merge_key && memcmp(before->text, text, length) == 0)
        return before->text;
    return tenancy_arena_copy(builder->arena, text, length);
}

static bool take_scalar(struct builder *builder, const yaml_event_t *event)
{
    const char *text = (const char *)event->data.scalar.value;
    size_t length = event->data.scalar.length;
    bool plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    struct tenancy_yaml node = {.place = syntax_place(builder->source, &event->start_mark),
                                .kind = TENANCY_YAML_TEXT,
                                .count = (uint32_t)length};

    check_tag(builder, event->data.scalar.tag, &node.place);
    if (!plain && strlen(text) != length) {
        tenancy_notes_fault(builder->notes, &node.place, "text may not hold a NUL character");
        node.count = (uint32_t)strlen(text);
    }
    if (plain && !event->data.scalar.tag && means_nothing(text, length))
        node.kind = TENANCY_YAML_NOTHING;
    if (plain && length == 2 && strcmp(text, merge_key) == 0) {
        node.text = merge_key;
        builder->has_merge_keys = true;
    } else if (!(node.text = keep_text(builder, text, node.count))) {
        return false;
    }
    if (event->data.scalar.anchor) {
        struct anchor *anchor = add_anchor(builder, event->data.scalar.anchor);
        if (!anchor)
            return false;
        *anchor = (struct anchor){.node = node, .size = length, .complete = true};
    }
    return push(builder, &node);
}

static bool take_alias(struct builder *builder, const yaml_event_t *event)
{
    const char *name = (const char *)event->data.alias.anchor;
    const struct anchor *anchor = tenancy_map_find(&builder->anchors, name);
    struct tenancy_place place = syntax_place(builder->source, &event->start_mark);

    if (!anchor || !anchor->complete) {
        tenancy_notes_fault(builder->notes, &place, "the alias *%s %s", tenancy_say_text(name).text,
                            anchor ? "stands inside its own anchor"
                                   : "has no anchor above it in this file; if it is text, put it "
                                     "in quotes");
        return false;
    }
    builder->expansion += anchor->size;
    if (builder->expansion > builder->budget) {
        tenancy_notes_fault(builder->notes, &place,
                            "aliases expand the policy beyond the limit of %d MiB",
                            TENANCY_MAX_POLICY_BYTES >> 20);
        return false;
    }
    return reach_depth(builder, builder->depth + anchor->depth, &place) &&
           push(builder, &anchor->node);
}

static bool open_frame(struct builder *builder, const yaml_event_t *event,
                       enum tenancy_yaml_kind kind, const yaml_char_t *anchor,
                       const yaml_char_t *tag)
{
    struct frame frame = {
        .node = {.place = syntax_place(builder->source, &event->start_mark), .kind = kind},
        .first = builder->pending_count,
        .start = event->start_mark.index + builder->expansion,
        .deepest = builder->depth + 1,
    };

    check_tag(builder, tag, &frame.node.place);
    if (!reach_depth(builder, frame.deepest, &frame.node.place))
        return false;
    if (anchor && !(frame.anchor = add_anchor(builder, anchor)))
        return false;
    builder->frames[++builder->depth] = frame;
    return true;
}

static bool close_frame(struct builder *builder, const yaml_event_t *event)
{
    struct frame *frame = &builder->frames[builder->depth--];
    struct tenancy_yaml *node = &frame->node;
    size_t count = builder->pending_count - frame->first;
    void *children = tenancy_arena_alloc(builder->arena, count, sizeof(*node));

    if (!children)
        return false;
    if (count)
        memcpy(children, builder->pending + frame->first, count * sizeof(*node));
    builder->pending_count = frame->first;
    if (node->kind == TENANCY_YAML_MAP) {
        node->pairs = children;
        node->count = (uint32_t)keys_drop_faulty(children, count / 2, builder->notes);
    } else {
        node->items = children;
        node->count = (uint32_t)count;
    }
    if (frame->anchor)
        *frame->anchor = (struct anchor){
            .node = *node,
            .size = event->end_mark.index + builder->expansion - frame->start,
            .depth = frame->deepest - builder->depth,
            .complete = true,
        };
    return reach_depth(builder, frame->deepest, &node->place) && push(builder, node);
}

static bool take_event(struct builder *builder, const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return take_scalar(builder, event);
    case YAML_ALIAS_EVENT:
        return take_alias(builder, event);
    case YAML_SEQUENCE_START_EVENT:
        return open_frame(builder, event, TENANCY_YAML_LIST, event->data.sequence_start.anchor,
                          event->data.sequence_start.tag);
    case YAML_MAPPING_START_EVENT:
        return open_frame(builder, event, TENANCY_YAML_MAP, event->data.mapping_start.anchor,
                          event->data.mapping_start.tag);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        return close_frame(builder, event);
    default:
        return true;
    }
}

static bool take_events(struct builder *builder, yaml_parser_t *parser)
{
    for (;;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event)) {
            syntax_report(parser, builder->source, builder->notes);
            return false;
        }
        bool ended = event.type == YAML_STREAM_END_EVENT;
        bool taken = take_event(builder, &event);
        yaml_event_delete(&event);
        if (ended || !taken)
            return taken;
    }
}

bool tenancy_yaml_parse(const struct tenancy_source *source, struct tenancy_arena *arena,
                        size_t *budget, struct tenancy_notes *notes, struct tenancy_yaml *root)
{
    struct builder builder = {.source = source, .arena = arena, .notes = notes};
    yaml_parser_t parser;
    bool parsed = false;

    *root = (struct tenancy_yaml){.place = {source->name, 1, 1}, .text = ""};
    if (source->size > *budget) {
        tenancy_notes_fault(notes, &root->place, "the policy is larger than the limit of %d MiB",
                            TENANCY_MAX_POLICY_BYTES >> 20);
        return false;
    }
    builder.budget = *budget - source->size;
    if (yaml_parser_initialize(&parser)) {
        yaml_parser_set_input_string(&parser, (const unsigned char *)source->text, source->size);
        parsed = take_events(&builder, &parser);
        yaml_parser_delete(&parser);
    } else {
        arena->failed = true;
    }
    if (parsed && builder.pending_count)
        *root = builder.pending[0];
    free(builder.pending);
    if (parsed) {
        *budget = builder.budget - builder.expansion;
        /* Only now, so that no time goes into a file that expands too far. */
        if (builder.has_merge_keys)
            keys_merge(root, arena, notes);
    }
    notes->out_of_memory |= arena->failed;
    if (notes->out_of_memory)
        tenancy_notes_fault(notes, &(struct tenancy_place){.file = source->name}, "out of memory");
    return parsed && !notes->out_of_memory;
}
