/* A name service that finds user uN, of uid 100000 + N, without a search, as a directory with an
 * index does. Each look-up in /etc/passwd reads the file from its start. */
#include <nss.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): glibc chooses the names */
nss_getpwnam_r _nss_numbered_getpwnam_r;

enum nss_status _nss_numbered_getpwnam_r(const char *name, struct passwd *user, char *buffer,
                                         size_t size, int *error)
{
    char *end = NULL;
    uid_t number = *name == 'u' ? (uid_t)strtoul(name + 1, &end, 10) : 0;

    *error = 0;
    if (!end || end == name + 1 || *end)
        return NSS_STATUS_NOTFOUND;
    snprintf(buffer, size, "%s", name);
    *user = (struct passwd){buffer, "x", 100000 + number, 100, "", "/", "/bin/sh"};
    return NSS_STATUS_SUCCESS;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
