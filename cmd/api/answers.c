/* What the routes answer, as JSON Schemas. */
#include "api/routes.h"

#include <ctype.h>

/* The linker gathers every SHAPE() between these two. */
extern const struct shape *const shapes_begin[] __asm__("__start_shapes");
extern const struct shape *const shapes_end[] __asm__("__stop_shapes");

SHAPE(Error, "error:string");
SHAPE(Resources, "integer{}");
SHAPE(Ceilings, "Amount{}");
SHAPE(Amount, "integer|string");         /* the string is "unlimited" */
SHAPE(Value, "string|Value[]|Entries?"); /* a part of the policy: every scalar is text */
SHAPE(Entries, "Value{}");

static bool cut_ending(struct span *text, const char *ending)
{
    size_t length = strlen(ending);
    bool has =
        text->length >= length && memcmp(text->text + text->length - length, ending, length) == 0;

    text->length -= has ? length : 0;
    return has;
}

static json_t *schema_of(struct span type)
{
    const char *bar = memchr(type.text, '|', type.length);

    if (cut_ending(&type, "?"))
        return pack("{s[o {ss}]}", "anyOf", schema_of(type), "type", "null");
    if (bar) {
        size_t first = (size_t)(bar - type.text);
        return pack("{s[oo]}", "anyOf", schema_of((struct span){type.text, first}),
                    schema_of((struct span){bar + 1, type.length - first - 1}));
    }
    if (cut_ending(&type, "{}"))
        return pack("{ss so}", "type", "object", "additionalProperties", schema_of(type));
    if (cut_ending(&type, "[]"))
        return pack("{ss so}", "type", "array", "items", schema_of(type));
    if (isupper((unsigned char)*type.text))
        return pack("{so}", "$ref", say("#/components/schemas/%.*s", (int)type.length, type.text));
    return pack("{ss%}", "type", type.text, type.length);
}

static void add_field(json_t *schema, struct span field)
{
    size_t colon = strcspn(field.text, ":");
    struct span name = {field.text, colon};
    bool optional = cut_ending(&name, "?");
    json_auto_t *key = pack("s%", name.text, name.length);

    put(object_in(schema, "properties"), json_string_value(key),
        schema_of((struct span){field.text + colon + 1, field.length - colon - 1}));
    if (!optional)
        append(array_in(schema, "required"), json_incref(key));
}

static void add_shape(json_t *schemas, const struct shape *shape)
{
    const char *fields = shape->fields;
    bool has_fields = strchr(fields, ':');
    json_t *schema = put(schemas, shape->name, schema_of(span_of(has_fields ? "object" : fields)));

    for (struct span field; has_fields && list_take(&fields, &field);)
        add_field(schema, field);
}

json_t *answer_schemas(void)
{
    json_t *schemas = json_object();

    for (const struct shape *const *shape = shapes_begin; shape != shapes_end; shape++)
        add_shape(schemas, *shape);
    for (const struct route *const *route = routes_begin; route != routes_end; route++) {
        const struct shape *answer = &(*route)->answer;
        if (answer->fields)
            add_shape(schemas, answer);
        /* Any answer has it while the policy's files have a fault. */
        if (answer->name)
            add_field(json_object_get(schemas, answer->name), span_of("policy_fault?:string"));
    }
    return schemas;
}
