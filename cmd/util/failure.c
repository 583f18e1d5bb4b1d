#include "util/failure.h"

#include "util/util.h"

static struct failure last;

void *fail(const char *format, ...)
{
    return fail_as(API_UNAVAILABLE, "%s", TEXT_OF_ARGUMENTS(format));
}

void *fail_as(enum api_status status, const char *format, ...)
{
    const char *text = TEXT_OF_ARGUMENTS(format);

    snprintf(last.text, sizeof(last.text), "%s", text);
    last.status = status;
    return NULL;
}

const char *failure(void)
{
    return last.text;
}

enum api_status failure_status(void)
{
    return last.status;
}

struct failure failure_save(void)
{
    return last;
}

void failure_restore(const struct failure *saved)
{
    last = *saved;
}

enum exit_status trouble(const char *format, ...)
{
    fflush(stdout);
    fprintf(stderr, "stenant: %s\n", TEXT_OF_ARGUMENTS(format));
    return EXIT_TROUBLE;
}

enum exit_status failed(void)
{
    trouble("%s", last.text);
    return last.status == API_FORBIDDEN || last.status == API_CONFLICT || last.status == API_REFUSED
               ? EXIT_NO
               : EXIT_TROUBLE;
}

void *must(void *allocated)
{
    if (allocated)
        return allocated;
    fputs("stenant: out of memory\n", stderr);
    exit(EXIT_TROUBLE);
}
