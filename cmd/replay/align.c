#include "replay/align.h"

#include <ctype.h>
#include <fnmatch.h>

size_t job_id_length(const char *text)
{
    size_t length = isdigit((unsigned char)*text) ? strspn(text, "0123456789_+") : 0;

    if (length && text[length] == '[')
        length += strspn(text + length, "[0123456789,-:%]");
    if (length && text[length] == '.')
        length += strspn(text + length, ".0123456789abcdefghijklmnopqrstuvwxyz");
    return length;
}

static bool may_begin(enum column_nature nature, const char *cell)
{
    cell += strspn(cell, " ");
    size_t word = strcspn(cell, " \n");
    bool one_word = !cell[word + strspn(cell + word, " ")];

    switch (nature) {
    case JOB_ID:
        return one_word && word && job_id_length(cell) == word;
    case DURATION:
        return one_word &&
               (isdigit((unsigned char)*cell) || isupper((unsigned char)*cell) || !word);
    case TRES:
        return one_word && (!word || strchr(cell, '='));
    case COMMAND:
        return !word || fnmatch("?(*([! ])/)@(sbatch|srun|salloc)?( *)", cell, FNM_EXTMATCH) == 0;
    default:
        return true;
    }
}

/* In both tables, [column][extra] is about that column's beginning after so many surplus cells. */
static bool try_alignment(const struct row *row, bool by_looks, size_t *starts)
{
    size_t last = row->column_count, width = row->cell_count - last + 1;
    bool(*reached)[width] = must(calloc(last + 1, width));
    bool(*leads_on)[width] = must(calloc(last + 1, width));

    leads_on[last][width - 1] = true;
    for (size_t column = last; column-- > 0;) {
        enum column_nature nature = row->natures[column];
        bool further = false;
        for (size_t extra = width; extra-- > 0;) {
            further = leads_on[column + 1][extra] || (further && is_free_text(nature));
            leads_on[column][extra] =
                further && (!by_looks || may_begin(nature, row->cells[column + extra]));
        }
    }
    bool aligned = reached[0][0] = leads_on[0][0];
    starts[0] = 0;
    for (size_t column = 1; column <= last; column++) {
        size_t ways = 0;
        bool before = false;
        for (size_t extra = 0; extra < width; extra++) {
            before =
                reached[column - 1][extra] || (before && is_free_text(row->natures[column - 1]));
            if ((reached[column][extra] = before && leads_on[column][extra]) && ++ways)
                starts[column] = column + extra;
        }
        if (ways != 1)
            starts[column] = SIZE_MAX;
    }
    free(reached);
    free(leads_on);
    return aligned;
}

void row_align(const struct row *row, size_t *starts)
{
    if (!try_alignment(row, true, starts))
        try_alignment(row, false, starts);
}
