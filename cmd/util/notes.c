#include "util/notes.h"

#include "util/util.h"

#include <ctype.h>

static json_t *notes; /* by their text, in order */

void add_note(const char *format, ...)
{
    char *text = TEXT_OF_ARGUMENTS(format);

    for (char *letter = text; *letter; letter++)
        if (iscntrl((unsigned char)*letter))
            *letter = '?';
    notes = notes ? notes : json_object();
    put(notes, text, render_text(text));
}

size_t notes_count(void)
{
    return json_object_size(notes);
}

void notes_keep(size_t count)
{
    json_auto_t *all = notes;

    notes = json_object();
    EACH_PAIR (text, note, all) {
        if (json_object_size(notes) < count)
            put(notes, text, json_incref(note));
    }
}

json_t *notes_take(void)
{
    json_t *list = json_array();

    EACH_PAIR (text, note, notes) {
        append(list, json_incref(note));
    }
    notes_keep(0);
    return list;
}

void notes_print(void)
{
    EACH_PAIR (text, note, notes) {
        trouble("note: %s", json_string_value(note));
    }
    notes_keep(0);
}

void notes_adopt(const json_t *answer)
{
    EACH_ITEM (note, json_object_get(answer, "notes")) {
        add_note("%s", json_is_string(note) ? json_string_value(note) : "");
    }
}
