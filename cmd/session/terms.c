#include "session/terms.h"

#include "util/calendar.h"

static enum tenancy_unit unit_in(const json_t *stored)
{
    return json_object_get(stored, tenancy_units[TENANCY_GPU_HOURS].key) ? TENANCY_GPU_HOURS
                                                                         : TENANCY_SU;
}

struct terms terms_read(const json_t *stored)
{
    const json_t *share = json_object_get(stored, "per_member");
    struct terms terms = {
        .unit = unit_in(stored),
        .hours = number_at(stored, tenancy_units[unit_in(stored)].key),
        .has_shares = share,
        .member_unit = unit_in(share),
        .member_hours = number_at(share, tenancy_units[unit_in(share)].key),
        .carry_over = (int)number_at(stored, "carry_over"),
        .borrows = same_text(text_at(stored, "when_spent"), "borrow"),
        .retired = flag_at(stored, "retired"),
        .months = (int)number_at(stored, "months"),
        .days = (int)number_at(stored, "days"),
        .timezone = text_at(stored, "timezone"),
        .enforced = flag_at(stored, "enforced"),
        .clusters = json_object_get(stored, "clusters"),
    };

    while (terms.kind < TENANCY_NO_ALLOCATION &&
           !same_text(text_at(stored, "type"), tenancy_allocation_kinds[terms.kind]))
        terms.kind++;
    day_parse(text_or_empty(stored, "starts"), &terms.starts);
    return terms;
}

json_t *terms_of(const struct tenancy_policy *policy, const struct tenancy_account *project,
                 const struct terms *earlier)
{
    IN_ZONE(policy->timezone);
    const struct tenancy_allocation *allocation = project->allocation;
    const struct tenancy_hours *amount = &allocation->amounts[allocation->kind],
                               *share = &allocation->per_member;
    int starts = allocation->starts.place.line       ? (int)allocation->starts.value
                 : earlier->kind == allocation->kind ? earlier->starts
                                                     : day_of(time(NULL));
    json_t *stored =
        pack("{ss sI ss? sb s[] ss}", "type", tenancy_allocation_kinds[allocation->kind],
             tenancy_units[amount->unit].key, (json_int_t)amount->number.value, "timezone",
             policy->timezone, "enforced", !policy->warn_only, "clusters", "starts",
             day_say(starts).text);

    if (tenancy_allocation_rules[allocation->kind].traits & HAS_TERM) {
        put(stored, "months", json_integer(allocation->lasts.months));
        put(stored, "days", json_integer(allocation->lasts.days));
    }
    if (share->key)
        put(stored, "per_member",
            pack("{sI}", tenancy_units[share->unit].key, (json_int_t)share->number.value));
    if (allocation->carry_over.value)
        put(stored, "carry_over", json_integer((json_int_t)allocation->carry_over.value));
    if (allocation->borrows_when_spent.value)
        put(stored, "when_spent", json_string("borrow"));
    if (project->retired)
        put(stored, "retired", json_true());
    EACH_OF (cluster, policy->clusters, policy->cluster_count)
        append(array_in(stored, "clusters"), json_string(cluster->name));
    return stored;
}

int terms_renewal(const struct terms *terms)
{
    return tenancy_allocation_rules[terms->kind].months;
}

const char *terms_say(const struct terms *terms)
{
    size_t clusters = json_array_size(terms->clusters);
    int months = terms_renewal(terms);
    const char *span = months == 3 ? "a quarter"
                       : months
                           ? textf("every %s", tenancy_say_count((uint64_t)months, "month").text)
                           : textf("from %s to %s", day_say(terms->starts).text,
                                   terms_day(terms, terms_period(terms, 0).end - 1).text);

    return textf("%s of %" PRId64 " %s %s%s%s%s%s%s%s", tenancy_allocation_kinds[terms->kind],
                 terms->hours, tenancy_units[terms->unit].word, span,
                 terms->timezone ? textf(" in %s", terms->timezone) : "",
                 terms->has_shares ? textf(", %" PRId64 " %s for each member", terms->member_hours,
                                           tenancy_units[terms->member_unit].word)
                                   : "",
                 terms->carry_over ? textf(", up to %g%% carried over", terms->carry_over / 100.0)
                                   : "",
                 terms->borrows ? ", borrowing once it is spent" : "",
                 clusters > 1 ? textf(", counted on %zu clusters", clusters) : "",
                 terms->retired    ? ", retired"
                 : terms->enforced ? ""
                                   : ", not enforced");
}

struct period terms_period(const struct terms *terms, time_t when)
{
    IN_ZONE(terms->timezone);
    int months = terms_renewal(terms);

    if (months) {
        int passed = date_of(day_of(when)).tm_mon % months,
            first = add_months(month_start(day_of(when)), -passed);
        return (struct period){day_begins(first), day_begins(add_months(first, months)),
                               passed + 1};
    }
    /* Six months from 31 August end with February, which has no such day. */
    int end = add_months(terms->starts, terms->months);
    end += date_of(end).tm_mday < date_of(terms->starts).tm_mday;
    return (struct period){day_begins(terms->starts), day_begins(end + terms->days), 0};
}

time_t terms_month(const struct terms *terms, int ahead)
{
    IN_ZONE(terms->timezone);

    return day_begins(add_months(month_start(terms->starts), ahead));
}

struct tenancy_words terms_day(const struct terms *terms, time_t when)
{
    IN_ZONE(terms->timezone);

    return day_say(day_of(when));
}
