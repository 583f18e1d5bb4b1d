#include "books/events.h"

#include "util/child.h"

#include <sys/stat.h>

bool hook_usable(const char *program)
{
    struct stat status;

    if (stat(program, &status) != 0 || access(program, X_OK) != 0)
        return fail("cannot run %s: %s", program, strerror(errno));
    return !(status.st_mode & S_IWOTH) || fail("anyone can change %s, so it is not run", program);
}

bool hook_run(const char *program, const json_t *event, int seconds)
{
    SCRATCH_SCOPE;
    struct program hook = {.words = (const char *[]){program, NULL},
                           .input = textf("%s\n", json_text(event, JSON_COMPACT)),
                           .seconds = seconds};
    int status = hook_usable(program) ? program_run(&hook, NULL) : -1;

    return status == 0 || (status > 0 && fail("%s exited with %d", program, status));
}