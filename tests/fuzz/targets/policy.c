/* A policy's main file, then after a form feed each a part and an overlay. It loads or has a fault
 * with a place; what loads can be linted and can judge jobs; and Windows's line ends and byte order
 * mark change nothing. */
#include "../fuzz.h"

#include "load/keys/reader.h"
#include "load/lint/lint.h"
#include "model/overlay.h"

static void check_policy(const struct tenancy_policy *policy)
{
    for (size_t i = 0; i < policy->tenant_count; i++) {
        const struct tenancy_tenant *tenant = &policy->tenants[i];

        MUST(!tenancy_name_trouble(tenant->account.name, TENANCY_ACCOUNT_NAME));
        MUST(tenancy_map_find(&policy->accounts, tenant->account.name) == &tenant->account);
        MUST(tenant->id && tenant->roles.count >= 2);
        for (size_t j = 0; j < tenant->member_count; j++) {
            const struct tenancy_member *member = &tenant->members[j];
            const struct tenancy_member *entry = tenancy_map_find(
                member->is_group ? &policy->group_entries : &policy->user_entries, member->name);

            while (entry && entry->tenant != tenant)
                entry = entry->next;
            MUST(entry == member);
            MUST(member->role >= tenant->roles.items &&
                 member->role < tenant->roles.items + tenant->roles.count);
        }
    }
}

static void add_file(struct tenancy_sources *sources, const char *name, struct span file,
                     bool windows)
{
    char *bytes = tenancy_arena_alloc(&sources->arena, 2 * file.length + 4, 1);
    char *end = stpcpy(bytes, windows ? "\xef\xbb\xbf" : "");

    for (size_t i = 0; i < file.length; i++) {
        if (windows && file.text[i] == '\n')
            *end++ = '\r';
        *end++ = file.text[i];
    }
    MUST(tenancy_sources_add(sources, name, bytes, (size_t)(end - bytes)));
}

static bool load(const char *text, size_t size, bool windows, struct record *record)
{
    static const char *const names[] = {"p", "p.d/part", ("p.d/" TENANCY_OVERLAY_FILE)};
    struct tenancy_sources sources = {0};
    struct tenancy_notes notes = {0};

    for (size_t i = 0, at = 0; i < COUNT_OF(names) && at <= size; i++) {
        const char *end = memchr(text + at, '\f', size - at);
        struct span file = {text + at, end ? (size_t)(end - text) - at : size - at};
        add_file(&sources, names[i], file, windows);
        at += file.length + 1;
    }
    struct tenancy_policy *policy = tenancy_policy_parse(&sources, &notes);
    tenancy_sources_clear(&sources);
    MUST(!policy == (notes.faults > 0));
    record_clear(record);
    if (policy) {
        check_policy(policy);
        tenancy_policy_lint(policy, site()->facts, &notes);
        judge_some(policy, size / 8 % 4 ? site()->facts : NULL, size, record);
    }
    check_notes(&notes);
    record_notes(record, &notes);
    tenancy_notes_clear(&notes);
    tenancy_policy_free(policy);
    return policy;
}

void fuzz_one(char *text, size_t size, struct tenancy_arena *arena)
{
    static struct record plain, windows;

    (void)arena;
    if (!load(text, size, false, &plain) || strlen(text) < size || strpbrk(text, "\r\xef\xfe\xff"))
        return;
    load(text, size, true, &windows);
    MUST_EQUAL(plain.text, windows.text);
}
