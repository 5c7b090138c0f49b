#include "common/base/machine.h"
#include "common/base/version.h"
#include "common/hdf5/arrays.h"
#include "coordinator/aggregate/aggregator.h"
#include "coordinator/store/snapshot.h"
#include "coordinator/store/table_reader.h"

#include <string.h>

/* Other programs have a format_version too. */
static const mc_file_format format = {"results file", "format_version", MC_FORMAT_VERSION,
                                      "numerics_version"};

bool mc_snapshot_is_ours(const char *path)
{
    g_auto(mc_handle) file = mc_hdf5_open(path);
    return mc_hdf5_format_version(file, &format) > 0;
}

static mc_results *refuse_damage(const char *path, const char *part, GError **error)
{
    if (mc_hdf5_check_system(path, error))
        mc_error_set(error, MC_BAD_INPUT, "%s is damaged in /%s; restore it from a copy", path,
                     part);
    return NULL;
}

/* Returns results that have the file's study, and no rows yet. */
static mc_results *read_attributes(mc_handle file, const char *path, const mc_catalogue *catalogue,
                                   GError **error)
{
    g_auto(mc_handle) provenance = H5Gopen2(file, "provenance", H5P_DEFAULT);
    g_autofree char *text = mc_hdf5_get_text(file, "study");
    g_autofree char *generation = mc_hdf5_get_text(provenance, "generation");
    g_autofree char *digest = mc_hdf5_get_text(provenance, "study_sha256");
    g_autofree char *actual =
        text ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1) : NULL;
    int numerics_version = 0;
    if (!text || !generation || g_strcmp0(digest, actual) != 0 ||
        !mc_hdf5_get_integer(file, "numerics_version", &numerics_version))
        return refuse_damage(path, "'s attributes", error);

    g_autofree char *name = g_strconcat(path, "/study", NULL);
    mc_study *study = mc_study_parse(catalogue, name, text, strlen(text), error);
    if (!study)
        return NULL;
    mc_results *results = mc_results_new(study);
    results->numerics_version = numerics_version;
    g_strlcpy(results->generation, generation, sizeof results->generation);
    return results;
}

static bool read_surplus(mc_table_reading how)
{
    g_auto(mc_handle) group = H5Gopen2(how.group, MC_SURPLUS_GROUP, H5P_DEFAULT);
    how.group = group;
    how.may_lack_tables = true;
    bool is_sound = group >= 0;
    for (int t = 0; t < MC_COMPUTED_TABLES && is_sound; t++)
        is_sound = mc_table_read(how, t);
    return is_sound;
}

static mc_results *read_file(const char *path, const mc_catalogue *catalogue, GError **error)
{
    g_auto(mc_handle) file = mc_hdf5_open(path);
    if (!mc_hdf5_check_format(file, path, &format, error))
        return NULL;
    hsize_t bytes = 0;
    H5Fget_filesize(file, &bytes);
    /* In memory the rows take about half of what they take in the file. */
    if (!mc_machine_require((double)bytes / 2, path, "read it where there is more", error))
        return NULL;
    g_autoptr(mc_results) results = read_attributes(file, path, catalogue, error);
    if (!results)
        return NULL;
    mc_table_reading how = {file, mc_hdf5_format_version(file, &format), .results = results};
    for (int t = 0; t < MC_STORED_TABLES; t++)
        if (!mc_table_read(how, t))
            return refuse_damage(path, mc_schemas[t].name, error);
    if (H5Lexists(file, MC_SURPLUS_GROUP, H5P_DEFAULT) > 0 && !read_surplus(how))
        return refuse_damage(path, MC_SURPLUS_GROUP, error);
    for (int s = 0; s < results->study->scenarios; s++)
        if (results->study->scenario[s].shape.inputs == 0)
            return refuse_damage(path, mc_schemas[MC_SCENARIOS].name, error);
    return g_steal_pointer(&results);
}

/* A run replaces its file whole, and under NFS that cuts off a reader on another host. */
mc_results *mc_snapshot_read(const char *path, const mc_catalogue *catalogue, GError **error)
{
    enum { MOST_TRIES = 5 };
    for (int tries = 1;; tries++) {
        g_autoptr(GError) failure = NULL;
        mc_results *results = read_file(path, catalogue, &failure);
        if (results)
            return results;
        if (!mc_hdf5_was_replaced() || tries == MOST_TRIES) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return NULL;
        }
    }
}

static bool is_finished_by_this_release(mc_handle file)
{
    g_auto(mc_handle) provenance = H5Gopen2(file, "provenance", H5P_DEFAULT);
    g_autofree char *version = mc_hdf5_get_text(provenance, "summarised_by");
    int complete = 0;
    return mc_hdf5_format_version(file, &format) == MC_FORMAT_VERSION &&
           g_strcmp0(version, MC_VERSION) == 0 &&
           mc_hdf5_get_integer(file, "complete", &complete) && complete;
}

/* Those who print the aggregates count on a row for each method and comparison, in their order. */
static bool has_its_rows(const mc_study *study, int scenario, const mc_rows *stored)
{
    static const mc_table tables[] = {MC_SUMMARY, MC_COMPARISONS, MC_PERFORMANCE};
    g_autoptr(mc_aggregator) aggregator = mc_aggregator_new(study, scenario);
    g_autoptr(mc_rows) blank = mc_aggregator_finish(aggregator);
    bool has_them = mc_rows_count(stored, MC_SCENARIOS) == 1;
    for (const mc_table *t = tables; t < tables + G_N_ELEMENTS(tables); t++) {
        has_them = has_them && mc_rows_count(stored, *t) == mc_rows_count(blank, *t);
        for (int i = 0; has_them && i < mc_rows_count(blank, *t); i++)
            has_them = strcmp(mc_row_owner(*t, mc_rows_at(stored, *t, i)),
                              mc_row_owner(*t, mc_rows_at(blank, *t, i))) == 0;
    }
    return has_them;
}

mc_tables *mc_snapshot_read_aggregates(const char *path, const mc_catalogue *catalogue)
{
    g_auto(mc_handle) file = mc_hdf5_open(path);
    mc_results *results =
        is_finished_by_this_release(file) ? read_attributes(file, path, catalogue, NULL) : NULL;
    if (!results)
        return NULL;
    g_autoptr(mc_tables) tables = mc_tables_new_empty(results);
    mc_tables_adopt(tables, results);
    mc_table_reading how = {file, MC_FORMAT_VERSION, false, results, tables->aggregates};
    for (int t = 0; t < MC_TABLES; t++) {
        if (mc_schemas[t].scope != MC_PER_REPLICATION && !mc_table_read(how, t))
            return NULL;
        mc_extent extent = mc_array_extent(file, mc_schemas[t].name);
        tables->rows[t] = extent.dimensions == 1 ? (gint64)extent.length[0] : 0;
    }
    for (int s = 0; s < results->study->scenarios; s++) {
        const mc_rows *rows = tables->aggregates[s];
        if (!has_its_rows(results->study, s, rows))
            return NULL;
        if (mc_rows_count(rows, MC_PRECISION) > 0)
            tables->replications_wanted[s] =
                ((const mc_precision_row *)mc_rows_at(rows, MC_PRECISION, 0))->replications;
        tables->replications_done[s] = tables->replications_wanted[s];
    }
    tables->searches_done = results->study->searches;
    mc_tables_add_up(tables);
    return g_steal_pointer(&tables);
}
