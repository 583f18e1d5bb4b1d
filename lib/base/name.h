/* What may be the name of an account, a user and the like. */
#ifndef TENANCY_BASE_NAME_H
#define TENANCY_BASE_NAME_H

enum tenancy_name_kind {
    TENANCY_PLAIN_NAME,   /* letters, digits and . _ -, not first . or -; at most 64 */
    TENANCY_ACCOUNT_NAME, /* the same, returned in lower case */
    TENANCY_USER_NAME,    /* also @ $ + \ and letters beyond ASCII, as directories have them */
    TENANCY_GROUP_NAME,   /* also inner spaces */
    TENANCY_QOS_NAME,     /* any that can be typed, but for a comma; returned in lower case */
};

/* NULL, or why `text` is no such name, as words to follow it: "is empty". */
const char *tenancy_name_trouble(const char *text, enum tenancy_name_kind kind);

#endif
