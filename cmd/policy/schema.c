#include "policy/lookup.h"

#include "load/keys/reader.h"

static json_t *describe(const struct tenancy_type *type, json_t *definitions);

/* The loader takes a number in quotes, and a word that YAML 1.1 calls a boolean, as it is. */
static json_t *describe_scalar(const struct tenancy_type *type)
{
    size_t count = 0;

    while (type->choices && type->choices[count])
        count++;
    if (count)
        return pack("{so}", "enum", texts_of(type->choices, count));
    if (type->most)
        return pack("{s[ss] sI sI}", "type", "integer", "string", "minimum",
                    (json_int_t)type->least, "maximum", (json_int_t)type->most);
    return pack("{s[sss]}", "type", "string", "number", "boolean");
}

static json_t *describe_record(const struct tenancy_type *type, json_t *definitions)
{
    json_t *schema = pack("{s[ss] s{} s{} sb}", "type", "object", "null", "properties",
                          "patternProperties", "additionalProperties", false);

    for (const struct tenancy_key *key = type->keys; key->name; key++) {
        json_t *property = pack("{ss*}", "description", key->description);
        json_object_update_new(property, describe(key->type, definitions));
        if (key->is_prefix)
            put(object_in(schema, "patternProperties"), textf("^%s", key->name), property);
        else
            put(object_in(schema, "properties"), key->name, property);
        if (key->required)
            append(array_in(schema, "required"), json_string(key->name));
    }
    /* Some editors check a file before they resolve its merge keys. */
    put(object_in(schema, "patternProperties"), "^<<$", json_true());
    if (json_object_get(schema, "required"))
        put(schema, "type", json_string("object"));
    return schema;
}

static json_t *describe_form(const struct tenancy_type *type, json_t *definitions)
{
    json_auto_t *item = type->item ? describe(type->item, definitions) : json_object();

    switch (type->form) {
    case TENANCY_SCALAR:
        return describe_scalar(type);
    case TENANCY_FLAG:
        return pack("{s[bbssssss]}", "enum", true, false, "true", "false", "yes", "no", "on",
                    "off");
    case TENANCY_LIST:
        return pack("{s[{ss sO}O]}", "anyOf", "type", "array", "items", item, item);
    case TENANCY_RECORD:
        return describe_record(type, definitions);
    case TENANCY_TABLE:
        return pack("{s[ss] sO}", "type", "object", "null", "additionalProperties", item);
    case TENANCY_ENTRIES:
        return pack("{s[ssssss] sO s{sO}}", "type", "object", "array", "string", "number",
                    "boolean", "null", "additionalProperties", item, "items",
                    "additionalProperties", item);
    case TENANCY_EITHER:
        return type->other ? pack("{s[Oo]}", "anyOf", item, describe(type->other, definitions))
                           : json_incref(item);
    case TENANCY_ANYTHING:
        break;
    }
    return json_object();
}

static json_t *describe(const struct tenancy_type *type, json_t *definitions)
{
    if (!type->name)
        return describe_form(type, definitions);
    if (!json_object_get(definitions, type->name))
        put(definitions, type->name, describe_form(type, definitions));
    return pack("{so}", "$ref", say("#/definitions/%s", type->name));
}

json_t *policy_schema(void)
{
    json_t *schema = pack("{ss ss}", "$schema", "http://json-schema.org/draft-07/schema#", "title",
                          "slurm-tenancy policy");
    json_t *definitions = json_object();

    json_object_update_new(schema, describe(&tenancy_policy_type, definitions));
    put(schema, "definitions", definitions);
    return schema;
}
