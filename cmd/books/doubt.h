/* Books that were put back may lack debits and lowered grants. They are in doubt until a person has
 * looked at them and applied the policy. False comes with failure(). */
#ifndef STENANT_BOOKS_DOUBT_H
#define STENANT_BOOKS_DOUBT_H

#include "books/store.h"

#define DOUBT_CONSEQUENCE "no balance rises until 'stenant apply'"
#define DOUBT_MEMO "doubt"

static inline bool doubt_raise(struct store *store)
{
    json_auto_t *memo = pack("{sI}", "since", (json_int_t)time(NULL));

    return store_remember(store, DOUBT_MEMO, memo);
}

static inline bool doubt_end(struct store *store)
{
    return store_run(store, "DELETE FROM memo WHERE name = '" DOUBT_MEMO "'", NULL);
}

#endif
