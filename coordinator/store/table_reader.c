#include "coordinator/store/table_reader.h"

#include "common/base/text.h"
#include "common/hdf5/arrays.h"

#include <string.h>

enum { BUFFER_BYTES = 256 << 10, CACHE_BYTES = 300 << 10, LONGEST_TEXT = 16 << 20 };

bool mc_table_is_stored(mc_handle group, int version, const mc_study *study, mc_table table)
{
    const mc_schema *schema = &mc_schemas[table];
    return mc_study_has_table(study, table) && schema->since <= version &&
           (!mc_table_is_retired(table) || version < mc_schemas[MC_PIECES].since) &&
           (!schema->optional || H5Lexists(group, schema->name, H5P_DEFAULT) != 0);
}

/* A column that was added after the file's format has no bytes, and takes its default. */
static size_t size_of(const mc_table_reader *reader, int c)
{
    return reader->offset[c + 1] - reader->offset[c];
}

/* For netcarlo's own files this is the stored type, and so HDF5 converts nothing. */
static mc_handle memory_type(mc_table_reader *reader)
{
    const mc_table_columns *columns = reader->columns;
    g_auto(mc_handle) stored = H5Dget_type(reader->dataset);
    for (int c = 0; c < columns->count; c++) {
        reader->offset[c + 1] = reader->offset[c];
        if (c >= columns->leading &&
            columns->schema->column[c - columns->leading].since > reader->version)
            continue;
        int index = H5Tget_member_index(stored, columns->name[c]);
        g_auto(mc_handle) member = index < 0 ? -1 : H5Tget_member_type(stored, (unsigned)index);
        size_t size =
            columns->type[c] == MC_TEXT ? H5Tget_size(member) : mc_number_size(columns->type[c]);
        if (member < 0 || size == 0 || size > LONGEST_TEXT)
            return -1;
        reader->offset[c + 1] += size;
    }
    reader->row_size = reader->offset[columns->count];
    mc_handle type = H5Tcreate(H5T_COMPOUND, reader->row_size);
    for (int c = 0; c < columns->count; c++) {
        if (size_of(reader, c) == 0)
            continue;
        g_auto(mc_handle) member = mc_hdf5_column_type(columns->type[c], size_of(reader, c));
        H5Tinsert(type, columns->name[c], reader->offset[c], member);
    }
    return type;
}

mc_table_reader *mc_table_reader_open(mc_handle group, int version, const mc_study *study,
                                      mc_table table)
{
    const char *name = mc_schemas[table].name;
    g_auto(mc_handle) access = H5Pcreate(H5P_DATASET_ACCESS);
    H5Pset_chunk_cache(access, 1, CACHE_BYTES, 1); /* A merge may have hundreds of files open. */
    mc_extent extent = mc_array_extent(group, name);
    g_autoptr(mc_table_reader) reader = g_new(mc_table_reader, 1);
    *reader = (mc_table_reader){table, (gint64)extent.length[0], .version = version,
                                .columns = mc_table_columns_new(study, table),
                                .dataset = H5Dopen2(group, name, access)};
    reader->offset = g_new0(size_t, reader->columns->count + 1);
    reader->type = reader->dataset < 0 ? -1 : memory_type(reader);
    return reader->type >= 0 && extent.dimensions == 1 ? g_steal_pointer(&reader) : NULL;
}

void mc_table_reader_free(mc_table_reader *reader)
{
    if (!reader)
        return;
    mc_handle_close(&reader->type);
    mc_handle_close(&reader->dataset);
    mc_table_columns_free(reader->columns);
    g_free(reader->offset);
    g_free(reader->buffer);
    g_free(reader->scenario);
    g_free(reader);
}

void mc_table_reader_seek(mc_table_reader *reader, gint64 first, gint64 end)
{
    reader->next = first;
    reader->end = end;
    reader->row = reader->buffer_end = NULL;
}

static bool fill_buffer(mc_table_reader *reader)
{
    hsize_t first = (hsize_t)reader->next;
    hsize_t count = MIN(BUFFER_BYTES / reader->row_size + 1, (hsize_t)reader->end - first);
    reader->row = reader->buffer = g_realloc(reader->buffer, count * reader->row_size);
    if (count == 0)
        return false;
    reader->buffer_end = reader->buffer + count * reader->row_size;
    reader->next += (gint64)count;
    g_auto(mc_handle) memory = H5Screate_simple(1, &count, NULL);
    g_auto(mc_handle) file = H5Dget_space(reader->dataset);
    reader->is_damaged |=
        H5Sselect_hyperslab(file, H5S_SELECT_SET, &first, NULL, &count, NULL) < 0 ||
        H5Dread(reader->dataset, reader->type, memory, file, H5P_DEFAULT, reader->buffer) < 0;
    return !reader->is_damaged;
}

static mc_value number_at(const mc_table_reader *reader, int c)
{
    mc_value value = {0};
    if (reader->columns->type[c] == MC_INTEGER) {
        memcpy(&value.integer, reader->row + reader->offset[c], sizeof value.integer);
        return value;
    }
    memcpy(&value.real, reader->row + reader->offset[c], sizeof value.real);
    return (mc_value){.real = isnan(value.real) ? NAN : value.real};
}

static char *copy_label(const mc_table_reader *reader, int c)
{
    return reader->columns->type[c] == MC_TEXT
               ? g_strndup((const char *)reader->row + reader->offset[c], size_of(reader, c))
               : g_strdup(mc_text_from_number(number_at(reader, c).real + 0).text);
}

static int find_scenario(mc_table_reader *reader, int naming_columns)
{
    const mc_study *study = reader->columns->study;
    size_t size = reader->offset[naming_columns];
    if (reader->scenario && memcmp(reader->row, reader->scenario, size) == 0)
        return reader->item.index;
    reader->scenario = memcpy(g_realloc(reader->scenario, size), reader->row, size);
    g_autofree char *source = copy_label(reader, 0);
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    for (int v = 0, c = 1; v < study->varies; v++)
        g_ptr_array_add(labels, mc_table_columns_show_vary(reader->columns, v)
                                    ? copy_label(reader, c++)
                                    : NULL);
    return mc_study_find_scenario(study, source, (const char *const *)labels->pdata);
}

static int find_search(const mc_table_reader *reader)
{
    g_autoptr(mc_rows) rows = mc_rows_new();
    if (!mc_table_reader_take(reader, rows))
        return -1;
    const mc_architecture_row *row = mc_rows_at(rows, reader->table, 0);
    mc_search search = {.inputs = row->inputs,
                        .size = row->size,
                        .depth = row->free_depth ? MC_FREE_DEPTH : row->max_depth,
                        .max_depth = row->max_depth,
                        .bound = row->bound,
                        .solver = row->solver,
                        .goal = row->goal};
    g_autofree char *label = mc_search_label(&search);
    return mc_names_find(reader->columns->study->search_labels, label);
}

/* Returns whether the study has the item. */
static bool find_item(mc_table_reader *reader)
{
    int last = reader->columns->leading - 1;
    mc_work_item *item = &reader->item;
    switch (reader->columns->schema->scope) {
    case MC_PER_REPLICATION:
        *item = (mc_work_item){find_scenario(reader, last), number_at(reader, last).integer};
        return item->replication >= 1 && mc_item_exists(reader->columns->study, *item);
    case MC_PER_ITEM:
        *item = (mc_work_item){number_at(reader, 0).integer, number_at(reader, last).integer};
        return mc_item_exists(reader->columns->study, *item);
    case MC_PER_SCENARIO:
        return (item->index = find_scenario(reader, last + 1)) >= 0;
    case MC_PER_SEARCH:
        return (item->index = find_search(reader)) >= 0;
    default:
        return true;
    }
}

bool mc_table_reader_next(mc_table_reader *reader)
{
    bool is_buffered = reader->row && (reader->row += reader->row_size) < reader->buffer_end;
    if (!is_buffered && !fill_buffer(reader))
        return false;
    reader->is_damaged |= !find_item(reader);
    return !reader->is_damaged;
}

static guint8 *encode_column(const mc_table_reader *reader, int c, const mc_column *column,
                             guint8 *next)
{
    size_t size = size_of(reader, c);
    if (column->type != MC_TEXT) {
        mc_value value = size ? number_at(reader, c) : column->fallback;
        return mempcpy(next, &value, mc_number_size(column->type));
    }
    const char *text = size ? (const char *)reader->row + reader->offset[c] : column->fallback.text;
    next = mempcpy(next, text, size ? strnlen(text, size) : strlen(text));
    *next = '\0';
    return next + 1;
}

/* A file of format 1 has no /measures, and so has them only as columns of /fits. */
static void encode_measures(const mc_table_reader *reader, GByteArray *bytes)
{
    const mc_table_columns *columns = reader->columns;
    for (int c = columns->leading; c < columns->count; c++) {
        const mc_column *column = &columns->schema->column[c - columns->leading];
        if (!column->is_measure || isnan(number_at(reader, c).real))
            continue;
        g_autofree char *method = copy_label(reader, columns->leading);
        mc_row_encode(bytes, MC_MEASURES,
                      &(mc_measure_row){method, column->name, number_at(reader, c).real});
    }
}

void mc_table_reader_encode(const mc_table_reader *reader, GByteArray *bytes)
{
    static const size_t most_bytes_a_default = 32;
    const mc_schema *schema = reader->columns->schema;
    guint start = bytes->len;
    guint8 *next = g_byte_array_set_size(bytes, start + reader->row_size +
                                                    schema->columns * most_bytes_a_default)
                       ->data +
                   start;
    *next++ = (guint8)reader->table;
    for (int c = 0; c < schema->columns; c++)
        if (!schema->column[c].is_measure)
            next = encode_column(reader, reader->columns->leading + c, &schema->column[c], next);
    bytes->len = (guint)(next - bytes->data);
    if (reader->version < mc_schemas[MC_MEASURES].since)
        encode_measures(reader, bytes);
}

bool mc_table_reader_take(const mc_table_reader *reader, mc_rows *rows)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_autofree void *row = g_malloc0(reader->columns->schema->row_size);
    mc_table_reader_encode(reader, bytes);
    if (!mc_row_decode(reader->table, bytes->data + 1, bytes->data + bytes->len, row) ||
        !mc_row_has_valid_text(reader->table, row))
        return false;
    mc_rows_add(rows, reader->table, row);
    return true;
}
