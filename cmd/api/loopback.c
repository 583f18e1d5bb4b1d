#include "api/remote.h"

#include <netdb.h>
#include <netinet/tcp.h>

enum {
    WORD_DIGITS = 8,
};

static struct in6_addr mapped(struct in_addr address)
{
    return (struct in6_addr){.s6_addr32 = {0, 0, htonl(0xffff), address.s_addr}};
}

struct in6_addr address_of(const struct sockaddr *address)
{
    return address->sa_family == AF_INET
               ? mapped(((const struct sockaddr_in *)(const void *)address)->sin_addr)
               : ((const struct sockaddr_in6 *)(const void *)address)->sin6_addr;
}

bool address_is_loopback(const struct in6_addr *address)
{
    return IN6_IS_ADDR_LOOPBACK(address) ||
           (IN6_IS_ADDR_V4MAPPED(address) && address->s6_addr[12] == IN_LOOPBACKNET);
}

bool host_is_loopback(const char *host)
{
    struct addrinfo *found = NULL;
    char bare[NI_MAXHOST];

    host += *host == '[';
    snprintf(bare, sizeof(bare), "%.*s", (int)strcspn(host, "]"), host);
    if (getaddrinfo(bare, NULL, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found) != 0)
        return false;
    bool all = true;
    for (const struct addrinfo *each = found; each; each = each->ai_next) {
        struct in6_addr address = address_of(each->ai_addr);
        all &= address_is_loopback(&address);
    }
    freeaddrinfo(found);
    return all;
}

/* The kernel prints each word of an address as the number that it is on this machine. */
static struct in6_addr read_address(const char *digits)
{
    struct in6_addr address = {0};
    size_t count = strlen(digits) / WORD_DIGITS;

    for (size_t i = 0; i < count; i++) {
        char word[WORD_DIGITS + 1] = "";
        memcpy(word, digits + i * WORD_DIGITS, WORD_DIGITS);
        address.s6_addr32[i] = (uint32_t)strtoul(word, NULL, 16);
    }
    return count == 1 ? mapped((struct in_addr){address.s6_addr32[0]}) : address;
}

/* Listening sockets come first in such a table. */
static void search(const char *table, unsigned port, uid_t expected, struct port_holder *holder)
{
    FILE *in = fopen(table, "re");
    char line[256], digits[4 * WORD_DIGITS + 1], its_port[5], state[3], user[11];

    while (in && fgets(line, sizeof(line), in)) {
        if (sscanf(line, "%*s %32[0-9A-F]:%4s %*s %2s %*s %*s %*s %10s", digits, its_port, state,
                   user) != 4)
            continue;
        if (strtol(state, NULL, 16) != TCP_LISTEN)
            break;
        struct in6_addr address = read_address(digits);
        bool is_public = !digits[strspn(digits, "0")];
        if (strtoul(its_port, NULL, 16) != port || !(is_public || address_is_loopback(&address)))
            continue;
        uid_t uid = (uid_t)strtoul(user, NULL, 10);
        holder->exists = true;
        holder->is_public |= is_public;
        if (uid != 0 && uid != expected) {
            holder->is_foreign = true;
            holder->uid = uid;
        }
    }
    if (in)
        fclose(in);
}

struct port_holder loopback_holder(unsigned port, uid_t expected)
{
    struct port_holder holder = {0};

    search("/proc/net/tcp", port, expected, &holder);
    search("/proc/net/tcp6", port, expected, &holder);
    return holder;
}
