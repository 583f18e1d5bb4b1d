#include "base/notes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_LINE = 4096,
    LONGEST_FILE_NAME = 2048,
};

static bool make_room(struct tenancy_notes *notes)
{
    if (notes->count < notes->capacity)
        return true;
    size_t capacity = notes->capacity ? notes->capacity * 2 : 16;
    struct tenancy_note *items = realloc(notes->items, capacity * sizeof(*items));
    if (!items)
        return false;
    notes->items = items;
    notes->capacity = capacity;
    return true;
}

static bool keep(struct tenancy_notes *notes, struct tenancy_note note, const char *line,
                 size_t file_length, size_t text_offset)
{
    char *copy = tenancy_arena_strdup(&notes->arena, line);

    note.place.file = tenancy_arena_copy(&notes->arena, line, file_length);
    if (!note.place.file || !make_room(notes) ||
        !tenancy_map_put(&notes->seen, &notes->arena, copy, copy))
        return false;
    note.line = copy;
    note.text = copy + text_offset;
    notes->items[notes->count++] = note;
    return true;
}

bool tenancy_notes_add(struct tenancy_notes *notes, bool is_fault,
                       const struct tenancy_place *place, const char *format, ...)
{
    size_t *total = is_fault ? &notes->faults : &notes->warnings;
    char line[LONGEST_LINE];
    va_list arguments;

    if (*total >= TENANCY_MAX_NOTES) {
        ++*total;
        return false;
    }
    size_t file_length = (size_t)snprintf(line, sizeof(line), "%.*s", LONGEST_FILE_NAME,
                                          place->file ? place->file : "policy");
    size_t used = file_length;
    if (place->line)
        used += (size_t)snprintf(line + used, sizeof(line) - used, ":%" PRIu32 ":%" PRIu32,
                                 place->line, place->column);
    used += (size_t)snprintf(line + used, sizeof(line) - used, is_fault ? ": " : ": warning: ");
    va_start(arguments, format);
    vsnprintf(line + used, sizeof(line) - used, format, arguments);
    va_end(arguments);
    for (char *at = line; *at; at++)
        if ((unsigned char)*at < ' ' || *at == '\x7f')
            *at = '?';

    /* What an anchor holds is read once for each alias. */
    if (tenancy_map_find(&notes->seen, line))
        return false;
    ++*total;
    struct tenancy_note note = {.is_fault = is_fault, .place = *place};
    if (!keep(notes, note, line, file_length, used))
        notes->out_of_memory = true;
    return false;
}

static int compare_notes(const void *first, const void *second)
{
    const struct tenancy_note *a = first;
    const struct tenancy_note *b = second;
    bool a_is_part = strstr(a->place.file, ".d/") != NULL;
    bool b_is_part = strstr(b->place.file, ".d/") != NULL;
    int by_file = strcmp(a->place.file, b->place.file);

    if (a->is_fault != b->is_fault)
        return a->is_fault ? -1 : 1;
    if (a_is_part != b_is_part)
        return a_is_part ? 1 : -1;
    if (by_file)
        return by_file;
    if (a->place.line != b->place.line)
        return a->place.line < b->place.line ? -1 : 1;
    if (a->place.column != b->place.column)
        return a->place.column < b->place.column ? -1 : 1;
    return strcmp(a->text, b->text);
}

void tenancy_notes_sort(struct tenancy_notes *notes)
{
    if (notes->count)
        qsort(notes->items, notes->count, sizeof(*notes->items), compare_notes);
}

void tenancy_notes_clear(struct tenancy_notes *notes)
{
    free(notes->items);
    tenancy_arena_free(&notes->arena);
    *notes = (struct tenancy_notes){0};
}
