#include "reports/exposition.h"

#define METRIC_ROW(name, help, ...) {#name, help, {__VA_ARGS__}},
static const struct {
    const char *name, *help;
    const char *labels[3];
} metrics[] = {METRICS(METRIC_ROW)};

static void put_escaped(FILE *out, const char *text)
{
    for (; text && *text; text++) {
        if (strchr("\\\"\n", *text))
            fputc('\\', out);
        fputc(*text == '\n' ? 'n' : *text, out);
    }
}

void expose(struct exposition *exposition, enum metric metric, struct labels labels, double value)
{
    const char *const *names = metrics[metric].labels;
    struct writing *lines = &exposition->metrics[metric];
    FILE *out = lines->out ? lines->out : writing_begin(lines);
    fprintf(out, "tenancy_%s", metrics[metric].name);
    for (size_t i = 0; i < COUNT_OF(labels.values) && names[i]; i++) {
        fprintf(out, "%c%s=\"", i ? ',' : '{', names[i]);
        put_escaped(out, labels.values[i]);
        fputc('"', out);
    }
    fprintf(out, "%s %.16g\n", names[0] ? "}" : "", value);
}

void exposition_write(struct exposition *exposition, FILE *out)
{
    for (size_t metric = 0; metric < COUNT_OF(metrics); metric++) {
        const char *name = metrics[metric].name;
        if (exposition->metrics[metric].out)
            fprintf(out, "# HELP tenancy_%s %s\n# TYPE tenancy_%s %s\n%s", name,
                    metrics[metric].help, name,
                    same_text(strrchr(name, '_'), "_total") ? "counter" : "gauge",
                    writing_end(&exposition->metrics[metric]));
    }
}
