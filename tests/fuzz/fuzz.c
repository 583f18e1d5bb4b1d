/* libFuzzer's entry points. */
#include "fuzz.h"

#include "api/verb.h"

#include <ctype.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    SCRATCH_SCOPE;
    struct tenancy_arena arena = {0};
    char *text = calloc(size + 1, 1); /* not in the arena, where ASan would miss an overrun */

    MUST(text);
    memcpy(text, data, size);
    fuzz_one(text, size, &arena);
    notes_keep(0);
    tenancy_arena_free(&arena);
    free(text);
    return 0;
}

_Noreturn void broken(const char *file, int line, const char *property, const char *a,
                      const char *b)
{
    fprintf(stderr, "%s:%d: it does not hold that %s\n%s\n%s\n", file, line, property, a, b);
    abort();
}

const char *as_file(const char *bytes, size_t size)
{
    static char path[32];
    static int fd = -1;

    if (fd < 0) {
        fd = memfd_create("input", MFD_CLOEXEC);
        snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
    }
    MUST(ftruncate(fd, 0) == 0 && pwrite(fd, bytes, size, 0) == (ssize_t)size);
    return path;
}

static bool in_word(uint8_t byte)
{
    return isalnum(byte) || byte == '_';
}

static bool in_line(uint8_t byte)
{
    return byte != '\n';
}

static bool in_item(uint8_t byte)
{
    return !strchr(",{}[]\n", byte);
}

static struct span pick(const uint8_t *data, size_t size, bool (*inside)(uint8_t), unsigned *seed)
{
    size_t start = (size_t)rand_r(seed) % size;
    size_t end = start;

    while (start && inside(data[start - 1]))
        start--;
    while (end < size && inside(data[end]))
        end++;
    return (struct span){(const char *)data + start, end - start};
}

/* Most changes of single bytes end at the syntax. So three times in four, a whole word, item or
 * line gives way to another from the input, or to an awkward one. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    static bool (*const kinds[])(uint8_t) = {in_word, in_word, in_word, in_item, in_item, in_line};
    static const char *const awkward[] = {
        "",
        "0",
        "1",
        "-1",
        "3",
        "17",
        "65534",
        "2147483647",
        "4294967296",
        "9223372036854775807",
        "18446744073709551615",
        "null",
        "unlimited",
        "unset",
        "[]",
        "{}",
        "..",
        "/",
        "\"\"",
        "\"a\\nb\\e\"",
        "${USER}",
        "%00",
        "\xc2\xa0",
        "true",
        "@",
    };
    size_t kind = (size_t)rand_r(&seed) % (COUNT_OF(kinds) + 2);
    char copy[256];

    if (!size || kind >= COUNT_OF(kinds))
        return LLVMFuzzerMutate(data, size, room);
    struct span old = pick(data, size, kinds[kind], &seed);
    struct span new = pick(data, size, kinds[kind], &seed);
    if (rand_r(&seed) % 3 == 0) {
        new.text = awkward[(size_t)rand_r(&seed) % COUNT_OF(awkward)];
        new.length = strlen(new.text);
    }
    if (new.length > sizeof(copy) || size - old.length + new.length > room)
        return LLVMFuzzerMutate(data, size, room);

    size_t start = (size_t)(old.text - (const char *)data);
    memcpy(copy, new.text, new.length);
    memmove(data + start + new.length, data + start + old.length, size - start - old.length);
    memcpy(data + start, copy, new.length);
    return size - old.length + new.length;
}
