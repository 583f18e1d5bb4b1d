/* ${NAME} in a rule's messages and values. What is put in is never expanded again. */
#include "admit/rules/view.h"
#include "base/name.h"

#include "base/text.h"
#include <inttypes.h>
#include <stdio.h>

/* A fraction is rounded up. */
static struct tenancy_words say_number(const struct field *field, uint64_t halves)
{
    uint64_t number = halves == TENANCY_UNLIMITED ? halves : amount_boxes(halves, 2);
    struct tenancy_words words = {"all"};

    if (field->kind == FIELD_MINUTES)
        return tenancy_say_minutes(number);
    if (field->kind == FIELD_MIB)
        return number == TENANCY_UNLIMITED ? words : tenancy_say_mib(number);
    if (field->kind == FIELD_FLAG)
        snprintf(words.text, sizeof(words.text), "%s", number ? "true" : "false");
    else
        snprintf(words.text, sizeof(words.text), "%" PRIu64, number);
    return words;
}

struct tenancy_words field_say(struct view *view, enum field_id id)
{
    const struct value *value = view_get(view, id, NULL);

    if (value->halves != TENANCY_UNSET)
        return say_number(&all_fields[id], value->halves);
    return tenancy_say_text(value->text ? value->text : "unset");
}

static const char *in_case_of(const struct piece *piece, struct view *view, const char *text)
{
    return piece->in_lower_case ? text_or(text_in_lower_case(view->arena, text), "") : text;
}

const char *template_say(const struct template *template, struct view *view)
{
    const char *text = template->pieces[0].text;

    for (size_t i = 1; text && i < template->count; i++) {
        const struct piece *piece = &template->pieces[i - 1];
        struct tenancy_words value = field_say(view, (enum field_id)(piece->field - all_fields));
        text = tenancy_arena_printf(view->arena, "%s%s%s", text,
                                    in_case_of(piece, view, value.text), piece[1].text);
    }
    return text ? text : "";
}

const char *template_fill(const struct template *template, struct view *view,
                          const struct field *target, const struct field **culprit)
{
    const char *text = template->pieces[0].text;

    for (size_t i = 1; text && i < template->count; i++) {
        const struct field *field = template->pieces[i - 1].field;
        const struct value *value = view_get(view, (enum field_id)(field - all_fields), NULL);
        const char *part = value->text;
        struct tenancy_words number;

        *culprit = field;
        if (value->halves != TENANCY_UNSET) {
            number = say_number(field, value->halves);
            part = number.text;
        } else if (target->kind != FIELD_TEXT && target != field && part) {
            /* One name, so that a user's commas and operators add nothing to the rule's. */
            part = value->count ? value->items[0] : "";
            if (tenancy_name_trouble(part, TENANCY_PLAIN_NAME))
                return NULL;
        }
        if (!part)
            return NULL;
        text = tenancy_arena_printf(view->arena, "%s%s%s", text,
                                    in_case_of(&template->pieces[i - 1], view, part),
                                    template->pieces[i].text);
    }
    return text ? text : "";
}
