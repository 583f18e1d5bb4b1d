#include "admit/size/pool.h"

#include "base/list.h"

enum {
    MAX_LENGTH = 512, /* it is read once for each node */
};

#define OPERATORS "&,|()[]"

/* Operands joined by one kind of operator. Releases of Slurm differ on a&b|c, so a mix is taken to
 * allow whatever has any of its operands. */
struct group {
    bool all;
    bool any;
    bool has_or;
};

static void add_operand(struct group *group, bool value)
{
    group->all = group->all && value;
    group->any = group->any || value;
}

static bool value_of(const struct group *group)
{
    return group->has_or ? group->any : group->all;
}

bool constraint_allows(const char *constraint, const char *features)
{
    struct group groups[3] = {{.all = true}};
    size_t depth = 0;

    /* With a count, as in a*2, the job's other nodes may be any. */
    if (strnlen(constraint, MAX_LENGTH + 1) > MAX_LENGTH || strpbrk(constraint, "* \t"))
        return true;

    for (const char *next = constraint; *next; next++) {
        if (*next == '(' || *next == '[') {
            if (++depth == sizeof(groups) / sizeof(groups[0]))
                return true;
            groups[depth] = (struct group){.all = true};
        } else if (*next == ')' || *next == ']') {
            if (depth-- == 0)
                return true;
            add_operand(&groups[depth], value_of(&groups[depth + 1]));
        } else if (*next == '|') {
            groups[depth].has_or = true;
        } else if (*next != '&' && *next != ',') {
            struct span name = {next, strcspn(next, OPERATORS)};
            add_operand(&groups[depth], list_has(features, name));
            next += name.length - 1;
        }
    }
    return depth > 0 || value_of(&groups[0]);
}

bool constraints_allow(const struct tenancy_request *job, const char *features)
{
    return !job->constraint || constraint_allows(job->constraint, features) ||
           (job->prefer && constraint_allows(job->prefer, features));
}

bool constraint_has_term(const char *constraint, const char *term)
{
    size_t length = strlen(term);
    size_t depth = 0;
    bool has = false;

    for (const char *at = constraint; *at; at++) {
        if (!depth && (at == constraint || at[-1] == '&' || at[-1] == ',') &&
            !strncmp(at, term, length) && strchr("&,", at[length]))
            has = true;
        if (*at == '(' || *at == '[')
            depth++;
        else if (*at == ')' || *at == ']')
            depth -= depth > 0;
        else if (*at == '|' && !depth)
            has = false;
    }
    return has;
}
