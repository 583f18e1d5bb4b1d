/* Past jobs from what `sacct -P` has printed, a line at a time. */
#include "base/words.h"
#include "replay/past.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define RECIPE                                                                                     \
    "sacct -aXP -S now-30days -o "                                                                 \
    "JobID,User,Group,Account,Partition,QOS,Timelimit,ReqTRES,AllocTRES,AdminComment,SubmitLine"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    LINE_BYTES = 1024 * 1024,
    MOST_COLUMNS = 256,
    MOST_CELLS = 1024,
    LAST_HEADING_LINE = 100,
};

enum column_nature {
    PLAIN,
    FREE_TEXT, /* sacct quotes nothing, so it may hold the separator */
    TRES,      /* holds commas */
};

static const struct known_column {
    const char *name;
    enum past_field field; /* PAST_FIELDS: not used */
    enum column_nature nature;
} known_columns[] = {
    {"JobID", PAST_JOB_ID, PLAIN},
    {"JobIDRaw", PAST_JOB_ID, PLAIN},
    {"User", PAST_USER, PLAIN},
    {"Account", PAST_ACCOUNT, PLAIN},
    {"Partition", PAST_PARTITION, PLAIN},
    {"Timelimit", PAST_TIME_LIMIT, PLAIN},
    {"TimelimitRaw", PAST_TIME_LIMIT, PLAIN},
    {"ReqTRES", PAST_REQ_TRES, TRES},
    {"AllocTRES", PAST_ALLOC_TRES, TRES},
    {"QOS", PAST_QOS, PLAIN},
    {"Group", PAST_GROUP, PLAIN},
    {"JobName", PAST_JOB_NAME, FREE_TEXT},
    {"Comment", PAST_COMMENT, FREE_TEXT},
    {"AdminComment", PAST_ADMIN_COMMENT, FREE_TEXT},
    {"SubmitLine", PAST_SUBMIT_LINE, FREE_TEXT},
    {"WorkDir", PAST_WORK_DIR, FREE_TEXT},
    {"Constraints", PAST_CONSTRAINTS, FREE_TEXT},
    {"Reservation", PAST_RESERVATION, PLAIN},
    {"WCKey", PAST_WCKEY, PLAIN},
    {"SystemComment", PAST_FIELDS, FREE_TEXT},
    {"Extra", PAST_FIELDS, FREE_TEXT},
    {"NodeList", PAST_FIELDS, FREE_TEXT},
    {"Flags", PAST_FIELDS, FREE_TEXT},
    {"StdOut", PAST_FIELDS, FREE_TEXT},
    {"StdErr", PAST_FIELDS, FREE_TEXT},
};

struct file {
    FILE *in;
    struct tenancy_words name;
    char line[LINE_BYTES];
    char *heading;
    size_t line_number;
    bool too_long;
    bool quoted; /* a cell may be: sacct's own never are, but a spreadsheet's */
    char separator[16];
    size_t separator_length;
    size_t column_count;
    enum column_nature natures[MOST_COLUMNS];
    size_t first_free; /* the columns of free text lie from here to last_free; SIZE_MAX: none */
    size_t last_free;
    size_t positions[PAST_FIELDS]; /* SIZE_MAX: missing */
    char *cells[MOST_CELLS];
    size_t cell_count;
};

/* Without its line break. Of one that is too long the rest is passed over, unless it is the first.
 */
static char *next_line(struct file *file)
{
    char *line = file->line;

    line[LINE_BYTES - 2] = '\0';
    if (!fgets(line, LINE_BYTES, file->in))
        return NULL;
    file->line_number++;
    file->too_long = line[LINE_BYTES - 2] && line[LINE_BYTES - 2] != '\n';
    for (int next = 0; file->too_long && file->heading && next != '\n' && next != EOF;)
        next = getc(file->in);
    size_t length = strlen(line);
    while (length && (line[length - 1] == '\n' || line[length - 1] == '\r'))
        line[--length] = '\0';
    return strncmp(line, BYTE_ORDER_MARK, 3) == 0 ? line + 3 : line;
}

static char *find_separator(const struct file *file, char *text)
{
    return file->separator_length == 1 ? strchr(text, file->separator[0])
                                       : strstr(text, file->separator);
}

/* A cell as a spreadsheet saves it. Returns what follows it, or NULL if it is no such cell. */
static char *unquote(const struct file *file, char *cell)
{
    char *end = cell + 1;

    while (*end && (*end != '"' || end[1] == '"'))
        end += 1 + (*end == '"');
    if (!*end || (end[1] && strncmp(end + 1, file->separator, file->separator_length) != 0))
        return NULL;
    for (const char *from = cell + 1; from < end; from += 1 + (*from == '"'))
        *cell++ = *from;
    *cell = '\0';
    return end + 1;
}

/* With a comma for the separator, a TRES list goes on while there are names that it lacks. */
static char *end_of_tres(char *cell)
{
    char *end = strchrnul(cell, ',');

    while (*end && end > cell) {
        size_t length = strcspn(end + 1, "=, ");
        if (end[1 + length] != '=' || strncmp(end + 1, "tenancy:", strlen("tenancy:")) == 0 ||
            strncmp(cell, end + 1, length + 1) == 0 ||
            memmem(cell, (size_t)(end - cell), end, length + 2))
            break;
        end = strchrnul(end + 1, ',');
    }
    return *end ? end : NULL;
}

static void split(struct file *file, char *line)
{
    bool commas = strcmp(file->separator, ",") == 0;

    for (file->cell_count = 0; line; file->cell_count++) {
        bool tres =
            file->cell_count < file->column_count && file->natures[file->cell_count] == TRES;
        char *rest = *line == '"' && file->quoted ? unquote(file, line) : NULL;
        char *end =
            commas && tres && !rest ? end_of_tres(line) : find_separator(file, rest ? rest : line);

        file->cells[file->cell_count] = line;
        if (file->cell_count + 1 == MOST_CELLS)
            end = NULL;
        if (end)
            *end = '\0';
        line = end ? end + file->separator_length : NULL;
    }
}

static char *trim(char *cell)
{
    size_t length = strlen(cell += strspn(cell, " "));

    while (length && cell[length - 1] == ' ')
        cell[--length] = '\0';
    return cell;
}

/* The separator is whatever stands between the first two names, without spaces around it. */
static bool choose_separator(struct file *file, const char *heading)
{
    const char *at = heading + (*heading == '"');
    size_t length = 0;

    while (isalnum((unsigned char)*at))
        at++;
    at += *heading == '"' && *at == '"';
    at += strspn(at, " ");
    while (at[length] && !strchr("\" ", at[length]) && !isalnum((unsigned char)at[length]))
        length++;
    if (length == 0 || length >= sizeof(file->separator))
        return false;
    file->quoted = *at != '|' || *heading == '"';
    memcpy(file->separator, at, length);
    file->separator_length = length;
    return true;
}

static void find_columns(struct file *file)
{
    file->column_count = file->cell_count;
    file->first_free = SIZE_MAX;
    memset(file->positions, 0xff, sizeof(file->positions));
    /* Backwards, so that JobID wins over JobIDRaw. */
    for (size_t row = COUNT_OF(known_columns); row-- > 0;) {
        const struct known_column *known = &known_columns[row];
        for (size_t i = 0; i < file->column_count; i++) {
            if (strcasecmp(trim(file->cells[i]), known->name) != 0)
                continue;
            file->natures[i] = known->nature;
            if (known->field != PAST_FIELDS)
                file->positions[known->field] = i;
            if (known->nature == FREE_TEXT) {
                file->first_free = amount_min(file->first_free, i);
                file->last_free = amount_max(file->last_free, i);
            }
        }
    }
}

/* The names of the missing columns for the fields from `first` to `last`. */
static bool list_missing(const struct file *file, enum past_field first, enum past_field last,
                         char list[256])
{
    char *end = stpcpy(list, "");

    for (size_t row = 0; row < COUNT_OF(known_columns); row++) {
        enum past_field field = known_columns[row].field;
        bool stand_in = field == PAST_REQ_TRES && last == PAST_REQ_TRES &&
                        file->positions[PAST_ALLOC_TRES] != SIZE_MAX;
        if (field >= first && field <= last && file->positions[field] == SIZE_MAX && !stand_in &&
            (row == 0 || known_columns[row - 1].field != field))
            end = stpcpy(stpcpy(end, *list ? ", " : ""), known_columns[row].name);
    }
    return *list;
}

static enum exit_status read_heading(struct file *file, struct replay *replay)
{
    const char *name = file->name.text;
    char missing[256];
    char *line = NULL;

    /* Above it may be a title, comments or sacct's warnings. */
    while ((line = next_line(file)) && !file->too_long && file->line_number < LAST_HEADING_LINE) {
        if (strncmp(line, "\xff\xfe", 2) == 0 || strncmp(line, "\xfe\xff", 2) == 0)
            return trouble("%s is in UTF-16; convert it with: iconv -f UTF-16 -t UTF-8", name);
        if (strchr(line, '\r'))
            return trouble("the lines of %s end in CR alone; convert it with: tr '\\r' '\\n'",
                           name);
        if (*line != '#' && strcasestr(line, "JobID"))
            break;
    }
    if (ferror(file->in))
        return trouble("cannot read %s: %s", name, strerror(errno));
    if (!file->line_number)
        return trouble("%s is empty", name);
    if (!line || file->too_long || !strcasestr(line, "JobID") || !choose_separator(file, line))
        return trouble("%s lacks the heading of sacct -P, with JobID. Make it with:\n" RECIPE,
                       name);
    file->heading = strdup(line);
    if (!file->heading)
        return trouble("out of memory");
    split(file, line);
    if (file->cell_count > MOST_COLUMNS)
        return trouble("%s has over %d columns", name, MOST_COLUMNS);
    find_columns(file);
    if (list_missing(file, PAST_JOB_ID, PAST_REQ_TRES, missing))
        return trouble("the heading of %s lacks the column %s. Make it with:\n" RECIPE, name,
                       missing);
    if (list_missing(file, PAST_REQ_TRES, PAST_WCKEY, missing))
        replay_note(replay, "the file has no column %s; each counts as empty.", missing);
    return EXIT_YES;
}

/* With more cells than columns, the surplus belongs to free text. The columns before the first and
 * after the last of that are certain; the first is certain only if it is the only one. */
static char *pick(struct file *file, size_t position, bool *in_doubt)
{
    size_t surplus = file->cell_count - file->column_count;

    *in_doubt = false;
    if (!surplus || position < file->first_free)
        return file->cells[position];
    if (position > file->last_free)
        return file->cells[position + surplus];
    *in_doubt = file->first_free != file->last_free;
    if (*in_doubt)
        return NULL;
    for (size_t i = position; i < position + surplus; i++) {
        char *end = strchr(file->cells[i], '\0');
        if (end + file->separator_length == file->cells[i + 1])
            *end = file->separator[0];
    }
    return file->cells[position];
}

/* Returns NULL, or what is wrong with the line. */
static const char *read_job(struct file *file, char *line, struct past_job *job)
{
    static const char *const separator_inside = "its line has the separator inside a value";

    split(file, line);
    if (file->too_long || file->cell_count == MOST_CELLS)
        return "its line is too long";
    if (file->cell_count < file->column_count)
        return "its line has too few values";
    if (file->cell_count > file->column_count && file->first_free == SIZE_MAX)
        return separator_inside;
    for (enum past_field field = 0; field < PAST_FIELDS; field++) {
        bool in_doubt = false;
        char *text = file->positions[field] == SIZE_MAX
                         ? NULL
                         : pick(file, file->positions[field], &in_doubt);
        if (in_doubt && field <= PAST_QOS)
            return separator_inside;
        text = text ? trim(text) : NULL;
        job->fields[field] = text && *text ? text : NULL;
    }
    return NULL;
}

static enum exit_status read_jobs(struct file *file, struct replay *replay)
{
    struct stat status;
    bool sized = fstat(fileno(file->in), &status) == 0 && S_ISREG(status.st_mode) && status.st_size;

    for (char *line; (line = next_line(file));) {
        struct past_job job = {0};
        char where[32];

        if (file->line_number % 4096 == 0)
            replay_progress(replay, sized ? (double)ftello(file->in) / (double)status.st_size : -1);
        /* A spreadsheet saves empty rows, and files that were joined have several headings. */
        if (!line[strspn(line, " \t|;,\"")] || (file->heading && strcmp(line, file->heading) == 0))
            continue;
        const char *fault = read_job(file, line, &job);
        if (fault)
            snprintf(where, sizeof(where), "line %zu", file->line_number);
        else if (job.fields[PAST_JOB_ID] && strchr(job.fields[PAST_JOB_ID], '.'))
            continue; /* a step */
        if (!(fault ? replay_skip(replay, fault, where) : replay_job(replay, &job)))
            return trouble("out of memory");
    }
    return ferror(file->in) ? trouble("cannot read %s: %s", file->name.text, strerror(errno))
                            : EXIT_YES;
}

enum exit_status replay_sacct_file(struct replay *replay, const char *path)
{
    bool is_stdin = strcmp(path, "-") == 0;
    struct file *file = calloc(1, sizeof(*file));

    if (!file)
        return trouble("out of memory");
    file->name = tenancy_say_text(is_stdin ? "standard input" : path);
    file->in = is_stdin ? stdin : fopen(path, "re");
    enum exit_status status = file->in
                                  ? read_heading(file, replay)
                                  : trouble("cannot read %s: %s", file->name.text, strerror(errno));
    if (status == EXIT_YES)
        status = read_jobs(file, replay);
    if (file->in && !is_stdin)
        fclose(file->in);
    free(file->heading);
    free(file);
    return status;
}
