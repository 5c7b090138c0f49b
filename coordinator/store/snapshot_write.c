#include "common/base/disk.h"
#include "common/base/version.h"
#include "common/hdf5/handles.h"
#include "coordinator/store/snapshot.h"

#include <errno.h>
#include <string.h>

enum { CHUNK_BYTES = 256 << 10 };

/* Packs rows as the file has them, and writes them a chunk at a time. */
typedef struct {
    const mc_table_columns *columns;
    size_t *size; /* of each column */
    size_t row_size;
    mc_handle type, dataset;
    guint8 *chunk;
    hsize_t chunk_rows, buffered, written;
    int failure; /* errno, or -1 if there was none */
} table_writer;

static mc_handle row_type(table_writer *writer, const mc_tables *tables)
{
    const mc_table_columns *columns = writer->columns;
    for (int c = 0; c < columns->count; c++) {
        writer->size[c] = mc_tables_column_bytes(tables, columns, c);
        writer->row_size += writer->size[c];
    }
    mc_handle type = H5Tcreate(H5T_COMPOUND, writer->row_size);
    size_t offset = 0;
    for (int c = 0; c < columns->count; offset += writer->size[c++]) {
        g_auto(mc_handle) member = mc_hdf5_column_type(columns->type[c], writer->size[c]);
        H5Tinsert(type, columns->name[c], offset, member);
    }
    return type;
}

static void flush(table_writer *writer)
{
    if (writer->buffered > 0 && !writer->failure) {
        g_auto(mc_handle) memory = H5Screate_simple(1, &writer->buffered, NULL);
        g_auto(mc_handle) file = H5Dget_space(writer->dataset);
        H5Sselect_hyperslab(file, H5S_SELECT_SET, &writer->written, NULL, &writer->buffered, NULL);
        if (H5Dwrite(writer->dataset, writer->type, memory, file, H5P_DEFAULT, writer->chunk) < 0)
            writer->failure = errno ? errno : -1;
    }
    writer->written += writer->buffered;
    writer->buffered = 0;
}

static void write_row(const mc_value *values, void *context)
{
    table_writer *writer = context;
    guint8 *next = writer->chunk + writer->buffered * writer->row_size;
    for (int c = 0; c < writer->columns->count; next += writer->size[c++]) {
        if (writer->columns->type[c] == MC_TEXT)
            strncpy((char *)next, values[c].text, writer->size[c]);
        else
            memcpy(next, &values[c], writer->size[c]);
    }
    if (++writer->buffered == writer->chunk_rows)
        flush(writer);
}

static bool write_table(mc_handle file, const mc_tables *tables, mc_table table)
{
    g_autoptr(mc_table_columns) columns = mc_table_columns_new(tables->results->study, table);
    g_autofree size_t *size = g_new(size_t, columns->count);
    table_writer writer = {.columns = columns, .size = size};
    g_auto(mc_handle) type = writer.type = row_type(&writer, tables);

    hsize_t rows = (hsize_t)tables->rows[table], chunks = rows * writer.row_size / CHUNK_BYTES + 1;
    writer.chunk_rows = (rows + chunks - 1) / chunks;
    g_auto(mc_handle) creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_obj_track_times(creation, false);
    if (rows > 0) {
        H5Pset_chunk(creation, 1, &writer.chunk_rows);
        H5Pset_fletcher32(creation);
    }
    g_auto(mc_handle) space = H5Screate_simple(1, &rows, NULL);
    writer.dataset =
        H5Dcreate2(file, mc_schemas[table].name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    writer.chunk = g_malloc(writer.chunk_rows * writer.row_size);
    if (rows > 0)
        mc_tables_visit(tables, table, write_row, &writer);
    flush(&writer);
    g_free(writer.chunk);
    bool closed = H5Dclose(writer.dataset) >= 0;
    if (writer.failure > 0)
        errno = writer.failure;
    return closed && !writer.failure;
}

static bool write_attributes(mc_handle file, const mc_tables *tables)
{
    const mc_results *results = tables->results;
    g_autofree char *study = mc_study_text(results->study);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, study, -1);
    g_auto(mc_handle) provenance =
        H5Gcreate2(file, "provenance", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    const mc_node *checksums = mc_node_get(results->study->root, "checksums");
    for (int i = 0; checksums && i < checksums->count; i++) {
        g_autofree char *name = g_strconcat("sha256:", checksums->key[i]->text, NULL);
        if (!mc_hdf5_set_text(file, name, checksums->item[i]->text))
            return false;
    }
    return mc_hdf5_set_integer(file, "format_version", MC_FORMAT_VERSION) &&
           mc_hdf5_set_integer(file, "numerics_version", results->numerics_version) &&
           mc_hdf5_set_integer(file, "complete", tables->items_done == tables->items) &&
           mc_hdf5_set_text(file, "study", study) &&
           mc_hdf5_set_text(provenance, "study_sha256", digest) &&
           mc_hdf5_set_text(provenance, "summarised_by", MC_VERSION) &&
           mc_hdf5_set_text(provenance, "generation", results->generation);
}

static bool write_surplus(mc_handle file, const mc_tables *surplus)
{
    g_auto(mc_handle) group =
        H5Gcreate2(file, MC_SURPLUS_GROUP, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    bool written = group >= 0;
    for (int t = 0; t < MC_COMPUTED_TABLES && written; t++)
        written = surplus->rows[t] == 0 || write_table(group, surplus, t);
    return written;
}

bool mc_snapshot_write(const mc_tables *tables, const char *path, GError **error)
{
    errno = 0;
    mc_handle file = mc_hdf5_create(path);
    bool written = file >= 0 && write_attributes(file, tables);
    for (int t = 0; t < MC_TABLES && written; t++)
        if (mc_schemas[t].optional ? tables->rows[t] > 0
                                   : mc_study_has_table(tables->results->study, t))
            written = write_table(file, tables, t);
    written = written && (!tables->surplus || write_surplus(file, tables->surplus));
    written = (H5Fclose(file) >= 0) && written;
    return written || mc_disk_refuse(error, "write", path);
}

const char *mc_snapshot_library(void)
{
    return "HDF5 " G_STRINGIFY(H5_VERS_MAJOR) "." G_STRINGIFY(H5_VERS_MINOR) "." G_STRINGIFY(
        H5_VERS_RELEASE);
}
