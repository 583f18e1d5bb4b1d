#include "reports/output.h"

#include <fcntl.h>
#include <sys/stat.h>

json_t *output_tail(int file, off_t size, json_int_t lines)
{
    off_t from = size > OUTPUT_MOST_BYTES ? size - OUTPUT_MOST_BYTES : 0;
    char *text = NEW_LIST(char, (size_t)(size - from));
    ssize_t length = pread(file, text, (size_t)(size - from), from), start = length;

    if (length < 0)
        return fail("%s", strerror(errno));
    for (; start > 0 && lines > 0; start--) {
        if (text[start - 1] == '\n' && start < length && --lines == 0)
            break;
        /* No byte of UTF-8, and so shown as U+FFFD. */
        if (!text[start - 1])
            text[start - 1] = '\xff';
    }
    return pack("{so sI sb}", "text", render_text(text + start), "bytes", (json_int_t)size, "cut",
                from + start > 0);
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

uid_t output_reader(const struct query *query, const struct tenancy_tenant *tenant, uid_t owner)
{
    bool granted = tenant &&
                   (tenant->admins_read_output.place.line ? tenant->admins_read_output.value
                                                          : query->policy->admins_read_output) &&
                   query_sight(query, tenant) == SEES_ALL;

    return granted || query->is_platform_admin ? owner : query->user.uid;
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
