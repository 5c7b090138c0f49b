/* A YAML document as a tree whose nodes remember where they were written. */
#pragma once

#include "common/base/error.h"
#include "common/base/names.h"
#include "common/base/pairs.h"

/* Owns its nodes, and whatever else is allocated from it. */
typedef struct mc_document mc_document;

typedef enum { MC_SCALAR, MC_LIST, MC_MAP } mc_node_kind;

typedef struct mc_node {
    mc_node_kind kind;
    const char *text; /* "" unless a scalar */
    bool quoted;
    int count;
    struct mc_node **key, **item; /* only a map has keys */
    int line, column;
    mc_document *document;
} mc_node;

/* `file` is for messages. */
mc_document *mc_document_new(const char *file);
void mc_document_free(mc_document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_document, mc_document_free)

/* Hands an object over to the document, which releases it at its own end. Returns the object. */
void *mc_document_adopt(mc_document *document, void *object, GDestroyNotify release);

/* Releases one of the document's objects early, unless it is small. */
void mc_document_release(mc_document *document, const void *object);

/* About how much memory it takes, without large arrays such as the rows of a file. */
double mc_document_bytes(const mc_document *document);

/* These return zeroed memory, an empty list and copies of text, which the document owns. A copy of
 * several texts ends with NULL. */
mc_pairs *mc_document_pairs(mc_document *document);
void *mc_document_alloc(mc_document *document, size_t count, size_t size);
const char *mc_document_keep(mc_document *document, const char *text);
const char **mc_document_keep_list(mc_document *document, const char *const *texts, size_t count);
const char *mc_document_printf(mc_document *document, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A node at line 0 has no place in a file, as when it stands for a command's flag. */
mc_node *mc_node_new(mc_document *document, mc_node_kind kind, int line, int column);

/* These make new nodes at the place of another. */
mc_node *mc_node_at(const mc_node *place, mc_node_kind kind);
mc_node *mc_node_scalar(const mc_node *place, const char *text);
mc_node *mc_node_string(const mc_node *place, const char *text); /* never read as a number */
mc_node *mc_node_copy(const mc_node *node);

/* The copy still borrows its text and its keys from the original's document. */
mc_node *mc_node_copy_to(mc_document *document, const mc_node *node);

/* `key` is NULL for a list. */
void mc_node_append(mc_node *parent, mc_node *key, mc_node *item);
void mc_node_set(mc_node *map, const char *key, mc_node *item);

/* Returns the key's item. If it has none, it first gets an empty one of this kind. */
mc_node *mc_node_find_or_add(mc_node *map, const char *key, mc_node_kind kind);

/* Returns the item that the key had, or NULL. */
mc_node *mc_node_remove(mc_node *map, const char *key);

/* Returns NULL if the key is absent, as it is from NULL and from any node that is no map. */
mc_node *mc_node_get(const mc_node *map, const char *key);

/* These read anything but a list as a list of one. */
static inline int mc_node_length(const mc_node *node)
{
    return node->kind == MC_LIST ? node->count : 1;
}

static inline mc_node *mc_node_element(mc_node *node, int index)
{
    return node->kind == MC_LIST ? node->item[index] : node;
}

bool mc_node_is(const mc_node *node, const char *text);
bool mc_node_number(const mc_node *node, double *value);

/* Canonical JSON: equal values give equal text, however they were spelled. */
const char *mc_node_json(const mc_node *node);

/* JSON for another program, which keeps the types that YAML gives: 1.0 is not 1, and ~ is null. */
const char *mc_node_typed_json(const mc_node *node);

/* Adds the entries of a map with their values as JSON, and sorts the list by its keys. */
void mc_node_json_members(const mc_node *map, mc_pairs *members);

/* Such as `"abc"`, `a list` or `nothing`, for messages. */
const char *mc_node_describe(const mc_node *node);

/* "file:line:column: ", or "" for a node without a place. */
const char *mc_node_place(const mc_node *node);

void mc_node_error(const mc_node *node, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Sets a bad-input error at the node's place, and is false. */
#define mc_node_refuse(...) (mc_node_error(__VA_ARGS__), false)

/* Refuses the node's text as an unknown `what`, and says which names would work. */
bool mc_node_unknown(const mc_node *node, const char *what, const char *const *known,
                     GError **error);

/* Checks that the node is a map with no keys but `known`, or with any if that is NULL. */
bool mc_node_check_map(const mc_node *node, const char *what, const char *const *known,
                       GError **error);

/* Returns the position of the name that a node holds, or -1 with an error that calls it a `what`.
 */
int mc_node_look_up(const mc_names *names, const mc_node *node, const char *what, GError **error);

/* Checks the name of a source, a method or a comparison: any short text that fits on a line. */
bool mc_node_check_label(const mc_node *name, GError **error);

/* The value as tables show it. Equal values have equal labels: 40 and 4e1 are "40", and [8, 8] is
 * "8-8". The document owns the text. */
const char *mc_node_label(const mc_node *value);
