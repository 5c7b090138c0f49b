#include "worker/sources/tabular.h"

#include "common/settings/variable.h"
#include "worker/data/groups.h"
#include "worker/data/series.h"
#include "worker/data/timeline.h"
#include "worker/sources/derived.h"
#include "worker/sources/extension.h"
#include "worker/sources/forecasting.h"

#include <string.h>

const mc_setting mc_tabular_settings[] = {
    {"split"},
    {"horizon"},
    {"let"},
    {"keep"},
    {"test_groups"},
    {"date", mc_read_node, offsetof(mc_tabular, request.dating.date)},
    {"date_order", mc_read_choice, offsetof(mc_tabular, request.dating.order),
     .choices = mc_date_order_names},
    {"irregular", mc_read_flag, offsetof(mc_tabular, request.dating.is_irregular)},
    {"group", mc_read_text, offsetof(mc_tabular, group_column)},
    {"estimands"},
    {"prepare"},
    {"label"},
    {"replications"},
    {0},
};

/* The column of groups is an input only if `inputs` lists it. */
static void note_group(mc_source *source)
{
    mc_tabular *own = source->settings;
    mc_node *column = mc_node_get(source->node, "group");
    if (column)
        mc_pairs_add(source->fingerprint, "group", "%s", column->text);
    if (column && !own->request.inputs)
        mc_frame_request_exclude(&own->request, column);
}

static void note_dating(mc_source *source, mc_dating keys)
{
    if (keys.date)
        mc_pairs_add(source->fingerprint, "date", "%s",
                     keys.date->kind == MC_SCALAR ? keys.date->text : mc_node_json(keys.date));
    if (keys.order)
        mc_pairs_add(source->fingerprint, "date_order", "%s", mc_date_order_names[keys.order]);
    if (keys.is_irregular)
        mc_pairs_add(source->fingerprint, "irregular", "true");
}

bool mc_tabular_read(mc_source *source, const mc_vary_point *point, GError **error)
{
    mc_tabular *own = source->settings;
    mc_node *no_target = mc_node_at(source->node, MC_MAP);
    if (!mc_node_get(source->node, "target"))
        mc_node_set(no_target, "target", mc_node_scalar(no_target, MC_NO_TARGET));
    if (!mc_settings_read(mc_tabular_settings, source->node, NULL, own, NULL, error) ||
        !mc_settings_read(mc_frame_settings, source->node, no_target, &own->request,
                          source->fingerprint, error))
        return false;
    own->request.stated = source->stated;
    if (own->request.inputs && own->request.inputs->kind == MC_MAP)
        return mc_node_refuse(own->request.inputs, error,
                              "with a `%s`, `inputs` is a list of its columns",
                              mc_node_get(source->node, "file") ? "file" : "call");
    note_group(source);
    note_dating(source, own->request.dating);
    return mc_extension_read_let(source, error) && mc_split_read(&own->split, source, point, error);
}

bool mc_tabular_hides_test_rows(const mc_source *source)
{
    const mc_tabular *own = source->settings;
    return !source->procedures_see_all &&
           (source->forecasting.window || own->split.test > 0 || source->has_listed_splits);
}

/* The rows outlive the table. */
static void *keep_array(const mc_tabular_rows *rows, const void *array, int count, size_t size)
{
    return array ? memcpy(mc_document_alloc(rows->document, (size_t)count + 1, size), array,
                          (size_t)count * size)
                 : NULL;
}

static void keep_timeline(mc_tabular_rows *rows, const mc_delimited *table, int horizon)
{
    if (horizon > 0)
        rows->ahead = keep_array(rows, mc_delimited_added(table, table->columns - 1)->from_row,
                                 table->rows, sizeof(int));
    if (!table->timeline.date)
        return;
    rows->periods = keep_array(rows, table->timeline.period, table->rows, sizeof(gint64));
    rows->dates = keep_array(rows, table->timeline.date, table->rows, sizeof(char *));
    for (int row = 0; row < table->rows; row++)
        rows->dates[row] = mc_document_keep(rows->document, rows->dates[row]);
}

bool mc_tabular_extend(mc_tabular_rows *rows, const mc_scenario *scenario, mc_delimited *table,
                       GError **error)
{
    const mc_tabular *source = scenario->source->settings;
    rows->request = source->request;
    table->group = source->group_column ? mc_delimited_find(table, source->group_column, NULL) : -1;
    table->is_unbroken = scenario->source->forecasting.window != MC_NO_WINDOW;
    /* The last rows of known groups are the latest ones. */
    if (!mc_timeline_arrange(table, &source->request.dating, scenario->source->has_known_groups,
                             error) ||
        (table->is_unbroken && !mc_timeline_check_order(table, error)) ||
        !mc_extension_apply(scenario, table, &rows->request, error))
        return false;
    keep_timeline(rows, table, scenario->source->forecasting.horizon);
    return true;
}

/* A frame always has a target, so zeros stand in for one that no method needs. */
static bool stand_in_for_target(mc_tabular_rows *rows, const mc_scenario *scenario,
                                mc_delimited *table, GError **error)
{
    if (!scenario->has_own_targets || mc_delimited_find(table, rows->request.target, NULL) >= 0)
        return true;
    rows->request.target = MC_NO_TARGET;
    g_autofree double *zeros = g_new0(double, table->rows + 1);
    g_autoptr(GArray) operands = g_array_new(FALSE, FALSE, sizeof(int));
    return mc_series_add_values(table, MC_NO_TARGET, zeros, operands, error);
}

bool mc_tabular_make_frame(mc_tabular_rows *rows, const mc_scenario *scenario, mc_delimited *table,
                           const mc_encoding *encoding, GError **error)
{
    if (!stand_in_for_target(rows, scenario, table, error))
        return false;
    if (encoding)
        rows->frame = mc_frame_again(rows->document, table, &rows->request, encoding, error);
    else if (mc_extension_settle_inputs(scenario->source, table, &rows->request, error))
        rows->frame = mc_frame_new(rows->document, table, &rows->request, error);
    return rows->frame;
}

static void name_columns(mc_scenario *scenario, const mc_frame *frame)
{
    const mc_tabular *source = scenario->source->settings;
    mc_document *document = scenario->source->node->document;
    scenario->shape = (mc_shape){.inputs = frame->inputs};
    scenario->input_names = frame->name;
    scenario->input_origins = frame->origin;
    scenario->target_name = mc_forecasting_target_name(scenario->source, source->request.target);
    scenario->class_names = frame->class_names;
    scenario->input_bases = mc_document_alloc(document, (size_t)frame->inputs, sizeof(char *));
    for (int c = 0; c < frame->encoding.columns; c++) {
        const mc_frame_column *column = &frame->encoding.column[c];
        const char *base = column->categories ? mc_frame_input_name(column, -1, document) : NULL;
        for (int i = frame->first_input[c]; i < frame->first_input[c + 1]; i++)
            scenario->input_bases[i] = base;
    }
}

/* Under a horizon, the default inputs have the row's own target and its relatives. */
static bool *find_relatives(const mc_tabular_rows *rows, const mc_delimited *table,
                            const char *target)
{
    const mc_frame *frame = rows->frame;
    g_autofree bool *is_related =
        mc_series_find_relatives(table, mc_delimited_find(table, target, NULL));
    bool *of_input = mc_document_alloc(rows->document, (size_t)frame->inputs, sizeof(bool));
    for (int i = 0; i < frame->inputs; i++)
        of_input[i] = is_related[mc_delimited_find(table, frame->origin[i], NULL)];
    return of_input;
}

bool mc_tabular_describe(const mc_tabular_rows *rows, mc_scenario *scenario, mc_delimited *table,
                         GError **error)
{
    mc_source *source = scenario->source;
    const mc_tabular *own = source->settings;
    const mc_frame *frame = rows->frame;
    name_columns(scenario, frame);
    if (g_str_equal(rows->request.target, MC_NO_TARGET))
        scenario->target_name = NULL;
    mc_extension_warn_of_leaks(table, frame, rows->request.target);
    if (source->forecasting.horizon > 0 && !own->request.inputs)
        scenario->needs_horizon = find_relatives(rows, table, own->request.target);
    source->is_series = rows->dates || mc_series_has_lags(table);
    for (int i = 0; i < frame->inputs; i++) /* The table may come with its own lags. */
        source->is_series |= mc_name_lag(frame->origin[i], &(gint64){0}) > 0;
    return mc_derived_read_as_inputs(scenario, table, &rows->request, frame, error);
}

bool mc_tabular_complete(mc_tabular_rows *rows, const mc_scenario *scenario, mc_delimited *table,
                         GError **error)
{
    const mc_tabular *source = scenario->source->settings;
    const mc_frame *frame = rows->frame;
    size_t count = (size_t)frame->rows;
    if (source->group_column) {
        rows->group = mc_document_alloc(rows->document, count, sizeof(double));
        if (!mc_groups_read(table, source->group_column, frame->number, frame->rows, rows->group,
                            error))
            return false;
    }
    mc_file_variables variables = {table, frame->decimal, source->request.target, scenario};
    rows->derived =
        mc_document_alloc(rows->document, scenario->derived.count * count, sizeof(double));
    return mc_derive_from_file(variables, frame->number, frame->rows, rows->derived, error);
}

mc_sample *mc_tabular_sample(const mc_tabular_rows *rows, mc_sample_request request, int test,
                             mc_sample *spent)
{
    const mc_tabular *source = request.scenario->source->settings;
    const mc_frame *frame = rows->frame;
    g_autofree int *order = mc_split_rows(&source->split, request, frame->rows, rows->group, &test);
    mc_sample *sample = mc_sample_renew(spent, frame->rows - test, test, frame->inputs,
                                        request.scenario->derived.count);
    sample->has_missing = frame->has_missing;
    sample->dates = rows->dates;
    sample->places = frame->place;
    sample->periods = rows->periods;
    sample->group = rows->group ? g_new(double, frame->rows) : NULL;
    sample->class_names = g_strdupv((char **)frame->class_names);
    size_t inputs = (size_t)frame->inputs, derived = (size_t)sample->derived_columns;
    for (int row = 0; row < frame->rows; row++) {
        memcpy(sample->x + row * inputs, frame->x + order[row] * inputs, inputs * sizeof(double));
        sample->y[row] = frame->y[order[row]];
        int number = frame->number[order[row]];
        sample->number[row] = rows->ahead ? rows->ahead[number - 1] + 1 : number;
        if (rows->mean)
            sample->mean[row] = rows->mean[order[row]];
        if (rows->group)
            sample->group[row] = rows->group[order[row]];
        for (size_t c = 0; c < derived; c++)
            sample->derived[c * frame->rows + row] = rows->derived[c * frame->rows + order[row]];
    }
    return sample;
}
