#include "common/table/rows.h"

#include <math.h>
#include <string.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN && sizeof(int) == 4);

void mc_row_encode(GByteArray *bytes, mc_table table, const void *row)
{
    static const double canonical_nan = NAN;
    const mc_schema *schema = &mc_schemas[table];
    g_byte_array_append(bytes, &(guint8){(guint8)table}, 1);
    for (const mc_column *column = schema->column; column < schema->column + schema->columns;
         column++) {
        const void *field = mc_column_field(column, row);
        size_t size = column->type == MC_INTEGER ? sizeof(int) : sizeof(double);
        if (column->type == MC_TEXT) {
            field = *(const char *const *)field;
            size = strlen(field) + 1;
        } else if (column->type == MC_REAL && isnan(*(const double *)field)) {
            field = &canonical_nan;
        }
        g_byte_array_append(bytes, field, (guint)size);
    }
}

mc_rows *mc_rows_new(void)
{
    mc_rows *rows = g_new0(mc_rows, 1);
    for (int t = 0; t < MC_TABLES; t++)
        rows->table[t] = g_array_new(FALSE, FALSE, (guint)mc_schemas[t].row_size);
    return rows;
}

void mc_rows_free(mc_rows *rows)
{
    if (!rows)
        return;
    mc_rows_clear(rows);
    for (int t = 0; t < MC_TABLES; t++)
        g_array_unref(rows->table[t]);
    g_free(rows);
}

void mc_rows_clear(mc_rows *rows)
{
    for (int t = 0; t < MC_TABLES; t++)
        if (rows->table[t]->len)
            g_array_set_size(rows->table[t], 0);
    g_clear_pointer(&rows->text, g_string_chunk_free);
}

static void *grow(mc_rows *rows, mc_table table)
{
    g_array_set_size(rows->table[table], rows->table[table]->len + 1);
    return mc_rows_at(rows, table, mc_rows_count(rows, table) - 1);
}

void mc_rows_add(mc_rows *rows, mc_table table, const void *row)
{
    const mc_schema *schema = &mc_schemas[table];
    void *copy = memcpy(grow(rows, table), row, schema->row_size);
    if (!rows->text)
        rows->text = g_string_chunk_new(256);
    for (int c = 0; c < schema->columns; c++) {
        const char **text = mc_column_field(&schema->column[c], copy);
        if (schema->column[c].type == MC_TEXT)
            *text = g_string_chunk_insert(rows->text, *text);
    }
}

/* Returns where the next row starts, or NULL. */
static const guint8 *decode_row(const mc_schema *schema, const guint8 *next, const guint8 *end,
                                void *row)
{
    for (const mc_column *column = schema->column; column < schema->column + schema->columns;
         column++) {
        size_t left = (size_t)(end - next);
        size_t size = column->type == MC_TEXT      ? strnlen((const char *)next, left) + 1
                      : column->type == MC_INTEGER ? sizeof(int)
                                                   : sizeof(double);
        if (size > left)
            return NULL;
        if (column->type == MC_TEXT)
            *(const char **)mc_column_field(column, row) = (const char *)next;
        else if (column->type == MC_INTEGER)
            memcpy(mc_column_field(column, row), next, sizeof(int));
        else
            memcpy(mc_column_field(column, row), next, sizeof(double));
        next += size;
    }
    return next;
}

bool mc_rows_decode(mc_rows *rows, const guint8 *bytes, size_t length)
{
    for (const guint8 *next = bytes; length > 0 && next != bytes + length;) {
        mc_table table = *next++;
        if (table >= MC_COMPUTED_TABLES)
            return false;
        next = decode_row(&mc_schemas[table], next, bytes + length, grow(rows, table));
        if (!next)
            return false;
    }
    return true;
}

void mc_rows_encode(const mc_rows *rows, GByteArray *bytes)
{
    for (int t = 0; t < MC_COMPUTED_TABLES; t++)
        for (int i = 0; i < mc_rows_count(rows, t); i++)
            mc_row_encode(bytes, t, mc_rows_at(rows, t, i));
}

typedef struct {
    const mc_schema *schema;
    const mc_names *names; /* which give a text key its rank */
} ordering;

static int compare_keys(gconstpointer a, gconstpointer b, gpointer context)
{
    const ordering *order = context;
    for (int c = 0; c < order->schema->columns; c++) {
        const mc_column *column = &order->schema->column[c];
        if (!column->key)
            continue;
        int left = 0, right = 0;
        if (column->type == MC_INTEGER) {
            left = *(const int *)mc_column_field(column, a);
            right = *(const int *)mc_column_field(column, b);
        } else {
            const char *left_name = *(const char **)mc_column_field(column, a);
            const char *right_name = *(const char **)mc_column_field(column, b);
            if (strcmp(left_name, right_name) == 0)
                continue;
            left = mc_names_find(order->names, left_name);
            right = mc_names_find(order->names, right_name);
            if (left == right) /* both unknown to the study */
                return strcmp(left_name, right_name);
        }
        if (left != right)
            return left < right ? -1 : 1;
    }
    return 0;
}

bool mc_rows_are_equal(mc_table table, const void *a, const void *b)
{
    g_autoptr(GByteArray) left = g_byte_array_new();
    g_autoptr(GByteArray) right = g_byte_array_new();
    mc_row_encode(left, table, a);
    mc_row_encode(right, table, b);
    return left->len == right->len && memcmp(left->data, right->data, left->len) == 0;
}

static bool put_table_in_order(mc_rows *rows, mc_table table, ordering *order)
{
    int count = mc_rows_count(rows, table), kept = 1;
    while (kept < count && compare_keys(mc_rows_at(rows, table, kept - 1),
                                        mc_rows_at(rows, table, kept), order) < 0)
        kept++;
    if (kept >= count)
        return true;
    g_array_sort_with_data(rows->table[table], compare_keys, order);
    bool agreed = true;
    kept = 1;
    for (int i = 1; i < count; i++) {
        const void *last = mc_rows_at(rows, table, kept - 1), *row = mc_rows_at(rows, table, i);
        if (compare_keys(last, row, order) == 0)
            agreed = agreed && mc_rows_are_equal(table, last, row);
        else
            memmove(mc_rows_at(rows, table, kept++), row, order->schema->row_size);
    }
    g_array_set_size(rows->table[table], (guint)kept);
    return agreed;
}

const char *mc_rows_put_in_order(mc_rows *rows, const mc_study *study)
{
    const char *disagreeing = NULL;
    for (int t = 0; t < MC_COMPUTED_TABLES; t++) {
        ordering order = {&mc_schemas[t], t == MC_TESTS ? study->comparisons : study->methods};
        if (!put_table_in_order(rows, t, &order))
            disagreeing = mc_schemas[t].name;
    }
    return disagreeing;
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
    return strcmp(*(const char **)mc_rows_at(rows, table, index), name) == 0; /* its first field */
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
