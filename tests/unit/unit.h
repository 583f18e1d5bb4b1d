/* The main() of a unit test: UNIT_MAIN("suite", test, test, ...). */
#ifndef TENANCY_TESTS_UNIT_H
#define TENANCY_TESTS_UNIT_H

#include <check.h>
#include <stdlib.h>
#include <string.h>

#undef fail /* Check's, which would hide that of cmd/util */

#define assert_has(text, part)                                                                     \
    ck_assert_msg(strstr((text), (part)), "expected \"%s\" in \"%s\"", (part), (text))

static inline int unit_run(const char *name, const TTest *const *tests, size_t count)
{
    Suite *suite = suite_create(name);
    TCase *cases = tcase_create(name);

    /* Only there to end a hang: a slow machine must not fail a test. */
    tcase_set_timeout(cases, 300);
    for (size_t i = 0; i < count; i++)
        tcase_add_test(cases, tests[i]);
    suite_add_tcase(suite, cases);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

#define UNIT_MAIN(name, ...)                                                                       \
    int main(void)                                                                                 \
    {                                                                                              \
        const TTest *const tests[] = {__VA_ARGS__, NULL};                                          \
        size_t count = 0;                                                                          \
        while (tests[count])                                                                       \
            count++;                                                                               \
        return unit_run(name, tests, count);                                                       \
    }

#endif
