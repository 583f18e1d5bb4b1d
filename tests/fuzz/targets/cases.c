/* A file for stenant test. It has a fault with a place, or each of its tests can be run. */
#include "../fuzz.h"

#include "judge/cases.h"

void fuzz_one(char *text, size_t size, struct tenancy_arena *arena)
{
    struct test_cases cases = {0};
    struct tenancy_notes notes = {0};

    (void)arena;
    MUST(test_cases_read(&cases, as_file(text, size), &notes));
    check_notes(&notes);
    MUST(notes.faults || cases.count);
    for (size_t i = 0; !notes.faults && i < cases.count; i++) {
        const struct test_case *test = &cases.items[i];
        struct tenancy_user user = {.name = test->user};
        struct tenancy_submission submission = {0};

        MUST(test->user && test->line && test->expect <= EXPECT_REFUSED);
        MUST(!tenancy_submission_read(&submission, &(struct tenancy_command){.words = test->words,
                                                                             .script = test->script,
                                                                             .user = &user}));
        for (size_t j = 0; j < test->gets_count; j++)
            MUST(test->gets[j].name && test->gets[j].value);
        tenancy_submission_clear(&submission);
    }
    tenancy_notes_clear(&notes);
}
