/* Reads YAML into structs by tables of keys. The same tables make the JSON Schema.
 *
 *     static const struct tenancy_key spec_keys[] = {
 *         {"enabled", &tenancy_flag_type, FIELD(struct spec, enabled), "May jobs use it?"},
 *         {0},
 *     };
 *     const struct tenancy_type spec_type = {TENANCY_RECORD, .keys = spec_keys};
 *
 * A reader reports each fault and goes on, so that one run finds them all. A policy with a fault,
 * or for which memory ran out, is thrown away: a reader may leave holes, but must not trip on them.
 * The tree is freed after loading, so copy what you keep into reader->arena. */
#ifndef TENANCY_LOAD_KEYS_READER_H
#define TENANCY_LOAD_KEYS_READER_H

#include "base/name.h"
#include "base/words.h"
#include "load/yaml/tree.h"
#include "model/policy.h"

struct tenancy_reader {
    struct tenancy_arena *arena;   /* for what is kept */
    struct tenancy_arena *scratch; /* freed after loading */
    struct tenancy_notes *notes;
    struct tenancy_policy *policy; /* so far */
    struct tenancy_tenant *tenant; /* the one being read, or NULL */
    const char *key;               /* the key whose value is being read, for messages */
    void *context;                 /* for a reader to pass something down to its own types */
    struct tenancy_mentions *mentions;
    const struct tenancy_yaml *timezone; /* as written, or NULL */
    bool holds_over;                     /* see lay.h */
    size_t comparisons;                  /* spent on suggestions */
};

/* What a value looks like, for the schema. */
enum tenancy_form {
    TENANCY_SCALAR, /* text or a number; one of `choices`, if there are any */
    TENANCY_FLAG,
    TENANCY_LIST,    /* of `item`; a lone item counts as a list of one */
    TENANCY_RECORD,  /* a map with `keys` */
    TENANCY_TABLE,   /* a map from any names to `item` */
    TENANCY_EITHER,  /* `item`, or `other` if there is one */
    TENANCY_ENTRIES, /* a TABLE, or a list of its names and of such tables */
    TENANCY_ANYTHING,
};

struct tenancy_type {
    enum tenancy_form form;
    /* Fills in `field`; false after a fault. A RECORD may leave it out, for tenancy_read_keys().
     * So may a type that stands only in the schema, as another's `item`. */
    bool (*read)(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                 const struct tenancy_type *type, void *field);
    const struct tenancy_key *keys; /* ends with {0}; at most 64 */
    const struct tenancy_type *item;
    const struct tenancy_type *other;
    const char *const *choices;                               /* ends with NULL */
    uint64_t least, most;                                     /* for tenancy_read_bounded() */
    const char *(*parse)(const char *text, uint64_t *number); /* of a quantity */
    const char *name; /* makes it a definition of its own in the schema */
};

/* Keys are read in the table's order, not the file's, so one may rely on those above it. */
struct tenancy_key {
    const char *name;
    const struct tenancy_type *type;
    size_t offset; /* of the field; 0 also hands a type the whole struct */
    const char *description;
    bool required;
    /* `name` ends in : or / and stands for every key that begins so; reader->key is the whole. */
    bool is_prefix;
};

/* Designated, so that a row may leave out the fields after its description. */
#define FIELD(type, field) .offset = offsetof(type, field)
#define WHOLE_STRUCT .offset = 0

/* Types, with the C type of their field. */
extern const struct tenancy_type tenancy_text_type;         /* const char *: one line, not empty */
extern const struct tenancy_type tenancy_name_type;         /* const char *: a TENANCY_PLAIN_NAME */
extern const struct tenancy_type tenancy_prose_type;        /* const char *: lines are joined */
extern const struct tenancy_type tenancy_account_name_type; /* const char *, in lower case */
extern const struct tenancy_type tenancy_account_names_type; /* struct tenancy_names */
extern const struct tenancy_type tenancy_flag_type;          /* bool */
extern const struct tenancy_type tenancy_switch_type;        /* struct tenancy_number, 0 or 1 */
extern const struct tenancy_type tenancy_minutes_type;       /* struct tenancy_number */
extern const struct tenancy_type tenancy_mib_type;           /* struct tenancy_number */
extern const struct tenancy_type tenancy_texts_type;         /* struct tenancy_names */
extern const struct tenancy_type tenancy_names_type;         /* struct tenancy_names, plain ones */
extern const struct tenancy_type tenancy_people_type; /* struct tenancy_names: users, @groups */
/* const struct tenancy_yaml *, to read by hand before loading ends; a scalar in the schema. */
extern const struct tenancy_type tenancy_node_type;

/* A whole policy. Only the loader can read one; this is for the schema. */
extern const struct tenancy_type tenancy_policy_type;

#define TENANCY_READS(function)                                                                    \
    bool function(MAYBE_UNUSED struct tenancy_reader *reader,                                      \
                  MAYBE_UNUSED const struct tenancy_yaml *node,                                    \
                  MAYBE_UNUSED const struct tenancy_type *type, MAYBE_UNUSED void *field)

TENANCY_READS(tenancy_read);         /* by whatever type */
TENANCY_READS(tenancy_read_keys);    /* a RECORD into its struct; NOTHING is an empty one */
TENANCY_READS(tenancy_read_choice);  /* into an int or enum: the index in `choices` */
TENANCY_READS(tenancy_read_bounded); /* into a struct tenancy_number, from `least` to `most` */
TENANCY_READS(tenancy_read_strings); /* a LIST of a `const char *` item into struct tenancy_names */

/* For reading by hand. After a fault the first gives NULL, and the others nothing to loop over. */
const char *tenancy_expect_text(struct tenancy_reader *reader, const struct tenancy_yaml *node);
/* How many node->pairs there are; NOTHING has none. */
size_t tenancy_expect_map(struct tenancy_reader *reader, const struct tenancy_yaml *node);
/* A lone text is a list of one. */
size_t tenancy_expect_list(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                           const struct tenancy_yaml **items);

/* A copy in reader->arena of a key or value that is such a name, or NULL after a fault. `what` is
 * for the message: "template". */
const char *tenancy_expect_name(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                                enum tenancy_name_kind kind, const char *what);

/* One of the roles of reader->tenant, or NULL after a fault. */
const struct tenancy_role *tenancy_expect_role(struct tenancy_reader *reader,
                                               const struct tenancy_yaml *node);

/* A user or "@group", copied as written and added to the policy's `users` or `groups`. */
const char *tenancy_expect_person(struct tenancy_reader *reader, const struct tenancy_yaml *node);

/* Both return false. Pass users' text through tenancy_say_text(). */
#define tenancy_fault(reader, ...) tenancy_notes_fault((reader)->notes, __VA_ARGS__)
/* "unknown WHAT 'NAME'; did you mean 'OTHER'?". The known names are the `const char *` at the start
 * of each of `count` structs of `size` bytes. */
bool tenancy_fault_unknown(struct tenancy_reader *reader, const struct tenancy_place *place,
                           const char *what, const char *name, const void *known, size_t count,
                           size_t size);

/* "; did you mean 'OTHER'?"; if none is near, "" or a word on characters beyond ASCII. */
struct tenancy_words tenancy_suggest(struct tenancy_reader *reader, const char *name,
                                     const void *known, size_t count, size_t size);

#endif
