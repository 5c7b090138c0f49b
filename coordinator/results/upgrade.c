#include "coordinator/results/upgrade.h"

#include "common/base/named_value.h"
#include "common/table/pieces.h"
#include "common/yaml/yaml.h"
#include "worker/data/categories.h"
#include "worker/methods/prediction/origin.h"
#include "worker/methods/search.h"
#include "worker/procedures/dml/nuisances.h"

#include <string.h>

static void add_piece(mc_rows *rows, const char *method, int number, GBytes *taken)
{
    mc_pieces_add(rows, method, number, false, taken);
    g_bytes_unref(taken);
}

/* Returns [output][row] as doubles, and then the ends of any intervals. A test row has a row for
 * each output, in the order of the classes' text. */
static GArray *gather_predictions(const mc_prediction_row *row, int count, bool has_intervals)
{
    g_autoptr(GPtrArray) classes = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (int i = 0; i < count && row[i].row == row->row; i++)
        g_ptr_array_add(classes, (gpointer)row[i].class_name);
    mc_categories_sort((const char **)classes->pdata);
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint k = 0; k < classes->len; k++)
        for (int i = 0; i < count; i++)
            if (strcmp(row[i].class_name, classes->pdata[k]) == 0)
                g_array_append_val(values, row[i].predicted);
    for (int i = 0; has_intervals && i < 2 * count; i++)
        g_array_append_vals(values, i < count ? &row[i].low : &row[i - count].high, 1);
    return values;
}

static void convert_predictions(mc_rows *rows, const mc_method *method)
{
    int count = 0;
    const mc_prediction_row *row = mc_rows_of(rows, MC_KEPT_PREDICTIONS, method->name, &count);
    g_autoptr(GArray) values = row ? gather_predictions(row, count, false) : NULL;
    if (values)
        add_piece(rows, method->name, MC_PREDICTIONS_PIECE,
                  g_bytes_new(values->data, values->len * sizeof(double)));
}

static void convert_nuisances(mc_rows *rows, const mc_method *method)
{
    int count = 0;
    const mc_nuisance_row *row = mc_rows_of(rows, MC_KEPT_NUISANCES, method->name, &count);
    g_autofree mc_nuisance_value *values = g_new(mc_nuisance_value, count + 1);
    for (int i = 0, gathered = 0; i < count; i++) {
        values[gathered++] = (mc_nuisance_value){row[i].row, row[i].predicted};
        if (i + 1 < count && row[i + 1].piece == row[i].piece)
            continue;
        add_piece(rows, method->name, row[i].piece, g_bytes_new(values, gathered * sizeof *values));
        gathered = 0;
    }
}

static GArray *parse_measures(const char *json)
{
    GArray *measures = g_array_new(FALSE, FALSE, sizeof(mc_named_value));
    g_autoptr(mc_document) document = mc_document_new("");
    const mc_node *map = *json ? mc_json_read(document, json, NULL) : NULL;
    for (int i = 0; map && map->kind == MC_MAP && i < map->count; i++) {
        mc_named_value own = {0};
        g_strlcpy(own.name, map->key[i]->text, sizeof own.name);
        if (!mc_node_number(map->item[i], &own.value))
            own.value = NAN;
        g_array_append_val(measures, own);
    }
    return measures;
}

/* The forecasts of an origin are those of the rows up to the next origin's. */
static void convert_origins(mc_rows *rows, const mc_method *method, const mc_source *source)
{
    int origins = 0, forecasts = 0, end = 0;
    const mc_origin_row *origin = mc_rows_of(rows, MC_KEPT_ORIGINS, method->name, &origins);
    const mc_prediction_row *forecast =
        mc_rows_of(rows, MC_KEPT_FORECASTS, method->name, &forecasts);
    for (int i = 0; forecast && i < origins; i++) {
        gint64 next = (gint64)origin[i].origin + mc_forecasting_delay(&source->forecasting) +
                      source->forecasting.refit;
        int first = end;
        while (end < forecasts && forecast[end].row < next)
            end++;
        if (end == first)
            continue;
        g_autoptr(GArray) values =
            gather_predictions(forecast + first, end - first, method->level > 0);
        g_autoptr(GArray) measures = parse_measures(origin[i].measures);
        add_piece(rows, method->name, origin[i].piece,
                  mc_origin_pack(&(mc_origin){origin[i], measures,
                                              (const double *)(void *)values->data, values->len}));
    }
}

static void upgrade_item(mc_excerpt *excerpt, mc_work_item item, mc_rows *rows)
{
    if (mc_excerpt_decode(excerpt, item, rows).is_complete)
        return;
    int retired = 0;
    for (mc_table table = MC_COMPUTED_TABLES; table < MC_ITEM_TABLES; table++)
        retired += mc_rows_count(rows, table);
    if (retired == 0)
        return;
    for (int i = 0; i < mc_rows_count(rows, MC_SEARCH_PARTS); i++) {
        const mc_architecture_row *row = mc_rows_at(rows, MC_SEARCH_PARTS, i);
        add_piece(rows, "", row->number, mc_search_piece(row->widths));
    }
    const mc_scenario *scenario = mc_item_scenario(excerpt->study, item);
    for (int m = 0; scenario && m < mc_item_method_count(excerpt->study, item); m++) {
        if (!scenario->method[m])
            continue;
        convert_predictions(rows, scenario->method[m]);
        convert_nuisances(rows, scenario->method[m]);
        convert_origins(rows, scenario->method[m], scenario->source);
    }
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (int i = 0; i < mc_rows_count(rows, MC_PIECES); i++)
        mc_row_encode(bytes, MC_PIECES, mc_rows_at(rows, MC_PIECES, i));
    mc_record pieces = mc_record_of(item, bytes);
    mc_excerpt_add(&pieces, excerpt);
}

static bool load(G_GNUC_UNUSED const void *state, mc_excerpt *excerpt,
                 G_GNUC_UNUSED gint64 journaled, G_GNUC_UNUSED GError **error)
{
    g_autoptr(mc_rows) rows = mc_rows_new();
    for (int i = 0; i < excerpt->items; i++)
        upgrade_item(excerpt, mc_excerpt_item(excerpt, i), rows);
    return true;
}

void mc_results_upgrade(mc_results *results)
{
    static const mc_layer_type layer = {.load = load};
    mc_results_add_layer(results, &layer, NULL, 0);
}
