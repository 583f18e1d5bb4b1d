/* Short ways to read and build JSON values. Running out of memory ends the process: see main(). */
#ifndef STENANT_UTIL_VALUES_H
#define STENANT_UTIL_VALUES_H

#include "base/text.h"
#include "util/scratch.h"

#include <jansson.h>
#include <stdint.h>

/* Loop over the values of an array, or the keys and values of an object. NULL has none. `break`
 * does not leave EACH_PAIR. */
#define EACH_ITEM(item, array)                                                                     \
    for (size_t item##_at = 0, item##_on = 1; item##_on; item##_on = 0)                            \
        for (json_t * (item); ((item) = json_array_get(array, item##_at)); item##_at++)
#define EACH_PAIR(key, value, object)                                                              \
    for (void *key##_at = json_object_iter(object); key##_at;                                      \
         key##_at = json_object_iter_next(object, key##_at))                                       \
        for (const char *(key) = json_object_iter_key(key##_at); key; (key) = NULL)                \
            for (json_t * (value) = json_object_iter_value(key##_at); value; (value) = NULL)

/* For a value that a struct points to, so that the struct needs no clearing up. */
SCRATCH_OWNS(scratch_json, json_t *, json_decref)
#define NEW_OBJECT scratch_json(json_object())
#define NEW_ARRAY scratch_json(json_array())

/* NULL, 0 or false if the object is NULL or lacks such a value. */
const char *text_at(const json_t *object, const char *key);
json_int_t number_at(const json_t *object, const char *key);
bool flag_at(const json_t *object, const char *key);

/* As json_pack(). Its "s" takes only UTF-8: see render_text(). The symbol has a longer name, as
 * other libraries have a pack(). */
json_t *pack(const char *format, ...) __asm__("stenant_pack") __attribute__((returns_nonnull));
/* A formatted string, whatever its bytes. */
json_t *say(const char *format, ...) PRINTF_LIKE(1, 2);

/* These take over the reference to `value`, and return it. */
json_t *put(json_t *object, const char *key, json_t *value);
json_t *append(json_t *array, json_t *value);

/* The value at `key`, which is made if there is none. */
json_t *object_in(json_t *object, const char *key);
json_t *array_in(json_t *object, const char *key);

/* As arrays of strings. */
json_t *keys_of(json_t *object);
json_t *texts_of(const char *const *texts, size_t count);

/* Any bytes as a JSON string: what is not UTF-8 becomes U+FFFD. NULL gives null. json_string() and
 * the "s" of pack() fail on such text, so use this, with "o", for all that a user can write. */
json_t *render_text(const char *text);
/* TENANCY_UNSET gives null, TENANCY_UNLIMITED "unlimited". */
json_t *render_amount(uint64_t amount);
/* The length of the UTF-8 character at `text`, and its code; 0 if there is none. */
size_t read_character(const char *text, wchar_t *code);

/* As json_dumps(), of any kind of value. */
const char *json_text(const json_t *value, size_t flags);

const char *text_or_empty(const json_t *object, const char *key);

#endif
