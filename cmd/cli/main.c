/* stenant: finds the verb and reads its options. */
#include "config.h"

#include "api/form.h"
#include "client/visitors.h"
#include "session/session.h"
#include "util/file.h"

#include <getopt.h>
#include <locale.h>
#include <signal.h>

/* The linker gathers every VERB() between these two. */
extern const struct verb *const verbs_begin[] __asm__("__start_verbs");
extern const struct verb *const verbs_end[] __asm__("__stop_verbs");

enum {
    OPTION_OWN = 256, /* plus its index in the verb's table */
    OPTION_POLICY = OPTION_OWN + VERB_MAX_OPTIONS,
    OPTION_JSON,
};

static void print_usage(FILE *out, const struct verb *verb)
{
    fprintf(out, "Usage: stenant %s [OPTION...]%s%s\n", verb->name, verb->operands ? " " : "",
            verb->operands ? verb->operands : "");
}

enum exit_status wrong_usage(const struct call *call, const char *format, ...)
{
    trouble("%s", TEXT_OF_ARGUMENTS(format));
    print_usage(stderr, call->verb);
    fprintf(stderr, "See 'stenant %s --help'.\n", call->verb->name);
    return EXIT_TROUBLE;
}

static void print_option(const char *name, const char *argument, const char *help)
{
    int width = printf("  --%s %s", name, argument ? argument : "");
    printf("%*s%s\n", width < 23 ? 24 - width : 1, "", help);
}

static void print_verb_help(const struct call *call)
{
    const struct verb *verb = call->verb;
    print_usage(stdout, verb);
    printf("%s\n\n", verb->summary);
    for (const struct verb_option *option = call->options; option->name; option++)
        print_option(option->name, option->argument, option->help);
    print_option("policy", "FILE", "the policy, in place of tenancy.yaml beside slurm.conf");
    if (verb->prints_data)
        print_option("json", NULL, "print JSON");
}

/* The first verb by name after `name`. */
static const struct verb *verb_after(const char *name)
{
    const struct verb *next = NULL;

    for (const struct verb *const *verb = verbs_begin; verb != verbs_end; verb++)
        if (strcmp((*verb)->name, name) > 0 && (!next || strcmp((*verb)->name, next->name) < 0))
            next = *verb;
    return next;
}

static void print_help(FILE *out)
{
    fputs("Usage: stenant VERB [OPTION...]\nMulti-tenant policy for Slurm.\n\n", out);
    for (const struct verb *verb = verb_after(""); verb; verb = verb_after(verb->name))
        fprintf(out, "  %-12s%s\n", verb->name, verb->summary);
    fputs("\nSee 'stenant VERB --help', stenant(1) and tenancy.yaml(5).\n", out);
}

static void list_for_getopt(const struct call *call, struct option *options)
{
    for (int i = 0; call->options[i].name; i++)
        *options++ = (struct option){call->options[i].name,
                                     call->options[i].argument ? required_argument : no_argument,
                                     NULL, OPTION_OWN + i};
    if (call->verb->prints_data)
        *options++ = (struct option){"json", no_argument, NULL, OPTION_JSON};
    *options++ = (struct option){"policy", required_argument, NULL, OPTION_POLICY};
    *options = (struct option){"help", no_argument, NULL, 'h'};
}

/* argv[0] is the verb, and argv[-1] the program. */
static enum exit_status run_verb(const struct verb *verb, int argc, char **argv)
{
    struct call call = {
        .verb = verb, .policy_path = conf_path("tenancy.yaml"), .command_line = argv - 1};
    struct option options[VERB_MAX_OPTIONS + 4] = {0};

    call.installed_policy_path = call.policy_path;
    list_options(&call);
    list_for_getopt(&call, options);
    for (int found; (found = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        char letter[] = {'-', (char)optopt, '\0'};
        switch (found) {
        case 'h':
            print_verb_help(&call);
            return EXIT_YES;
        case ':':
            return wrong_usage(&call, "%s needs a value", tenancy_say_text(argv[optind - 1]).text);
        case '?':
            return wrong_usage(
                &call, "unknown option %s",
                tenancy_say_text(optopt > 0 && optopt < 256 ? letter : argv[optind - 1]).text);
        case OPTION_JSON:
            call.json = true;
            break;
        case OPTION_POLICY:
            call.policy_path = optarg;
            call.policy_given = true;
            break;
        default:
            found -= OPTION_OWN;
            call.values[found] = optarg ? optarg : "";
            call.all_values[found] = call.all_values[found] ? call.all_values[found] : NEW_ARRAY;
            append(call.all_values[found], render_text(optarg));
        }
    }
    call.operands = argv + optind;
    call.operand_count = argc - optind;
    if (call.operand_count && !verb->operands)
        return wrong_usage(&call, "unexpected argument '%s'", tenancy_say_text(argv[optind]).text);
    struct session session = {0};
    if (verb->in_session)
        return session_close(&session, verb->in_session(&call, &session));
    return (verb->run ? verb->run : run_form)(&call);
}

static enum exit_status run(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_TROUBLE;
    }
    if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
        print_help(stdout);
        return EXIT_YES;
    }
    if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V")) {
        puts("stenant (" PACKAGE_NAME ") " PACKAGE_VERSION);
        return EXIT_YES;
    }
    for (const struct verb *const *verb = verbs_begin; verb != verbs_end; verb++)
        if (strcmp((*verb)->name, argv[1]) == 0)
            return run_verb(*verb, argc - 1, argv + 1);
    return trouble("unknown verb '%s'; see 'stenant --help'", tenancy_say_text(argv[1]).text);
}

/* An answer with a part left out would pass for a whole one. */
static void *allocate_or_end(size_t size)
{
    return must(malloc(size));
}

int main(int argc, char **argv)
{
    json_set_alloc_funcs(allocate_or_end, free);
    setlocale(LC_CTYPE, "");
    signal(SIGCHLD, SIG_DFL);
    visitors_stand_in();
    enum exit_status status = run(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        status = trouble("cannot write the output: %s", strerror(errno));
    return (int)status;
}
