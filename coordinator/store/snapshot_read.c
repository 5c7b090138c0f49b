#include "common/base/limits.h"
#include "common/base/version.h"
#include "common/hdf5/arrays.h"
#include "common/study/load.h"
#include "coordinator/store/file_rows.h"
#include "coordinator/store/snapshot.h"
#include "coordinator/store/table_reader.h"
#include "coordinator/summaries/scenario_totals.h"

#include <string.h>

/* Other programs have a format_version too. */
static const mc_file_format format = {"results file", "format_version", MC_FORMAT_VERSION,
                                      "numerics_version"};

bool mc_snapshot_is_ours(const char *path)
{
    g_auto(mc_handle) file = mc_hdf5_open(path);
    return mc_hdf5_format_version(file, &format) > 0;
}

static bool is_same_study(const mc_study *known, const char *text, int numerics)
{
    g_autofree char *own = known ? mc_study_text(known) : NULL;
    return own && known->numerics == numerics && strcmp(own, text) == 0;
}

/* Returns results that have the file's study, and no rows yet. */
static mc_results *read_attributes(mc_handle file, const char *path, const mc_catalogue *catalogue,
                                   mc_study *known, GError **error)
{
    g_auto(mc_handle) provenance = H5Gopen2(file, "provenance", H5P_DEFAULT);
    g_autofree char *text = mc_hdf5_get_text(file, "study");
    g_autofree char *generation = mc_hdf5_get_text(provenance, "generation");
    g_autofree char *digest = mc_hdf5_get_text(provenance, "study_sha256");
    g_autofree char *actual =
        text ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1) : NULL;
    int numerics_version = 0;
    if (!text || !generation || g_strcmp0(digest, actual) != 0 ||
        !mc_hdf5_get_integer(file, "numerics_version", &numerics_version)) {
        mc_file_refuse_damage(path, "'s attributes", error);
        return NULL;
    }

    g_autofree char *name = g_strconcat(path, "/study", NULL);
    mc_study *study = is_same_study(known, text, numerics_version)
                          ? mc_study_share(known)
                          : mc_study_parse_stored(catalogue, name, text, numerics_version, error);
    if (!study)
        return NULL;
    mc_results *results = mc_results_new(study);
    g_strlcpy(results->generation, generation, sizeof results->generation);
    return results;
}

static bool read_runs(mc_handle file, int version, mc_results *results)
{
    g_autoptr(mc_table_reader) reader =
        mc_table_reader_open(file, version, results->study, MC_RUNS);
    if (!reader)
        return false;
    for (mc_table_reader_seek(reader, 0, reader->rows); mc_table_reader_next(reader);)
        if (!mc_table_reader_take(reader, results->runs))
            return false;
    return !reader->is_damaged;
}

/* Adds the rows of a table of the scenarios as a whole to the summaries. */
static bool read_by_scenario(mc_handle file, int version, mc_table table, mc_summaries *summaries)
{
    const mc_study *study = summaries->results->study;
    if (!mc_table_is_stored(file, version, study, table))
        return true;
    g_autoptr(mc_table_reader) reader = mc_table_reader_open(file, version, study, table);
    if (!reader)
        return false;
    for (mc_table_reader_seek(reader, 0, reader->rows); mc_table_reader_next(reader);)
        if (!mc_table_reader_take(reader, summaries->scenario[reader->item.index].rows))
            return false;
    return !reader->is_damaged;
}

/* A shared study has its shapes already, and the stored ones must agree. */
static bool read_shapes(mc_handle file, int version, mc_results *results, bool is_shared)
{
    g_autoptr(mc_summaries) stored = mc_summaries_new_empty(results);
    if (!read_by_scenario(file, version, MC_SCENARIOS, stored))
        return false;
    for (int s = 0; s < results->study->scenarios; s++) {
        const mc_rows *rows = stored->scenario[s].rows;
        const mc_scenario_row *row = mc_rows_at(rows, MC_SCENARIOS, 0);
        bool has_frame = mc_scenario_needs_frame(results->study, &results->study->scenario[s]);
        if (mc_rows_count(rows, MC_SCENARIOS) == 0 || row->input_count < (has_frame ? 1 : 0) ||
            row->input_count > MC_MAX_INPUTS || row->train_rows < (has_frame ? 2 : 0) ||
            row->test_rows < 0)
            return false;
        mc_shape shape = {row->input_count, row->train_rows, row->test_rows, row->sampled_as};
        if (is_shared && memcmp(&shape, &results->study->scenario[s].shape, sizeof shape) != 0)
            return false;
        results->study->scenario[s].shape = shape;
    }
    return true;
}

static bool read_times(mc_handle file, int version, mc_results *results)
{
    g_autoptr(mc_summaries) stored = mc_summaries_new_empty(results);
    if (!read_by_scenario(file, version, MC_TIMES, stored))
        return false;
    for (int s = 0; s < results->study->scenarios; s++)
        for (int i = 0; i < mc_rows_count(stored->scenario[s].rows, MC_TIMES); i++) {
            const mc_time_row *row = mc_rows_at(stored->scenario[s].rows, MC_TIMES, i);
            int m = mc_names_find(results->study->methods, row->method);
            mc_results_add_time(results,
                                (mc_method_time){s, m, row->seconds * row->timed, row->timed});
        }
    return true;
}

static mc_results *read_results(mc_handle file, const char *path, const mc_catalogue *catalogue,
                                mc_study *known, GError **error)
{
    g_autoptr(mc_results) results = mc_hdf5_check_format(file, path, &format, error)
                                        ? read_attributes(file, path, catalogue, known, error)
                                        : NULL;
    int version = mc_hdf5_format_version(file, &format);
    if (!results || !mc_file_rows_add(results, file, version, path, error))
        return NULL;
    results->has_retired_rows = version < mc_schemas[MC_PIECES].since;
    if (!read_runs(file, version, results))
        mc_file_refuse_damage(path, mc_schemas[MC_RUNS].name, error);
    else if (!read_shapes(file, version, results, known && results->study == known))
        mc_file_refuse_damage(path, mc_schemas[MC_SCENARIOS].name, error);
    else if (!read_times(file, version, results))
        mc_file_refuse_damage(path, mc_schemas[MC_TIMES].name, error);
    else
        return g_steal_pointer(&results);
    return NULL;
}

mc_results *mc_snapshot_read(const char *path, const mc_catalogue *catalogue, mc_study *known,
                             GError **error)
{
    g_auto(mc_handle) file = mc_hdf5_open(path);
    mc_results *results = known ? read_results(file, path, catalogue, known, NULL) : NULL;
    return results ? results : read_results(file, path, catalogue, NULL, error);
}

bool mc_snapshot_take_rows(const char *path, mc_results *results, GError **error)
{
    g_auto(mc_handle) file = mc_hdf5_open(path);
    mc_results_clear(results);
    return mc_hdf5_check_format(file, path, &format, error) &&
           mc_file_rows_add(results, file, MC_FORMAT_VERSION, path, error);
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

/* Those who print the summaries count on a row for each predictor and comparison, in their order,
 * and on a method for each row of /performance. */
static bool has_its_rows(const mc_study *study, int scenario, const mc_rows *stored)
{
    static const mc_table tables[] = {MC_ACCURACY, MC_COMPARISONS};
    g_autoptr(mc_scenario_totals) totals = mc_scenario_totals_new(study, scenario, 0);
    g_autoptr(mc_rows) blank = mc_rows_new();
    mc_scenario_totals_finish(totals, blank);
    bool has_them = mc_rows_count(stored, MC_SCENARIOS) == 1;
    for (const mc_table *t = tables; t < tables + G_N_ELEMENTS(tables); t++) {
        has_them = has_them && mc_rows_count(stored, *t) == mc_rows_count(blank, *t);
        for (int i = 0; has_them && i < mc_rows_count(blank, *t); i++)
            has_them = strcmp(mc_row_owner(*t, mc_rows_at(stored, *t, i)),
                              mc_row_owner(*t, mc_rows_at(blank, *t, i))) == 0;
    }
    for (int i = 0; has_them && i < mc_rows_count(stored, MC_PERFORMANCE); i++) {
        const char *name = mc_row_owner(MC_PERFORMANCE, mc_rows_at(stored, MC_PERFORMANCE, i));
        int m = mc_owner_position(study->methods, name);
        const mc_method *method = m < 0 ? NULL : study->scenario[scenario].method[m];
        has_them = mc_method_estimates(method) && mc_method_owns(method, name);
    }
    return has_them;
}

void mc_stored_clear(mc_stored *stored)
{
    g_clear_pointer(&stored->summaries, mc_summaries_free);
    g_clear_pointer(&stored->results, mc_results_unref);
}

static bool read_summaries(mc_handle file, mc_stored stored)
{
    const mc_study *study = stored.results->study;
    for (mc_table table = MC_SCENARIOS; table < MC_TABLES; table++)
        if (!read_by_scenario(file, MC_FORMAT_VERSION, table, stored.summaries))
            return false;
    for (mc_table table = 0; table < MC_COMPUTED_TABLES; table++) {
        mc_extent extent = mc_array_extent(file, mc_schemas[table].name);
        stored.summaries->size[table].rows = extent.dimensions == 1 ? (gint64)extent.length[0] : 0;
    }
    for (int s = 0; s < study->scenarios; s++) {
        mc_scenario_summaries *own = &stored.summaries->scenario[s];
        if (!has_its_rows(study, s, own->rows))
            return false;
        if (mc_rows_count(own->rows, MC_PRECISION) > 0)
            own->wanted =
                ((const mc_precision_row *)mc_rows_at(own->rows, MC_PRECISION, 0))->replications;
        own->done = own->wanted;
    }
    stored.summaries->searches_done = study->searches;
    return mc_results_shard(stored.results).count == 1;
}

mc_stored mc_snapshot_read_summaries(const char *path, const mc_catalogue *catalogue)
{
    g_auto(mc_handle) file = mc_hdf5_open(path);
    mc_stored stored = {0};
    if (is_finished_by_this_release(file))
        stored.results = read_results(file, path, catalogue, NULL, NULL);
    if (stored.results)
        stored.summaries = mc_summaries_new_empty(stored.results);
    if (stored.results && !read_summaries(file, stored))
        mc_stored_clear(&stored);
    return stored;
}
