/* Cuts a rule's message or value into text and ${NAME}. */
#include "load/keys/sections.h"

#include "base/list.h"
#include "base/words.h"

#include <ctype.h>

static const struct field *find_field(struct tenancy_reader *reader,
                                      const struct tenancy_place *place, struct span name)
{
    EACH_OF (field, all_fields, JOB_FIELD_COUNT)
        if (strncasecmp(field->name, name.text, name.length) == 0 && !field->name[name.length] &&
            !field_takes_argument(field))
            return field;

    const char *text = tenancy_arena_copy(reader->scratch, name.text, name.length);
    struct tenancy_words hint =
        tenancy_suggest(reader, text ? text : "", all_fields, JOB_FIELD_COUNT, sizeof(*all_fields));
    for (char *at = strchr(hint.text, '\''); at && *at; at++)
        *at = (char)toupper((unsigned char)*at);
    tenancy_fault(reader, place, "unknown variable ${%s}%s", tenancy_say_text(text).text,
                  hint.text);
    return NULL;
}

bool template_read(struct tenancy_reader *reader, const struct tenancy_place *place,
                   const char *text, struct template *template)
{
    size_t most = 1;
    bool good = true;

    for (const char *at = text; (at = strstr(at, "${")); at++)
        most++;
    *template =
        (struct template){.pieces = tenancy_arena_alloc(reader->arena, most, sizeof(struct piece))};
    for (const char *end = text; template->pieces && end;) {
        struct piece *piece = &template->pieces[template->count++];
        const char *start = strstr(text, "${");

        piece->text =
            tenancy_arena_copy(reader->arena, text, start ? (size_t)(start - text) : strlen(text));
        end = start ? strchr(start, '}') : NULL;
        if (start && !end)
            return tenancy_fault(reader, place, "a ${ has no }");
        if (end) {
            struct span name = {start + 2, strcspn(start + 2, ":}")};
            const char *rest = name.text + name.length;
            piece->in_lower_case = strncasecmp(rest, ":lower}", strlen(":lower}")) == 0;
            if (rest != end && !piece->in_lower_case)
                return tenancy_fault(reader, place, "only :lower can follow the name in ${NAME}");
            piece->field = find_field(reader, place, name);
            good &= piece->field != NULL;
            text = end + 1;
        }
    }
    return good && !reader->arena->failed;
}
