/* Times the loader on a policy, in turns with a loop that only takes libyaml's events. */
#include "load/load.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <yaml.h>

enum {
    ROUNDS = 31,
};

static double now_ms(void)
{
    struct timespec time;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static bool take_events(const struct tenancy_source *source)
{
    yaml_parser_t parser;
    yaml_event_t event;
    bool ended = false;

    if (!yaml_parser_initialize(&parser))
        return false;
    yaml_parser_set_input_string(&parser, (const unsigned char *)source->text, source->size);
    while (!ended && yaml_parser_parse(&parser, &event)) {
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return ended;
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *times)
{
    qsort(times, ROUNDS, sizeof(*times), compare_times);
    return times[ROUNDS / 2];
}

int main(int argc, char **argv)
{
    struct tenancy_sources sources = {0};
    struct tenancy_notes notes = {0};
    double bare[ROUNDS];
    double whole[ROUNDS];
    size_t bytes = 0;

    if (argc != 3 || tenancy_sources_read(&sources, argv[2], &notes) != TENANCY_LOADED)
        return EXIT_FAILURE;
    for (size_t i = 0; i < ROUNDS; i++) {
        double start = now_ms();
        bool taken = take_events(sources.items);
        bare[i] = now_ms() - start;

        start = now_ms();
        struct tenancy_policy *policy = tenancy_policy_parse(&sources, &notes);
        whole[i] = now_ms() - start;
        if (!taken || !policy) {
            fprintf(stderr, "%s\n", notes.count ? notes.items[0].line : "it is not YAML");
            return EXIT_FAILURE;
        }
        bytes = policy->arena.bytes;
        tenancy_policy_free(policy);
    }
    printf("%-28s %8.1f %11.1f %10.1f %6.2f %10.1f\n", argv[1], (double)sources.items[0].size / 1e6,
           median(bare), median(whole), median(whole) / median(bare), (double)bytes / 1e6);
    return EXIT_SUCCESS;
}
