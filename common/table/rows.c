#include "common/table/rows.h"

#include <string.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN && sizeof(int) == 4);

static size_t size_of_value(mc_type type, mc_value value)
{
    return type == MC_TEXT ? strlen(value.text) + 1 : mc_number_size(type);
}

/* The columns are gathered first, because growing the array costs more than a column does. */
void mc_row_encode(GByteArray *bytes, mc_table table, const void *row)
{
    enum { ROOM_FOR_TEXT = 256 };
    const mc_schema *schema = &mc_schemas[table];
    guint8 *gathered = g_alloca(ROOM_FOR_TEXT + schema->columns * sizeof(mc_value));
    guint8 *next = gathered;
    *next++ = (guint8)table;
    for (const mc_column *column = schema->column, *end = mc_schema_end(schema); column < end;
         column++) {
        if (column->is_measure)
            continue;
        mc_value value = mc_column_get(column, row);
        if (column->type != MC_TEXT) {
            memcpy(next, &value, sizeof value);
            next += size_of_value(column->type, value);
            continue;
        }
        const guint8 *text = (const guint8 *)value.text;
        while (*text && next < gathered + ROOM_FOR_TEXT)
            *next++ = *text++;
        if (*text) {
            g_byte_array_append(bytes, gathered, (guint)(next - gathered));
            g_byte_array_append(bytes, text, (guint)strlen((const char *)text));
            next = gathered;
        }
        *next++ = '\0';
    }
    g_byte_array_append(bytes, gathered, (guint)(next - gathered));
}

bool mc_row_has_valid_text(mc_table table, const void *row)
{
    const mc_schema *schema = &mc_schemas[table];
    for (int c = 0; c < schema->columns; c++)
        if (schema->column[c].type == MC_TEXT &&
            !g_utf8_validate(mc_column_get(&schema->column[c], row).text, -1, NULL))
            return false;
    return true;
}

double mc_row_bytes(mc_table table)
{
    const mc_schema *schema = &mc_schemas[table];
    size_t bytes = 1;
    for (const mc_column *column = schema->column; column < mc_schema_end(schema); column++)
        if (!column->is_measure)
            bytes += column->type == MC_TEXT ? 1 : mc_number_size(column->type);
    return (double)bytes;
}

mc_rows *mc_rows_new(void)
{
    return g_new0(mc_rows, 1);
}

mc_rows *mc_rows_new_sharing(GStringChunk *text)
{
    mc_rows *rows = mc_rows_new();
    rows->shared_text = text;
    return rows;
}

void mc_rows_free(mc_rows *rows)
{
    if (!rows)
        return;
    mc_rows_clear(rows);
    for (int t = 0; t < MC_TABLES; t++)
        g_free(rows->table[t].rows);
    g_free(rows);
}

void mc_rows_clear(mc_rows *rows)
{
    for (int t = 0; t < MC_TABLES; t++)
        mc_rows_truncate(rows, t, 0);
    g_clear_pointer(&rows->text, g_string_chunk_free);
}

/* The room grows in small steps, because the summaries of thousands of scenarios are kept. */
void *mc_rows_grow(mc_rows *rows, mc_table table)
{
    int count = rows->table[table].count++;
    if (count == rows->table[table].room) {
        int room = rows->table[table].room = count + count / 8 + 2;
        rows->table[table].rows =
            g_realloc_n(rows->table[table].rows, (size_t)room, mc_schemas[table].row_size);
    }
    return mc_rows_at(rows, table, count);
}

static const char *keep_text(mc_rows *rows, const char *text)
{
    if (rows->shared_text)
        return g_string_chunk_insert_const(rows->shared_text, text);
    if (!rows->text)
        rows->text = g_string_chunk_new(256);
    return g_string_chunk_insert(rows->text, text);
}

void mc_rows_add(mc_rows *rows, mc_table table, const void *row)
{
    const mc_schema *schema = &mc_schemas[table];
    void *copy = memcpy(mc_rows_grow(rows, table), row, schema->row_size);
    for (int c = 0; c < schema->columns; c++) {
        const mc_column *column = &schema->column[c];
        if (column->type == MC_TEXT && !column->choices) {
            const char *text = keep_text(rows, mc_column_get(column, row).text);
            mc_column_set(column, copy, (mc_value){.text = text});
        }
    }
}

inline const guint8 *mc_column_decode(const mc_column *column, const guint8 *next,
                                      const guint8 *end, void *row)
{
    size_t left = (size_t)(end - next);
    mc_value value = {.text = (const char *)next};
    size_t size =
        column->type == MC_TEXT ? strnlen(value.text, left) + 1 : mc_number_size(column->type);
    if (size > left)
        return NULL;
    if (column->type == MC_INTEGER)
        memcpy(&value.integer, next, sizeof value.integer);
    else if (column->type == MC_REAL)
        memcpy(&value.real, next, sizeof value.real);
    return mc_column_set(column, row, value) ? next + size : NULL;
}

const guint8 *mc_row_decode(mc_table table, const guint8 *next, const guint8 *end, void *row)
{
    const mc_schema *schema = &mc_schemas[table];
    for (const mc_column *column = schema->column; next && column < mc_schema_end(schema); column++)
        if (!column->is_measure)
            next = mc_column_decode(column, next, end, row);
    return next;
}

bool mc_rows_decode(mc_rows *rows, const guint8 *bytes, size_t length)
{
    for (const guint8 *next = bytes; length > 0 && next != bytes + length;) {
        mc_table table = *next++;
        if (table >= MC_ITEM_TABLES ||
            !(next = mc_row_decode(table, next, bytes + length, mc_rows_grow(rows, table))))
            return false;
    }
    return true;
}

void mc_rows_locate_reals(const guint8 *bytes, size_t length, GArray *places)
{
    for (guint32 at = 0; at < length;) {
        const mc_schema *schema = &mc_schemas[bytes[at++]];
        for (const mc_column *column = schema->column; column < mc_schema_end(schema); column++) {
            if (column->is_measure)
                continue;
            if (column->type == MC_REAL && !column->key)
                g_array_append_val(places, at);
            at += size_of_value(column->type, (mc_value){.text = (const char *)bytes + at});
        }
    }
}

void mc_rows_encode(const mc_rows *rows, GByteArray *bytes)
{
    for (int t = 0; t < MC_COMPUTED_TABLES; t++)
        for (int i = 0; i < mc_rows_count(rows, t); i++)
            mc_row_encode(bytes, t, mc_rows_at(rows, t, i));
}

typedef struct {
    const mc_schema *schema;
    const mc_names *owners; /* The first column follows this list, where it is text. */
} ordering;

/* Returns a negative number if `a` is first in the list, a positive one if `b` is, and else 0. */
static int compare_by_list(const char *const *list, const char *a, const char *b)
{
    while (*list && strcmp(*list, a) != 0 && strcmp(*list, b) != 0)
        list++;
    return !*list ? 0 : strcmp(*list, a) == 0 ? -1 : 1;
}

int mc_owner_position(const mc_names *owners, const char *owner)
{
    int position = mc_names_find(owners, owner);
    const char *slash = position < 0 ? strrchr(owner, '/') : NULL;
    g_autofree char *method = slash ? g_strndup(owner, (size_t)(slash - owner)) : NULL;
    return method ? mc_names_find(owners, method) : position;
}

/* `owners` ranks the column's text, unless it is NULL. */
static int compare_values(const mc_column *column, mc_value a, mc_value b, const mc_names *owners)
{
    if (column->type == MC_INTEGER)
        return (a.integer > b.integer) - (a.integer < b.integer);
    if (column->type == MC_REAL)
        return mc_index_compare(a.real, b.real);
    int by_text = strcmp(a.text, b.text), by_rank = 0;
    if (by_text != 0 && owners)
        by_rank = mc_owner_position(owners, a.text) - mc_owner_position(owners, b.text);
    else if (by_text != 0 && column->leading)
        by_rank = compare_by_list(column->leading, a.text, b.text);
    return by_rank ? by_rank : by_text;
}

static int compare_keys(gconstpointer a, gconstpointer b, gpointer context)
{
    const ordering *order = context;
    int sign = 0;
    for (int c = 0; c < order->schema->columns && sign == 0; c++) {
        const mc_column *column = &order->schema->column[c];
        if (column->key)
            sign = compare_values(column, mc_column_get(column, a), mc_column_get(column, b),
                                  c == 0 ? order->owners : NULL);
    }
    return sign;
}

bool mc_rows_are_equal(mc_table table, const void *a, const void *b)
{
    g_autoptr(GByteArray) left = g_byte_array_new();
    g_autoptr(GByteArray) right = g_byte_array_new();
    mc_row_encode(left, table, a);
    mc_row_encode(right, table, b);
    return left->len == right->len && memcmp(left->data, right->data, left->len) == 0;
}

void mc_rows_sort(mc_rows *rows, mc_table table, GCompareDataFunc compare, void *context)
{
    if (mc_rows_count(rows, table) > 1)
        g_qsort_with_data(mc_rows_at(rows, table, 0), mc_rows_count(rows, table),
                          mc_schemas[table].row_size, compare, context);
}

static bool put_table_in_order(mc_rows *rows, mc_table table, ordering *order)
{
    int count = mc_rows_count(rows, table), kept = 1;
    while (kept < count && compare_keys(mc_rows_at(rows, table, kept - 1),
                                        mc_rows_at(rows, table, kept), order) < 0)
        kept++;
    if (kept >= count)
        return true;
    mc_rows_sort(rows, table, compare_keys, order);
    bool agreed = true;
    kept = 1;
    for (int i = 1; i < count; i++) {
        const void *last = mc_rows_at(rows, table, kept - 1), *row = mc_rows_at(rows, table, i);
        if (compare_keys(last, row, order) == 0)
            agreed = agreed && mc_rows_are_equal(table, last, row);
        else
            memmove(mc_rows_at(rows, table, kept++), row, order->schema->row_size);
    }
    mc_rows_truncate(rows, table, kept);
    return agreed;
}

const char *mc_rows_put_in_order(mc_rows *rows, const mc_names *methods,
                                 const mc_names *comparisons)
{
    const char *disagreeing = NULL;
    for (int t = 0; t < MC_ITEM_TABLES; t++) {
        if (mc_rows_count(rows, t) < 2)
            continue;
        ordering order = {&mc_schemas[t], t == MC_TESTS ? comparisons : methods};
        if (!put_table_in_order(rows, t, &order))
            disagreeing = mc_schemas[t].name;
    }
    return disagreeing;
}

void *mc_rows_find(const mc_rows *rows, mc_table table, const void *row, const mc_names *owners)
{
    ordering order = {&mc_schemas[table], owners};
    for (int low = 0, high = mc_rows_count(rows, table); low < high;) {
        int middle = low + (high - low) / 2;
        int sign = compare_keys(mc_rows_at(rows, table, middle), row, &order);
        if (sign == 0)
            return mc_rows_at(rows, table, middle);
        if (sign < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

int mc_rows_total(const mc_rows *rows)
{
    int total = 0;
    for (int t = 0; t < MC_TABLES; t++)
        total += mc_rows_count(rows, t);
    return total;
}

static bool belongs_to(const mc_rows *rows, mc_table table, int index, const char *name)
{
    return strcmp(mc_row_owner(table, mc_rows_at(rows, table, index)), name) == 0;
}

const void *mc_rows_of(const mc_rows *rows, mc_table table, const char *name, int *count)
{
    int first = 0, total = mc_rows_count(rows, table);
    while (first < total && !belongs_to(rows, table, first, name))
        first++;
    if (count)
        for (*count = 0; first + *count < total && belongs_to(rows, table, first + *count, name);)
            ++*count;
    return first < total ? mc_rows_at(rows, table, first) : NULL;
}

const mc_estimate_row *mc_rows_estimate(const mc_rows *rows, const char *method,
                                        const char *estimand, double index)
{
    for (int i = 0; i < mc_rows_count(rows, MC_ESTIMATES); i++) {
        const mc_estimate_row *row = mc_rows_at(rows, MC_ESTIMATES, i);
        if (mc_index_compare(row->index, index) == 0 && strcmp(row->estimand, estimand) == 0 &&
            strcmp(row->method, method) == 0)
            return row;
    }
    return NULL;
}

const mc_measure_row *mc_rows_find_measure(const mc_rows *rows, const char *method,
                                           const char *measure)
{
    for (int i = 0; i < mc_rows_count(rows, MC_MEASURES); i++) {
        const mc_measure_row *row = mc_rows_at(rows, MC_MEASURES, i);
        if (strcmp(row->measure, measure) == 0 && strcmp(row->method, method) == 0)
            return row;
    }
    return NULL;
}

double mc_rows_measure(const mc_rows *rows, const char *method, const char *measure)
{
    const mc_measure_row *row = mc_rows_find_measure(rows, method, measure);
    return row ? row->value : NAN;
}
