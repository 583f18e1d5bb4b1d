/* A program as a user of libtenancy would write it: library POLICY USER GROUP [OPTION...] */
#include <stdio.h>
#include <tenancy.h>

int main(int argc, char **argv)
{
    tenancy_t *tenancy = argc > 3 ? tenancy_open(argv[1]) : NULL;
    const char *text = NULL;

    if (!tenancy)
        return 3;
    for (size_t i = 0; (text = tenancy_open_fault(tenancy, i)); i++)
        puts(text);
    const char *groups[] = {argv[3], NULL};
    tenancy_answer_t *answer = tenancy_judge(tenancy, argv[2], groups, (const char **)argv + 4);
    tenancy_close(tenancy);
    if (!answer)
        return 3;
    for (size_t i = 0; (text = tenancy_answer_message(answer, i)); i++)
        puts(text);
    if (tenancy_answer_account(answer))
        printf("account %s\n", tenancy_answer_account(answer));
    enum tenancy_result result = tenancy_answer_result(answer);
    tenancy_answer_free(answer);
    return TENANCY_RESULT_ADMITTED - (int)result;
}
