#include "admit/rules/licenses.h"

#include "base/text.h"

bool license_take(const char **list, struct span *name, uint64_t *count)
{
    if (!*list || !*(*list += strspn(*list, ",;|")))
        return false;
    *name = (struct span){*list, strcspn(*list, ",;|:=*")};
    const char *at = *list + name->length;
    *count = 1;
    if (*at && strchr(":=*", *at)) {
        at += 1 + strspn(at + 1, " +");
        text_take_number(&at, count);
    }
    *list = at + strcspn(at, ",;|");
    return true;
}

bool task_license_take(const char **list, struct span *name, uint64_t *count)
{
    static const char prefix[] = "license/";

    if (!*list || !(*list = strstr(*list, prefix)))
        return false;
    *list += strlen(prefix);
    return license_take(list, name, count);
}
