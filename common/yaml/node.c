#include "common/yaml/node.h"

#include "common/base/limits.h"
#include "common/base/text.h"

#include <string.h>

struct mc_document {
    const char *file;
    GStringChunk *strings;
    GMutex lock; /* of the strings, since threads that share a study make messages from its nodes */
    GArray *owned;
    GPtrArray *blocks; /* Small objects are cut from the end of the last. */
    size_t unused;     /* of that block's bytes */
};

/* The address sanitizer sees an overrun only of an object that is allocated alone. */
#ifdef __SANITIZE_ADDRESS__
static const size_t block_bytes = 0;
#else
static const size_t block_bytes = 8192;
#endif

typedef struct {
    void *object;
    GDestroyNotify release;
} owned_object;

mc_document *mc_document_new(const char *file)
{
    mc_document *document = g_new0(mc_document, 1);
    document->strings = g_string_chunk_new(4096);
    g_mutex_init(&document->lock);
    document->owned = g_array_new(FALSE, FALSE, sizeof(owned_object));
    document->blocks = g_ptr_array_new_with_free_func(g_free);
    document->file = mc_document_keep(document, file);
    return document;
}

void mc_document_free(mc_document *document)
{
    if (!document)
        return;
    g_string_chunk_free(document->strings);
    g_mutex_clear(&document->lock);
    for (guint i = 0; i < document->owned->len; i++) {
        const owned_object *owned = &g_array_index(document->owned, owned_object, i);
        owned->release(owned->object);
    }
    g_array_unref(document->owned);
    g_ptr_array_unref(document->blocks);
    g_free(document);
}

void *mc_document_adopt(mc_document *document, void *object, GDestroyNotify release)
{
    g_array_append_vals(document->owned, &(owned_object){object, release}, 1);
    return object;
}

void mc_document_release(mc_document *document, const void *object)
{
    for (guint i = 0; i < document->owned->len; i++) {
        const owned_object *owned = &g_array_index(document->owned, owned_object, i);
        if (owned->object == object) {
            owned->release(owned->object);
            g_array_remove_index(document->owned, i);
            return;
        }
    }
}

void *mc_document_alloc(mc_document *document, size_t count, size_t size)
{
    count = MAX(count, 1);
    size = MAX(size, 1);
    if (count > block_bytes / 8 / size)
        return mc_document_adopt(document, g_malloc0_n(count, size), g_free);
    if (count * size > document->unused) {
        g_ptr_array_add(document->blocks, g_malloc0(block_bytes));
        document->unused = block_bytes;
    }
    size_t alignment =
        MIN(size & -size, _Alignof(max_align_t)); /* A type's alignment divides its size. */
    document->unused = (document->unused - count * size) / alignment * alignment;
    return (char *)document->blocks->pdata[document->blocks->len - 1] + document->unused;
}

double mc_document_bytes(const mc_document *document)
{
    enum { BYTES_AN_OBJECT = 200 };
    return (double)(document->blocks->len * block_bytes) +
           (double)document->owned->len * BYTES_AN_OBJECT;
}

mc_pairs *mc_document_pairs(mc_document *document)
{
    return mc_document_adopt(document, mc_pairs_new(), (GDestroyNotify)mc_pairs_free);
}

const char *mc_document_keep(mc_document *document, const char *text)
{
    g_mutex_lock(&document->lock);
    const char *kept = g_string_chunk_insert_const(document->strings, text);
    g_mutex_unlock(&document->lock);
    return kept;
}

const char **mc_document_keep_list(mc_document *document, const char *const *texts, size_t count)
{
    const char **list = mc_document_alloc(document, count + 1, sizeof *list);
    for (size_t i = 0; i < count; i++)
        list[i] = mc_document_keep(document, texts[i]);
    return list;
}

const char *mc_document_printf(mc_document *document, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return mc_document_keep(document, text);
}

mc_node *mc_node_new(mc_document *document, mc_node_kind kind, int line, int column)
{
    mc_node *node = mc_document_alloc(document, 1, sizeof *node);
    *node =
        (mc_node){.kind = kind, .text = "", .line = line, .column = column, .document = document};
    return node;
}

mc_node *mc_node_at(const mc_node *place, mc_node_kind kind)
{
    return mc_node_new(place->document, kind, place->line, place->column);
}

mc_node *mc_node_scalar(const mc_node *place, const char *text)
{
    mc_node *node = mc_node_at(place, MC_SCALAR);
    node->text = mc_document_keep(node->document, text);
    return node;
}

mc_node *mc_node_string(const mc_node *place, const char *text)
{
    mc_node *node = mc_node_scalar(place, text);
    node->quoted = true;
    return node;
}

mc_node *mc_node_copy_to(mc_document *document, const mc_node *node)
{
    mc_node *copy = mc_node_new(document, node->kind, node->line, node->column);
    copy->text = node->text;
    copy->quoted = node->quoted;
    for (int i = 0; i < node->count; i++)
        mc_node_append(copy, node->key ? node->key[i] : NULL,
                       mc_node_copy_to(document, node->item[i]));
    return copy;
}

mc_node *mc_node_copy(const mc_node *node)
{
    return mc_node_copy_to(node->document, node);
}

static mc_node **appended(const mc_node *parent, mc_node **array, mc_node *last)
{
    size_t count = (size_t)parent->count;
    if ((count & (count - 1)) == 0) { /* full: the room is always a power of two */
        mc_node **larger = mc_document_alloc(parent->document, 2 * count, sizeof(mc_node *));
        array = count ? memcpy(larger, array, count * sizeof(mc_node *)) : larger;
    }
    array[count] = last;
    return array;
}

void mc_node_append(mc_node *parent, mc_node *key, mc_node *item)
{
    if (parent->kind == MC_MAP)
        parent->key = appended(parent, parent->key, key);
    parent->item = appended(parent, parent->item, item);
    parent->count++;
}

static int position_of(const mc_node *map, const char *key)
{
    for (int i = 0; map->kind == MC_MAP && i < map->count; i++)
        if (strcmp(map->key[i]->text, key) == 0)
            return i;
    return -1;
}

void mc_node_set(mc_node *map, const char *key, mc_node *item)
{
    int position = position_of(map, key);
    if (position >= 0)
        map->item[position] = item;
    else
        mc_node_append(map, mc_node_scalar(item, key), item);
}

mc_node *mc_node_find_or_add(mc_node *map, const char *key, mc_node_kind kind)
{
    if (!mc_node_get(map, key))
        mc_node_set(map, key, mc_node_at(map, kind));
    return mc_node_get(map, key);
}

mc_node *mc_node_remove(mc_node *map, const char *key)
{
    int position = position_of(map, key);
    if (position < 0)
        return NULL;
    mc_node *removed = map->item[position];
    map->count--;
    for (int i = position; i < map->count; i++) {
        map->key[i] = map->key[i + 1];
        map->item[i] = map->item[i + 1];
    }
    return removed;
}

mc_node *mc_node_get(const mc_node *map, const char *key)
{
    int position = map ? position_of(map, key) : -1;
    return position >= 0 ? map->item[position] : NULL;
}

bool mc_node_is(const mc_node *node, const char *text)
{
    return node->kind == MC_SCALAR && strcmp(node->text, text) == 0;
}

bool mc_node_number(const mc_node *node, double *value)
{
    return mc_text_to_number(node->text, value);
}

const char *mc_node_describe(const mc_node *node)
{
    if (node->kind != MC_SCALAR)
        return node->kind == MC_LIST ? "a list" : "a mapping";
    g_autofree char *start = mc_text_clip(node->text, 60);
    const char *rest = strlen(start) < strlen(node->text) ? "..." : "";
    return *start ? mc_document_printf(node->document, "\"%s%s\"", start, rest) : "nothing";
}

const char *mc_node_place(const mc_node *node)
{
    if (node->line == 0)
        return "";
    return mc_document_printf(node->document, "%s:%d:%d: ", node->document->file, node->line,
                              node->column);
}

void mc_node_error(const mc_node *node, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    mc_error_set(error, MC_BAD_INPUT, "%s%s", mc_node_place(node), cause);
}

bool mc_node_unknown(const mc_node *node, const char *what, const char *const *known,
                     GError **error)
{
    g_autofree char *advice = mc_text_suggest(node->text, known);
    if (!*node->text)
        return mc_node_refuse(node, error, "%s cannot be %s; %s", what, mc_node_describe(node),
                              advice);
    return mc_node_refuse(node, error, "unknown %s %s; %s", what, mc_node_describe(node), advice);
}

bool mc_node_check_map(const mc_node *node, const char *what, const char *const *known,
                       GError **error)
{
    if (node->kind != MC_MAP)
        return mc_node_refuse(node, error, "%s must be a mapping of `key: value`, not %s", what,
                              mc_node_describe(node));
    for (int i = 0; known && i < node->count; i++)
        if (!g_strv_contains(known, node->key[i]->text))
            return mc_node_unknown(node->key[i], "key", known, error);
    return true;
}

int mc_node_look_up(const mc_names *names, const mc_node *node, const char *what, GError **error)
{
    int position = mc_names_find(names, node->text);
    if (position < 0)
        mc_node_unknown(node, what, mc_names_list(names), error);
    return position;
}

bool mc_node_check_label(const mc_node *name, GError **error)
{
    if (!mc_text_is_label(name->text))
        return mc_node_refuse(name, error, "a name is one line of 1 to %d bytes, not %s",
                              MC_MAX_NAME_BYTES, mc_node_describe(name));
    return true;
}
