#include "reports/output.h"

#include <fcntl.h>
#include <sys/stat.h>

enum {
    MOST_WIDTH = 10,
};

static bool put_field(FILE *out, char letter, int width, const slurm_job_info_t *job,
                      const char *user)
{
    const char *const texts[] = {"%", user, job->name, job->batch_host, "batch"};
    const uint32_t numbers[] = {job->job_id,
                                job->job_id,
                                job->array_task_id == NO_VAL ? job->job_id : job->array_job_id,
                                job->array_task_id,
                                job->array_task_id % 10,
                                0,
                                0};
    static const char text_letters[] = "%uxNs", number_letters[] = "jJAabnt";
    const char *text = strchr(text_letters, letter), *number = strchr(number_letters, letter);

    if (letter && text && texts[text - text_letters])
        return fputs(texts[text - text_letters], out) >= 0;
    return letter && number && fprintf(out, "%0*u", width, numbers[number - number_letters]) > 0;
}

json_t *output_path(const slurm_job_info_t *job, const char *user)
{
    const char *pattern = job->std_out                   ? job->std_out
                          : job->array_task_id != NO_VAL ? "slurm-%A_%a.out"
                                                         : "slurm-%j.out";
    bool literal = strchr(pattern, '\\');
    char *path = NULL;
    size_t size = 0;
    FILE *out = must(open_memstream(&path, &size));

    if (*pattern != '/')
        fprintf(out, "%s/", job->work_dir ? job->work_dir : "");
    for (const char *at = pattern; *at; at++) {
        size_t digits = *at == '%' ? strspn(at + 1, "0123456789") : 0;
        long width = digits ? strtol(at + 1, NULL, 10) : 0;
        if (*at == '%' && !literal &&
            put_field(out, at[digits + 1], width < MOST_WIDTH ? (int)width : MOST_WIDTH, job, user))
            at += digits + 1;
        else if (*at != '\\')
            fputc(*at, out);
    }
    json_t *text = render_text(must(fclose(out) == 0 ? path : NULL));
    free(path);
    return text;
}

json_t *output_tail(int file, off_t size, json_int_t lines)
{
    off_t from = size > OUTPUT_MOST_BYTES ? size - OUTPUT_MOST_BYTES : 0;
    char *text = must(malloc((size_t)(size - from) + 1));
    ssize_t length = pread(file, text, (size_t)(size - from), from), start = length;
    json_t *tail = NULL;

    if (length < 0) {
        fail("%s", strerror(errno));
    } else {
        text[length] = '\0';
        for (; start > 0 && lines > 0; start--) {
            if (text[start - 1] == '\n' && start < length && --lines == 0)
                break;
            /* No byte of UTF-8, and so shown as U+FFFD. */
            if (!text[start - 1])
                text[start - 1] = '\xff';
        }
        tail = pack("{so sI sb}", "text", render_text(text + start), "bytes", (json_int_t)size,
                    "cut", from + start > 0);
    }
    free(text);
    return tail;
}

bool output_copy(int file, off_t size, off_t offset, FILE *out)
{
    char buffer[64 * 1024];

    if (offset < 0 && size > DOWNLOAD_MOST_BYTES)
        return fail("it has %lld bytes; take it in parts of %d, with the parameter offset",
                    (long long)size, DOWNLOAD_MOST_BYTES);
    offset = offset < 0 ? 0 : offset;
    for (off_t left = size - offset < DOWNLOAD_MOST_BYTES ? size - offset : DOWNLOAD_MOST_BYTES;
         left > 0;) {
        ssize_t length = pread(file, buffer, amount_min((uint64_t)left, sizeof(buffer)), offset);
        if (length < 0 || fwrite(buffer, 1, (size_t)length, out) != (size_t)length)
            return fail("%s", strerror(errno));
        offset += length;
        left = length ? left - length : 0;
    }
    return fflush(out) == 0 || fail("%s", strerror(errno));
}

uid_t output_reader(const struct query *query, const json_t *job)
{
    const char *name = text_at(job, "tenant");
    const struct tenancy_account *account =
        name ? tenancy_map_find(&query->policy->accounts, name) : NULL;
    const struct tenancy_number *own = account ? &account->tenant->admins_read_output : NULL;
    bool granted = own && (own->place.line ? own->value : query->policy->admins_read_output) &&
                   query_sight(query, account->tenant) == SEES_ALL;

    return granted || query->is_platform_admin ? (uid_t)number_at(job, "uid") : query->user.uid;
}

int output_open_for(const char *path, uid_t owner, uid_t caller, off_t *size)
{
    bool only_own = caller != owner;
    int file =
        open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC | (only_own ? O_NOFOLLOW : 0));
    struct stat status;

    if (file < 0 || fstat(file, &status) != 0)
        fail("%s", errno == ELOOP ? "it is a link" : strerror(errno));
    /* A path through /proc/self/fd would lead to the service's own files, which have no name. */
    else if (!S_ISREG(status.st_mode) || !status.st_nlink)
        fail("it is not a plain file");
    else if (only_own && (status.st_uid != owner || status.st_nlink != 1))
        fail("it is a link, or not the file of the job's owner");
    else {
        *size = status.st_size;
        return file;
    }
    if (file >= 0)
        close(file);
    return -1;
}
