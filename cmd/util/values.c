#include "util/values.h"

#include "util/failure.h"
#include "util/render.h"

#include <stdlib.h>
#include <string.h>

const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

json_int_t number_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

bool flag_at(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

json_t *pack(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    json_t *value = json_vpack_ex(NULL, 0, format, arguments);
    va_end(arguments);
    return must(value);
}

json_t *say(const char *format, ...)
{
    va_list arguments;
    char *text = NULL;

    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    json_t *value = render_text(must(length < 0 ? NULL : text));
    free(text);
    return must(value);
}

json_t *put(json_t *object, const char *key, json_t *value)
{
    return must(json_object_set_new_nocheck(object, key, value) == 0 ? value : NULL);
}

json_t *append(json_t *array, json_t *value)
{
    return must(json_array_append_new(array, value) == 0 ? value : NULL);
}

json_t *object_in(json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return value ? value : put(object, key, json_object());
}

json_t *array_in(json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return value ? value : put(object, key, json_array());
}
