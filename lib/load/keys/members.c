/* A tenant's `members`. */
#include "load/keys/sections.h"
#include "model/overlay.h"

#include <inttypes.h>
#include <string.h>

static TENANCY_READS(read_role)
{
    return (*(const struct tenancy_role **)field = tenancy_expect_role(reader, node));
}

static TENANCY_READS(read_email)
{
    /* That is how a change takes an address away. */
    if (node->kind == TENANCY_YAML_NOTHING && tenancy_overlay_wrote(&node->place))
        return true;
    const char *text = tenancy_expect_text(reader, node);
    const char *at = text ? strchr(text, '@') : NULL;

    if (text && (!at || at == text || !at[1] || *text == '-' || strpbrk(text, " ,;<>\"")))
        return tenancy_fault(reader, &node->place,
                             "'%s' is not one mail address, such as name@example.org",
                             tenancy_say_text(text).text);
    return text && tenancy_read(reader, node, &tenancy_text_type, field);
}

static TENANCY_READS(read_settings)
{
    const struct tenancy_slurm_setting *list = NULL;

    /* With these, stenant itself closes an association and keeps its counts. */
    if (tenancy_yaml_find(node, "GrpJobs") || tenancy_yaml_find(node, "GrpSubmitJobs"))
        return tenancy_fault(
            reader, &node->place,
            "a member's jobs are counted by running_jobs and queued_jobs in limits.per_user");
    bool good = tenancy_read(reader, node, type->item, (void *)&list);
    if (list)
        tenancy_map_put(&reader->policy->member_settings, reader->arena,
                        tenancy_arena_strdup(reader->arena, tenancy_member_key(field).text),
                        (void *)list);
    return good;
}

/* Into the ending in reader->context. */
static TENANCY_READS(read_until)
{
    return tenancy_read(reader, node, &until_type,
                        &((struct tenancy_ending *)reader->context)->until);
}

static const struct tenancy_type last_day_type = {TENANCY_SCALAR, .read = read_until};
static const struct tenancy_type settings_type = {TENANCY_EITHER, read_settings,
                                                  .item = &association_settings_type};
static const struct tenancy_type role_type = {TENANCY_SCALAR, .read = read_role};
static const struct tenancy_type email_type = {TENANCY_SCALAR, .read = read_email};

static const struct tenancy_key member_keys[] = {
    {"role", &role_type, FIELD(struct tenancy_member, role),
     "One of the tenant's roles; member if left out."},
    {"email", &email_type, FIELD(struct tenancy_member, email), "Where hooks send mail."},
    {"until", &last_day_type, WHOLE_STRUCT, "Their last day, or the time at which they leave."},
    {"service_account", &tenancy_flag_type, FIELD(struct tenancy_member, service_account),
     "Marks a login that is no person."},
    {"limits", &limits_type, FIELD(struct tenancy_member, limits),
     "Limits that win over those of the role."},
    {"slurm", &settings_type, WHOLE_STRUCT,
     "Further settings of their associations, by sacctmgr's names."},
    {0},
};
static const struct tenancy_type member_type = {TENANCY_RECORD, .keys = member_keys,
                                                .name = "member"};

static bool is_plain(const struct tenancy_policy *policy, const struct tenancy_member *member)
{
    return !member->limits.first && !member->email && !member->service_account &&
           !tenancy_map_find(&policy->member_settings, tenancy_member_key(member).text);
}

/* The same plain entry twice is harmless. */
static bool report_twice(struct tenancy_reader *reader, const struct tenancy_member *member,
                         const struct tenancy_member *earlier)
{
    struct tenancy_words name = tenancy_say_text(reader->key);

    if (earlier->role != member->role || !is_plain(reader->policy, earlier) ||
        !is_plain(reader->policy, member))
        return tenancy_fault(reader, &member->place,
                             "duplicate member '%s'; first given in line %" PRIu32, name.text,
                             earlier->place.line);
    tenancy_notes_warn(reader->notes, &member->place, "'%s' is listed twice", name.text);
    return true;
}

/* False if the entry has ended. */
static bool read_entry(struct tenancy_reader *reader, const struct tenancy_yaml_pair *pair,
                       struct tenancy_member *member, bool *good)
{
    struct tenancy_ending ending = {ENDING_OF_MEMBER};

    reader->context = &ending;
    *good &= tenancy_read(reader, &pair->value, &member_type, member);
    reader->context = NULL;
    if (!ending.until.time)
        return true;
    ending.member = tenancy_arena_strdup(reader->arena, tenancy_say_text(pair->key.text).text);
    ending.email = member->email;
    if (!ending.member || !has_ended(reader, ending))
        return true;
    /* The next member takes its place. */
    struct tenancy_map *all = &reader->policy->member_settings;
    struct tenancy_member_key key = tenancy_member_key(member);
    void **settings =
        tenancy_map_find(all, key.text) ? tenancy_map_insert(all, reader->arena, key.text) : NULL;
    if (settings)
        *settings = NULL;
    return false;
}

static TENANCY_READS(read_members)
{
    struct tenancy_tenant *tenant = field;
    const struct tenancy_role *usual = tenancy_map_find(&reader->mentions->roles, "member");
    const struct tenancy_yaml_pair *pairs = NULL;
    struct tenancy_reader own = *reader;
    struct tenancy_arena passing = {.allowance = reader->scratch->allowance};
    bool good = true;

    if (tenant->account.retired)
        return true;
    /* Freed at once, so that the next tenant finds the memory warm. */
    own.scratch = &passing;
    size_t count = expect_entries(&own, node, &pairs);
    tenant->members = tenancy_arena_alloc(reader->arena, count, sizeof(*tenant->members));
    EACH_OF (pair, pairs, count)
        map_prefetch(&reader->policy->user_entries, pair->key.text);
    for (size_t i = 0; usual && tenant->members && i < count; i++) {
        struct tenancy_member *member = &tenant->members[tenant->member_count];
        const struct tenancy_member *earlier = NULL;

        *member = (struct tenancy_member){.tenant = tenant, .place = pairs[i].key.place};
        reader->key = pairs[i].key.text;
        if (pairs[i].value.kind == TENANCY_YAML_TEXT)
            good &= (member->role = tenancy_expect_role(reader, &pairs[i].value)) != NULL;
        else if (pairs[i].value.kind != TENANCY_YAML_NOTHING &&
                 !read_entry(reader, &pairs[i], member, &good))
            continue;
        if (!member->role)
            member->role = usual;
        if (enter_member(reader, &pairs[i].key, member, &earlier))
            tenant->member_count++;
        else
            good &= earlier && report_twice(reader, member, earlier);
    }
    reader->scratch->failed |= passing.failed;
    tenancy_arena_free(&passing);
    return good;
}

static const struct tenancy_type entry_type = {TENANCY_EITHER, .item = &role_type,
                                               .other = &member_type};
const struct tenancy_type members_type = {TENANCY_ENTRIES, .read = read_members,
                                          .item = &entry_type};
