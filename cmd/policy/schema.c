#include "policy/schema.h"

#include "load/keys/reader.h"

static json_t *describe(const struct tenancy_type *type, json_t *definitions);

/* The loader takes a number in quotes, and a word that YAML 1.1 calls a boolean, as it is. */
static json_t *describe_scalar(const struct tenancy_type *type)
{
    json_t *choices = json_array();

    for (size_t i = 0; type->choices && type->choices[i]; i++)
        append(choices, json_string(type->choices[i]));
    if (type->choices)
        return pack("{so}", "enum", choices);
    json_decref(choices);
    if (type->most)
        return pack("{s[ss] sI sI}", "type", "integer", "string", "minimum",
                    (json_int_t)type->least, "maximum", (json_int_t)type->most);
    return pack("{s[sss]}", "type", "string", "number", "boolean");
}

static json_t *describe_record(const struct tenancy_type *type, json_t *definitions)
{
    json_t *properties = json_object();
    json_t *patterns = json_object();
    json_t *required = json_array();

    for (const struct tenancy_key *key = type->keys; key->name; key++) {
        json_t *property = pack("{ss*}", "description", key->description);
        json_t *pattern = say("^%s", key->name);

        json_object_update_new(property, describe(key->type, definitions));
        if (key->is_prefix)
            put(patterns, json_string_value(pattern), property);
        else
            put(properties, key->name, property);
        if (key->required)
            append(required, json_string(key->name));
        json_decref(pattern);
    }
    /* Some editors check a file before they resolve its merge keys. */
    put(patterns, "^<<$", json_true());

    json_t *schema = pack("{s[ss] so so sb}", "type", "object", "null", "properties", properties,
                          "patternProperties", patterns, "additionalProperties", false);
    if (json_array_size(required)) {
        put(schema, "type", json_string("object"));
        json_object_set(schema, "required", required);
    }
    json_decref(required);
    return schema;
}

static json_t *describe_form(const struct tenancy_type *type, json_t *definitions)
{
    json_t *item = type->item ? describe(type->item, definitions) : json_object();
    json_t *table = pack("{s[ss] sO}", "type", "object", "null", "additionalProperties", item);
    json_t *schema = NULL;

    switch (type->form) {
    case TENANCY_SCALAR:
        schema = describe_scalar(type);
        break;
    case TENANCY_FLAG:
        schema =
            pack("{s[bbssssss]}", "enum", true, false, "true", "false", "yes", "no", "on", "off");
        break;
    case TENANCY_LIST:
        schema = pack("{s[{ss sO}O]}", "anyOf", "type", "array", "items", item, item);
        break;
    case TENANCY_RECORD:
        schema = describe_record(type, definitions);
        break;
    case TENANCY_TABLE:
        schema = json_incref(table);
        break;
    case TENANCY_ENTRIES:
        schema =
            pack("{s[ssssss] sO s{sO}}", "type", "object", "array", "string", "number", "boolean",
                 "null", "additionalProperties", item, "items", "additionalProperties", item);
        break;
    case TENANCY_EITHER:
        schema = type->other ? pack("{s[Oo]}", "anyOf", item, describe(type->other, definitions))
                             : json_incref(item);
        break;
    case TENANCY_ANYTHING:
        schema = json_object();
        break;
    }
    json_decref(item);
    json_decref(table);
    return schema;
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
