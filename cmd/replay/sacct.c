/* Past jobs from what `sacct -P` has printed, a row at a time. */
#include "replay/align.h"
#include "replay/replay.h"

#include <ctype.h>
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

static const struct known_column {
    const char *name;
    enum past_field field; /* PAST_FIELDS: not used */
    enum column_nature nature;
} known_columns[] = {
    {"JobID", PAST_JOB_ID, JOB_ID},
    {"JobIDRaw", PAST_JOB_ID, JOB_ID},
    {"User", PAST_USER, PLAIN},
    {"Account", PAST_ACCOUNT, PLAIN},
    {"Partition", PAST_PARTITION, PLAIN},
    {"Timelimit", PAST_TIME_LIMIT, DURATION},
    {"TimelimitRaw", PAST_TIME_LIMIT, DURATION},
    {"ReqTRES", PAST_REQ_TRES, TRES},
    {"AllocTRES", PAST_ALLOC_TRES, TRES},
    {"QOS", PAST_QOS, PLAIN},
    {"Group", PAST_GROUP, PLAIN},
    {"JobName", PAST_JOB_NAME, FREE_TEXT},
    {"Comment", PAST_COMMENT, FREE_TEXT},
    {"AdminComment", PAST_ADMIN_COMMENT, FREE_TEXT},
    {"SubmitLine", PAST_SUBMIT_LINE, COMMAND},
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
    size_t first_free;             /* of the columns of free text; SIZE_MAX: none */
    size_t positions[PAST_FIELDS]; /* SIZE_MAX: missing */
    char *cells[MOST_CELLS];
    size_t cell_count;
    struct {
        char text[LINE_BYTES]; /* its lines so far */
        size_t length;
        size_t line_number;
        bool too_long;
    } row;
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

static char *find_separator(const struct file *file, const char *text)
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
        if (end[1 + length] != '=' || starts_with(end + 1, "tenancy:") ||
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
            if (is_free_text(known->nature))
                file->first_free = amount_min(file->first_free, i);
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

static enum exit_status read_heading(struct file *file)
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
    file->heading = textf("%s", line);
    split(file, line);
    if (file->cell_count > MOST_COLUMNS)
        return trouble("%s has over %d columns", name, MOST_COLUMNS);
    find_columns(file);
    if (list_missing(file, PAST_JOB_ID, PAST_REQ_TRES, missing))
        return trouble("the heading of %s lacks the column %s. Make it with:\n" RECIPE, name,
                       missing);
    if (list_missing(file, PAST_REQ_TRES, PAST_WCKEY, missing))
        add_note("the file has no column %s; each counts as empty.", missing);
    return EXIT_YES;
}

/* The cells from `first` up to `end`, as one again. */
static char *rejoin(struct file *file, size_t first, size_t end)
{
    for (size_t i = first; i + 1 < end; i++) {
        char *after = strchr(file->cells[i], '\0');
        if (after + file->separator_length == file->cells[i + 1])
            *after = file->separator[0];
    }
    return file->cells[first];
}

/* Returns NULL, or what is wrong with the row. */
static const char *read_job(struct file *file, struct past_job *job)
{
    size_t starts[MOST_COLUMNS + 1];

    split(file, file->row.text);
    if (file->row.too_long || file->cell_count == MOST_CELLS)
        return "its line is too long";
    if (file->cell_count < file->column_count)
        return "its line has too few values";
    bool has_surplus = file->cell_count > file->column_count;
    if (has_surplus)
        row_align(&(struct row){file->natures, file->column_count, file->cells, file->cell_count},
                  starts);
    for (enum past_field field = 0; field < PAST_FIELDS; field++) {
        size_t at = file->positions[field];
        if (at == SIZE_MAX)
            continue;
        if (has_surplus && (starts[at] == SIZE_MAX || starts[at + 1] == SIZE_MAX))
            return "its line has the separator inside a value, and can be read in several ways; "
                   "give sacct another --delimiter";
        char *text = trim(has_surplus ? rejoin(file, starts[at], starts[at + 1]) : file->cells[at]);
        job->fields[field] = *text ? text : NULL;
    }
    return NULL;
}

static void finish_row(struct file *file, struct replay *replay)
{
    SCRATCH_SCOPE;
    struct past_job job = {0};

    if (!file->row.length)
        return;
    const char *fault = read_job(file, &job);
    file->row.length = 0;
    if (fault)
        replay_skip(replay, fault, textf("line %zu", file->row.line_number));
    else if (!job.fields[PAST_JOB_ID] || !strchr(job.fields[PAST_JOB_ID], '.')) /* no step */
        replay_job(replay, &job);
}

static size_t count_cells(const struct file *file, const char *text)
{
    size_t count = 1;

    for (; (text = find_separator(file, text)); text += file->separator_length)
        count++;
    return count;
}

static bool begins_row(const struct file *file, const char *line)
{
    size_t at = file->positions[PAST_JOB_ID];

    if (at > file->first_free)
        return count_cells(file, line) >= file->column_count;
    for (; line && at; at--)
        line = (line = find_separator(file, line)) ? line + file->separator_length : NULL;
    if (!line)
        return false;
    line += strspn(line, "\" ");
    size_t length = job_id_length(line);
    line += length + strspn(line + length, "\" ");
    return length && strncmp(line, file->separator, file->separator_length) == 0;
}

/* Is the line more of a value of free text that the row so far ends in? */
static bool continues_row(const struct file *file, const char *line)
{
    if (!file->row.length || file->too_long || file->first_free == SIZE_MAX ||
        begins_row(file, line))
        return false;
    size_t cells = count_cells(file, file->row.text);
    return cells > file->first_free &&
           (cells < file->column_count || is_free_text(file->natures[file->column_count - 1]));
}

static void add_to_row(struct file *file, const char *line)
{
    size_t length = strlen(line);

    if (!file->row.length) {
        file->row.line_number = file->line_number;
        file->row.too_long = file->too_long;
    } else if (file->row.length + length + 2 > LINE_BYTES) {
        file->row.too_long = true;
        return;
    } else {
        file->row.text[file->row.length++] = '\n';
    }
    memcpy(file->row.text + file->row.length, line, length + 1);
    file->row.length += length;
}

static enum exit_status read_jobs(struct file *file, struct replay *replay)
{
    struct stat status;
    bool sized = fstat(fileno(file->in), &status) == 0 && S_ISREG(status.st_mode) && status.st_size;

    for (char *line; (line = next_line(file));) {
        /* Files that were joined have several headings, and a spreadsheet saves empty rows. */
        bool is_heading = file->heading && strcmp(line, file->heading) == 0;
        bool is_empty = !line[strspn(line, " \t|;,\"")];

        if (is_empty &&
            !(file->row.length && count_cells(file, file->row.text) < file->column_count))
            continue;
        bool continues = !is_heading && !file->row.too_long && continues_row(file, line);
        if (!continues)
            finish_row(file, replay);
        if (file->line_number % 4096 == 0)
            replay_progress(replay, sized ? (double)ftello(file->in) / (double)status.st_size : -1);
        if (continues || !(is_heading || is_empty))
            add_to_row(file, line);
    }
    if (ferror(file->in))
        return trouble("cannot read %s: %s", file->name.text, strerror(errno));
    finish_row(file, replay);
    return EXIT_YES;
}

enum exit_status replay_sacct_file(struct replay *replay, const char *path)
{
    bool is_stdin = strcmp(path, "-") == 0;
    struct file *file = NEW(struct file);
    file->name = tenancy_say_text(is_stdin ? "standard input" : path);
    file->in = is_stdin ? stdin : fopen(path, "re");
    enum exit_status status = file->in
                                  ? read_heading(file)
                                  : trouble("cannot read %s: %s", file->name.text, strerror(errno));
    if (status == EXIT_YES)
        status = read_jobs(file, replay);
    if (file->in && !is_stdin)
        fclose(file->in);

    return status;
}
