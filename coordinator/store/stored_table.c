#include "coordinator/store/stored_table.h"

#include "coordinator/results/table_columns.h"

#include <errno.h>
#include <string.h>

enum { CHUNK_BYTES = 256 << 10 };

/* A real number of the rows at hand, and its place among their packed bytes. */
typedef struct {
    const double *value;
    size_t place;
} real;

struct mc_stored_table {
    mc_table table;
    mc_table_columns *columns;
    size_t *offset; /* of each column, and then the row's size */
    size_t row_size;
    mc_value *values;
    GByteArray *packed; /* the rows at hand, as the file has them */
    GArray *reals;
    mc_handle type, dataset;
    guint8 *chunk;
    size_t chunk_size, buffered;
    hsize_t written;
    int failure; /* errno, or -1 if there was none */
};

static size_t longest_name(const mc_names *names)
{
    size_t longest = 0;
    for (const char *const *name = mc_names_list(names); *name; name++)
        longest = MAX(longest, strlen(*name));
    return longest;
}

static size_t size_of_column(const mc_table_columns *columns, int c, const mc_table_size *size)
{
    const mc_study *study = columns->study;
    if (columns->type[c] != MC_TEXT)
        return mc_number_size(columns->type[c]);
    if (c >= columns->leading)
        return MAX(size->longest[c - columns->leading], 1); /* HDF5 has no strings of size 0. */
    int v = mc_vary_find(&(mc_vary_point){study->varies, study->vary}, columns->name[c]);
    return longest_name(c == 0 ? study->sources : study->vary[v].labels);
}

size_t mc_stored_row_size(const mc_study *study, mc_table table, const mc_table_size *size)
{
    g_autoptr(mc_table_columns) columns = mc_table_columns_new(study, table);
    size_t bytes = 0;
    for (int c = 0; c < columns->count; c++)
        bytes += size_of_column(columns, c, size);
    return bytes;
}

/* One long message pads every row. Compressing is slow, and pays only for such padding. */
static bool is_mostly_padding(const mc_stored_table *stored, const mc_table_size *size)
{
    double padding = -(double)size->text_bytes / (double)size->rows;
    for (int c = 0; c < stored->columns->schema->columns; c++)
        padding += (double)size->longest[c];
    return padding > (double)stored->row_size / 3;
}

static mc_handle create_dataset(mc_stored_table *stored, mc_handle group, const mc_table_size *size)
{
    hsize_t rows = (hsize_t)size->rows, chunks = rows * stored->row_size / CHUNK_BYTES + 1;
    hsize_t chunk_rows = (rows + chunks - 1) / chunks;
    stored->chunk_size = chunk_rows * stored->row_size;
    stored->chunk = g_malloc(stored->chunk_size);
    g_auto(mc_handle) creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_obj_track_times(creation, false);
    if (rows > 0) {
        H5Pset_chunk(creation, 1, &chunk_rows);
        if (is_mostly_padding(stored, size))
            H5Pset_deflate(creation, 1);
        H5Pset_fletcher32(creation);
    }
    g_auto(mc_handle) access = H5Pcreate(H5P_DATASET_ACCESS);
    H5Pset_chunk_cache(access, 0, 0, 1); /* Chunks are written whole. */
    g_auto(mc_handle) space = H5Screate_simple(1, &rows, NULL);
    return H5Dcreate2(group, stored->columns->schema->name, stored->type, space, H5P_DEFAULT,
                      creation, access);
}

mc_stored_table *mc_stored_table_create(mc_handle group, const mc_study *study, mc_table table,
                                        const mc_table_size *size)
{
    mc_table_columns *columns = mc_table_columns_new(study, table);
    mc_stored_table *stored = g_new(mc_stored_table, 1);
    *stored = (mc_stored_table){table,
                                columns,
                                g_new0(size_t, columns->count + 1),
                                mc_stored_row_size(study, table, size),
                                g_new0(mc_value, columns->count),
                                g_byte_array_new(),
                                g_array_new(FALSE, FALSE, sizeof(real))};
    stored->type = H5Tcreate(H5T_COMPOUND, stored->row_size);
    for (int c = 0; c < columns->count; c++) {
        size_t bytes = size_of_column(columns, c, size);
        g_auto(mc_handle) member = mc_hdf5_column_type(columns->type[c], bytes);
        H5Tinsert(stored->type, columns->name[c], stored->offset[c], member);
        stored->offset[c + 1] = stored->offset[c] + bytes;
    }
    stored->dataset = create_dataset(stored, group, size);
    return stored;
}

static void flush(mc_stored_table *stored)
{
    hsize_t rows = stored->buffered / stored->row_size;
    if (rows > 0 && !stored->failure) {
        g_auto(mc_handle) memory = H5Screate_simple(1, &rows, NULL);
        g_auto(mc_handle) file = H5Dget_space(stored->dataset);
        H5Sselect_hyperslab(file, H5S_SELECT_SET, &stored->written, NULL, &rows, NULL);
        if (H5Dwrite(stored->dataset, stored->type, memory, file, H5P_DEFAULT, stored->chunk) < 0)
            stored->failure = errno ? errno : -1;
    }
    stored->written += rows;
    stored->buffered = 0;
}

static void write_packed(mc_stored_table *stored)
{
    for (size_t done = 0; done < stored->packed->len && stored->chunk_size > 0;) {
        size_t length = MIN(stored->packed->len - done, stored->chunk_size - stored->buffered);
        memcpy(stored->chunk + stored->buffered, stored->packed->data + done, length);
        done += length;
        if ((stored->buffered += length) == stored->chunk_size) {
            G_GNUC_UNUSED g_auto(mc_hdf5_turn) turn = mc_hdf5_take_turn();
            flush(stored);
        }
    }
}

static void pack_row(mc_stored_table *stored, size_t start)
{
    for (int c = 0; c < stored->columns->count; c++) {
        guint8 *next = stored->packed->data + start + stored->offset[c];
        size_t size = stored->offset[c + 1] - stored->offset[c];
        if (stored->columns->type[c] == MC_TEXT)
            strncpy((char *)next, stored->values[c].text, size);
        else
            memcpy(next, &stored->values[c], size);
    }
}

static void note_reals(mc_stored_table *stored, const mc_rows *rows, const void *row, size_t start)
{
    const mc_schema *schema = stored->columns->schema;
    for (int c = 0; c < schema->columns; c++) {
        real own = {mc_table_columns_find_real(&schema->column[c], stored->table, rows, row),
                    start + stored->offset[stored->columns->leading + c]};
        if (own.value)
            g_array_append_val(stored->reals, own);
    }
}

void mc_stored_table_write(mc_stored_table *stored, mc_work_item item, const mc_rows *rows,
                           bool will_repeat)
{
    int count = mc_rows_count(rows, stored->table);
    g_byte_array_set_size(stored->packed, count * stored->row_size);
    g_array_set_size(stored->reals, 0);
    for (int i = 0; i < count; i++) {
        const void *row = mc_rows_at(rows, stored->table, i);
        mc_table_columns_fill_values(stored->columns, item, rows, row, stored->values);
        pack_row(stored, i * stored->row_size);
        if (will_repeat)
            note_reals(stored, rows, row, i * stored->row_size);
    }
    write_packed(stored);
}

bool mc_stored_table_has_rows_at_hand(const mc_stored_table *stored)
{
    return stored->packed->len > 0;
}

void mc_stored_table_repeat(mc_stored_table *stored, int replication)
{
    guint8 *packed = stored->packed->data;
    for (size_t start = 0; start < stored->packed->len; start += stored->row_size)
        memcpy(packed + start + stored->offset[stored->columns->leading - 1], &replication,
               sizeof replication);
    for (guint i = 0; i < stored->reals->len; i++) {
        real own = g_array_index(stored->reals, real, i);
        memcpy(packed + own.place, own.value, sizeof *own.value);
    }
    write_packed(stored);
}

int mc_stored_table_close(mc_stored_table *stored)
{
    flush(stored);
    bool closed = H5Dclose(stored->dataset) >= 0;
    int failure = stored->failure ? stored->failure : closed ? 0 : errno ? errno : -1;
    H5Tclose(stored->type);
    mc_table_columns_free(stored->columns);
    g_free(stored->offset);
    g_free(stored->values);
    g_byte_array_unref(stored->packed);
    g_array_unref(stored->reals);
    g_free(stored->chunk);
    g_free(stored);
    return failure;
}
