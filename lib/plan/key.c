#include "plan/key.h"

#include "base/why.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <nettle/base16.h>
#include <nettle/hmac.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MIN_BYTES = 32,
    MAX_BYTES = 4096,
};

/* By Nettle, which inside slurmctld needs no memory, no configuration and no exit handler. */
void key_mac(const struct tenancy_signing_key *key, const char *text, size_t length,
             char mac[TENANCY_MAC_DIGITS + 1])
{
    struct hmac_sha256_ctx hmac;
    uint8_t bytes[SHA256_DIGEST_SIZE];

    hmac_sha256_set_key(&hmac, sizeof(key->secret), key->secret);
    hmac_sha256_update(&hmac, length, (const uint8_t *)text);
    hmac_sha256_digest(&hmac, sizeof(bytes), bytes);
    explicit_bzero(&hmac, sizeof(hmac));
    base16_encode_update(mac, sizeof(bytes), bytes);
    mac[TENANCY_MAC_DIGITS] = '\0';
}

static bool check_file(int fd, const char *path, uid_t slurm_user, struct tenancy_cause *trouble)
{
    struct stat file;
    if (fstat(fd, &file) != 0)
        return because(trouble, "cannot read %s: %m", path);
    if (!S_ISREG(file.st_mode))
        return because(trouble, "%s is not a regular file", path);
    if (file.st_uid != 0 && file.st_uid != slurm_user)
        return because(trouble, "%s belongs to uid %u; chown it to SlurmUser", path, file.st_uid);
    if (file.st_mode & (S_IRWXG | S_IRWXO))
        return because(trouble, "%s is open to other users (mode %04o); replace it, with mode 0600",
                       path, file.st_mode & ALLPERMS);
    return true;
}

static bool derive(const char *text, size_t length, const char *path,
                   struct tenancy_signing_key *key, struct tenancy_cause *trouble)
{
    if (length > MAX_BYTES)
        return because(trouble, "%s is longer than %d bytes, and so is no key", path, MAX_BYTES);
    /* Editors and configuration managers add and drop line ends. */
    while (length > 0 && (text[length - 1] == '\n' || text[length - 1] == '\r'))
        length--;
    if (length < MIN_BYTES)
        return because(trouble,
                       "%s is %s: a key has %d bytes or more; remove it and run 'stenant init'",
                       path, length ? "too short" : "empty", MIN_BYTES);

    struct sha256_ctx hash;
    char mac[TENANCY_MAC_DIGITS + 1];
    sha256_init(&hash);
    sha256_update(&hash, length, (const uint8_t *)text);
    sha256_digest(&hash, sizeof(key->secret), key->secret);
    explicit_bzero(&hash, sizeof(hash));
    key_mac(key, "id", 2, mac);
    memcpy(key->id, mac, TENANCY_KEY_ID_DIGITS);
    return true;
}

bool tenancy_key_load(const char *path, uid_t slurm_user, struct tenancy_signing_key *key,
                      struct tenancy_cause *trouble)
{
    *key = (struct tenancy_signing_key){0};
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0 && errno == ENOENT)
        return because(trouble,
                       "%s is missing; 'stenant init' makes it on the controller, and every node "
                       "needs a copy",
                       path);
    if (fd < 0)
        return because(trouble, "cannot read %s: %m; it must belong to SlurmUser", path);

    char text[MAX_BYTES + 1];
    bool loaded = check_file(fd, path, slurm_user, trouble);
    if (loaded) {
        ssize_t length = read(fd, text, sizeof(text));
        loaded = length >= 0 && derive(text, (size_t)length, path, key, trouble);
        if (length < 0)
            because(trouble, "cannot read %s: %m", path);
    }
    explicit_bzero(text, sizeof(text));
    close(fd);
    return loaded;
}

bool tenancy_key_create(const char *path, uid_t slurm_user, struct tenancy_cause *trouble)
{
    char draft[PATH_MAX];
    if (snprintf(draft, sizeof(draft), "%s-XXXXXX", path) >= (int)sizeof(draft))
        return because(trouble, "cannot create the key: its path is too long");

    unsigned char bytes[MIN_BYTES];
    char text[2 * MIN_BYTES + 1];
    if (getrandom(bytes, sizeof(bytes), 0) != (ssize_t)sizeof(bytes))
        return because(trouble, "cannot create %s: no random bytes: %m", path);
    base16_encode_update(text, sizeof(bytes), bytes);
    text[sizeof(text) - 1] = '\n';

    /* The controller may look at any moment, so the key appears whole. */
    int fd = mkostemp(draft, O_CLOEXEC);
    bool made = fd >= 0 && write(fd, text, sizeof(text)) == (ssize_t)sizeof(text) &&
                fchown(fd, slurm_user, (gid_t)-1) == 0 && fsync(fd) == 0 && link(draft, path) == 0;
    if (!made)
        because(trouble, "cannot create %s: %m", path);
    if (fd >= 0) {
        unlink(draft);
        close(fd);
    }
    explicit_bzero(bytes, sizeof(bytes));
    explicit_bzero(text, sizeof(text));
    return made;
}
