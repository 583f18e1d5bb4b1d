/* Each task of a step tells its rank through PMIx, and prints what the next one told. */
#include <pmix.h>
#include <stdio.h>

int main(void)
{
    pmix_proc_t self;
    pmix_proc_t peer;
    pmix_value_t *size = NULL;
    pmix_value_t *heard = NULL;

    if (PMIx_Init(&self, NULL, 0) != PMIX_SUCCESS)
        return 1;
    pmix_value_t told = {.type = PMIX_UINT32, .data.uint32 = self.rank};
    peer = self;
    peer.rank = PMIX_RANK_WILDCARD;
    if (PMIx_Get(&peer, PMIX_JOB_SIZE, NULL, 0, &size) != PMIX_SUCCESS ||
        PMIx_Put(PMIX_GLOBAL, "told", &told) != PMIX_SUCCESS || PMIx_Commit() != PMIX_SUCCESS ||
        PMIx_Fence(NULL, 0, NULL, 0) != PMIX_SUCCESS)
        return 2;
    peer.rank = (self.rank + 1) % size->data.uint32;
    if (PMIx_Get(&peer, "told", NULL, 0, &heard) != PMIX_SUCCESS)
        return 3;
    printf("rank %u hears %u\n", self.rank, heard->data.uint32);
    return PMIx_Fence(NULL, 0, NULL, 0) != PMIX_SUCCESS || PMIx_Finalize(NULL, 0) != PMIX_SUCCESS;
}
