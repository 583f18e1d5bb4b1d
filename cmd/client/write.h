/* Changes Slurm's accounting. */
#ifndef STENANT_CLIENT_WRITE_H
#define STENANT_CLIENT_WRITE_H

#include "client/tree.h"

enum action {
    ACTION_KEEP, /* nothing changes in Slurm */
    ACTION_ADD,
    ACTION_CHANGE,
    ACTION_REMOVE,
};

/* What becomes of one association, or of a QOS: see tree_qos(). */
struct write {
    enum action action;
    const char *key, *cluster, *account, *user;
    const char *organization; /* of a new account; NULL: its own name */
    uint32_t id;              /* of what is changed or removed */
    int depth;                /* of an account: how far below root it will be */
    json_t *set;              /* as an association's settings; null clears one */
    bool is_default;          /* it is to be its user's default */
    bool stays_default;       /* it goes as their default, since they have no other */
};

/* As one transaction, on what `tree` shows. Each kind of write is made in the order given. False,
 * with failure(), after rolling back. */
bool write_all(struct dbd *dbd, struct tree *tree, const struct write *writes, size_t count);
/* Likewise, but it only makes the new QOS, with no settings. Nothing can refer to one before that
 * is committed and the tree is read again. */
bool write_qos_names(struct dbd *dbd, struct tree *tree, const struct write *writes, size_t count);

/* Likewise, but it only makes slurmdbd know their users, who can do nothing by that. */
bool write_users(struct dbd *dbd, struct tree *tree, const struct write *writes, size_t count);

#endif
