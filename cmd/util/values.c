#include "util/values.h"

#include "util/util.h"

#include <locale.h>
#include <wchar.h>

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
    SCRATCH_SCOPE;

    return render_text(TEXT_OF_ARGUMENTS(format));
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

json_t *keys_of(json_t *object)
{
    json_t *keys = json_array();

    EACH_PAIR (key, value, object) {
        append(keys, render_text(key));
    }
    return keys;
}

json_t *texts_of(const char *const *texts, size_t count)
{
    json_t *list = json_array();

    for (size_t i = 0; i < count; i++)
        append(list, render_text(texts[i]));
    return list;
}

size_t read_character(const char *text, wchar_t *code)
{
    static locale_t utf8;

    utf8 = utf8 ? utf8 : must(newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL));
    locale_t outer = uselocale(utf8);
    size_t length = mbrtowc(code, text, strnlen(text, 4), &(mbstate_t){0});
    uselocale(outer);
    return length <= 4 && *code <= 0x10ffff ? length : 0;
}

json_t *render_text(const char *text)
{
    json_t *string = text ? json_string(text) : json_null();
    struct writing clean;
    wchar_t code = 0;

    if (string || !text)
        return string;
    writing_begin(&clean);
    for (size_t length; *text; text += length ? length : 1) {
        length = read_character(text, &code);
        fwrite(length ? text : "\ufffd", 1, length ? length : strlen("\ufffd"), clean.out);
    }
    return must(json_string(writing_end(&clean)));
}

json_t *render_amount(uint64_t amount)
{
    if (amount == TENANCY_UNSET)
        return json_null();
    if (amount == TENANCY_UNLIMITED)
        return json_string("unlimited");
    return json_integer((json_int_t)amount_min(amount, TENANCY_HUGE));
}

const char *json_text(const json_t *value, size_t flags)
{
    struct writing text;

    must(json_dumpf(value, writing_begin(&text), flags | JSON_ENCODE_ANY) == 0 ? &text : NULL);
    return writing_end(&text);
}

const char *text_or_empty(const json_t *object, const char *key)
{
    return text_at(object, key) ? text_at(object, key) : "";
}
