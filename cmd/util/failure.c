#include "util/failure.h"

#include "api/verb.h"
#include "base/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local char message[TENANCY_CAUSE_SIZE];

bool fail(const char *format, ...)
{
    char text[sizeof(message)];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    memcpy(message, text, strlen(text) + 1);
    return false;
}

const char *failure(void)
{
    return message;
}

void *must(void *allocated)
{
    if (!allocated)
        exit(trouble("out of memory"));
    return allocated;
}
