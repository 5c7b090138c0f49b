#include "common/base/disk.h"
#include "common/base/version.h"
#include "coordinator/results/walk.h"
#include "coordinator/store/snapshot.h"
#include "coordinator/store/stored_table.h"

#include <errno.h>
#include <string.h>

/* The open tables of the file's root, or of its surplus. */
typedef struct {
    int count;
    mc_stored_table *table[MC_TABLES];
} group_writer;

static void measure_root(const mc_summaries *summaries, mc_table_size size[MC_TABLES])
{
    memcpy(size, summaries->size, sizeof summaries->size);
    mc_table_sizes_add(size, summaries->results->runs, 1);
    for (int s = 0; s < summaries->results->study->scenarios; s++)
        mc_table_sizes_add(size, summaries->scenario[s].rows, 1);
}

void mc_snapshot_measure(const mc_summaries *summaries, double bytes[MC_TABLES])
{
    mc_table_size size[MC_TABLES];
    measure_root(summaries, size);
    for (mc_table table = 0; table < MC_TABLES; table++)
        bytes[table] = (double)size[table].rows *
                       (double)mc_stored_row_size(summaries->results->study, table, &size[table]);
}

/* Creates the tables that have rows, and with `has_empty_tables` all that the study could have. */
static group_writer create_tables(mc_handle group, const mc_study *study,
                                  const mc_table_size size[MC_TABLES], bool has_empty_tables)
{
    group_writer writer = {0};
    for (mc_table table = 0; table < MC_TABLES; table++)
        if (size[table].rows > 0 ||
            (has_empty_tables && !mc_schemas[table].optional && mc_study_has_table(study, table)))
            writer.table[writer.count++] =
                mc_stored_table_create(group, study, table, &size[table]);
    return writer;
}

static void write_rows(const group_writer *writer, mc_block block, const mc_rows *rows)
{
    for (int t = 0; t < writer->count; t++)
        mc_stored_table_write(writer->table[t], block.first, rows, block.count > 1);
}

static void write_span(const group_writer *writer, const mc_results *results, mc_span span)
{
    for (g_auto(mc_walk) at = mc_walk_start(results, span); mc_walk_next_block(&at);) {
        group_writer busy = {0};
        write_rows(writer, at.block, at.rows);
        for (int t = 0; t < writer->count; t++)
            if (mc_stored_table_has_rows_at_hand(writer->table[t]))
                busy.table[busy.count++] = writer->table[t];
        while (mc_walk_next_item(&at))
            for (int t = 0; t < busy.count; t++)
                mc_stored_table_repeat(busy.table[t], at.item.replication);
    }
}

/* Returns the first failure, as mc_stored_table_close does, unless there was an earlier one. */
static int close_tables(const group_writer *writer, int failure)
{
    for (int t = 0; t < writer->count; t++) {
        int own = mc_stored_table_close(writer->table[t]);
        failure = failure ? failure : own;
    }
    return failure;
}

static bool write_attributes(mc_handle file, const mc_summaries *summaries)
{
    const mc_results *results = summaries->results;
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
           mc_hdf5_set_integer(file, "numerics_version", results->study->numerics) &&
           mc_hdf5_set_integer(file, "complete", mc_summaries_are_finished(summaries)) &&
           mc_hdf5_set_text(file, "study", study) &&
           mc_hdf5_set_text(provenance, "study_sha256", digest) &&
           mc_hdf5_set_text(provenance, "summarised_by", MC_VERSION) &&
           mc_hdf5_set_text(provenance, "generation", results->generation);
}

typedef struct {
    mc_handle file;
    group_writer root, surplus;
} file_writer;

static bool start_file(file_writer *writer, const mc_summaries *summaries, const char *path)
{
    G_GNUC_UNUSED g_auto(mc_hdf5_turn) turn = mc_hdf5_take_turn();
    const mc_study *study = summaries->results->study;
    errno = 0;
    writer->file = mc_hdf5_create(path);
    if (writer->file < 0 || !write_attributes(writer->file, summaries))
        return false;
    mc_table_size size[MC_TABLES];
    measure_root(summaries, size);
    writer->root = create_tables(writer->file, study, size, true);
    if (study->targets == 0)
        return true;
    g_auto(mc_handle) group =
        H5Gcreate2(writer->file, MC_SURPLUS_GROUP, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    writer->surplus = create_tables(group, study, summaries->surplus_size, false);
    return group >= 0;
}

static void fill_file(const file_writer *writer, const mc_summaries *summaries)
{
    const mc_results *results = summaries->results;
    write_rows(&writer->root, mc_block_of((mc_work_item){0}), results->runs);
    write_span(&writer->root, results, mc_span_of_searches);
    for (int s = 0; s < results->study->scenarios; s++) {
        const mc_scenario_summaries *own = &summaries->scenario[s];
        write_rows(&writer->root, mc_block_of((mc_work_item){s}), own->rows);
        write_span(&writer->root, results, (mc_span){s, 1, own->wanted});
        write_span(&writer->surplus, results, mc_span_from(s, own->wanted + 1));
    }
}

/* It leaves the cause of the first failure in errno. */
static bool end_file(const file_writer *writer, int failure)
{
    G_GNUC_UNUSED g_auto(mc_hdf5_turn) turn = mc_hdf5_take_turn();
    failure = close_tables(&writer->surplus, close_tables(&writer->root, failure));
    bool closed = H5Fclose(writer->file) >= 0;
    if (failure > 0)
        errno = failure;
    return closed && !failure;
}

bool mc_snapshot_write(const mc_summaries *summaries, const char *path, GError **error)
{
    file_writer writer = {0};
    int failure = start_file(&writer, summaries, path) ? 0 : errno ? errno : -1;
    if (!failure)
        fill_file(&writer, summaries);
    return (end_file(&writer, failure) || mc_disk_refuse(error, "write", path)) &&
           mc_results_check(summaries->results, error);
}

const char *mc_snapshot_library(void)
{
    return "HDF5 " G_STRINGIFY(H5_VERS_MAJOR) "." G_STRINGIFY(H5_VERS_MINOR) "." G_STRINGIFY(
        H5_VERS_RELEASE);
}
