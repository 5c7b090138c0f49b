/* A source whose data come from a file, which each replication splits into training and test rows.
 */
#include "common/base/limits.h"
#include "common/base/text.h"
#include "common/settings/variable.h"
#include "common/study/files.h"
#include "worker/data/series.h"
#include "worker/data/splits.h"
#include "worker/sources/derived.h"
#include "worker/sources/forecasting.h"

#include <math.h>
#include <string.h>

typedef struct {
    enum { MC_SPLIT_RANDOM, MC_SPLIT_LAST, MC_SPLIT_LISTED } kind;
    double test;         /* a share of the rows, or from 1 up their number */
    const mc_node *node; /* the value under `test`, `last` or `rows` */
} mc_split;

typedef struct {
    mc_frame_request request; /* It comes first, where mc_frame_settings expects it. */
    const mc_node *path;
    mc_split split;
    const char *group_column, *date_column;
    bool is_irregular;
    /* Binding sets the fields from `frame` on. */
    const mc_frame *frame;
    const mc_listed_splits *listed;
    const double *group; /* of each row of the frame, counted from 0; or NULL */
    int groups;
    bool has_lags;
    bool *needs_horizon; /* of each input, or NULL */
    const char **dates;  /* of each row of the file, or NULL */
    double *derived;     /* [column][row of the frame] */
} mc_file_source;

static bool read_split(const mc_node *value, mc_split *split, GError **error)
{
    static const char *const kinds[] = {"test", "last", "rows", NULL};
    if (value->kind != MC_MAP || value->count != 1)
        return mc_node_refuse(value, error,
                              "split is one of {test: 0.2}, {last: 100}, {rows: FILE} and "
                              "{window: rolling, size: 120, last: 80}");
    int kind = 0;
    if (!mc_read_choice(&(mc_setting){"split", .choices = kinds}, value->key[0], &kind, error))
        return false;
    *split = (mc_split){.kind = kind, .node = value->item[0]};
    const mc_setting setting = {kinds[kind], .above_least = kind == MC_SPLIT_LAST};
    return kind == MC_SPLIT_LISTED
               ? mc_read_text_node(&setting, split->node, &split->node, error)
               : mc_read_share_or_count(&setting, split->node, &split->test, error);
}

static const mc_setting table[] = {
    {"file", mc_read_text_node, offsetof(mc_file_source, path), .required = true},
    {"split"},
    {"horizon"},
    {"let"},
    {"keep"},
    {"test_groups"},
    {"date", mc_read_text, offsetof(mc_file_source, date_column)},
    {"irregular", mc_read_flag, offsetof(mc_file_source, is_irregular)},
    {"group", mc_read_text, offsetof(mc_file_source, group_column)},
    {"estimands"},
    {"label"},
    {.more = mc_frame_settings},
};

/* A generated source may have a `target` too, but it counts its rows and maps its inputs. */
static bool recognises(const mc_node *node)
{
    const mc_node *inputs = mc_node_get(node, "inputs");
    bool has_formulas = mc_node_get(node, "train") || (inputs && inputs->kind == MC_MAP);
    return mc_node_get(node, "file") || (mc_node_get(node, "target") && !has_formulas);
}

static mc_node *split_of(const mc_node *place, const char *kind, const char *share)
{
    mc_node *split = mc_node_at(place, MC_MAP);
    mc_node_set(split, kind, mc_node_scalar(place, share));
    return split;
}

static bool complete(mc_node *node, bool has_predictors, GError **error)
{
    if (!mc_settings_check_keys(table, node, "a data source", error))
        return false;
    mc_settings_complete(table, node);
    /* With predictors the default depends on the file, and is unlike any written split. */
    if (!has_predictors && !mc_node_get(node, "split"))
        mc_node_set(node, "split", split_of(node, "test", "0"));
    return true;
}

/* The column of groups, or of dates, is an input only if `inputs` lists it. */
static void read_label_column(mc_source *source, const char *key)
{
    mc_file_source *file = source->settings;
    mc_node *column = mc_node_get(source->node, key);
    if (column)
        mc_pairs_add(source->fingerprint, key, "%s", column->text);
    if (!column || file->request.inputs)
        return;
    mc_node *listed = file->request.exclude, *all = mc_node_at(column, MC_LIST);
    for (int i = 0; listed && i < mc_node_length(listed); i++)
        mc_node_append(all, NULL, mc_node_element(listed, i));
    mc_node_append(all, NULL, column);
    file->request.exclude = all;
}

static bool read_test_rows(mc_source *source, const mc_vary_point *point, GError **error)
{
    mc_file_source *file = source->settings;
    const mc_node *split = mc_node_get(source->node, "split");
    const mc_forecasting *forecasting = &source->forecasting;
    source->procedures_see_all = !split;
    if (!split) {
        split =
            split_of(source->node, mc_node_get(source->node, "horizon") ? "last" : "test", "0.2");
        mc_pairs_add(source->fingerprint, "default split", "true");
    }
    if (source->has_known_groups)
        mc_pairs_add(source->fingerprint, "test_groups", "known");
    if (!mc_forecasting_read(source, split, point, false, error))
        return false;
    if (forecasting->window) {
        file->split = (mc_split){MC_SPLIT_LAST, .node = split};
        return forecasting->last > 0 || forecasting->size > 0 ||
               mc_node_refuse(
                   split, error,
                   "a window needs `last`, the number of targets to forecast, or a `size`");
    }
    if (!read_split(split, &file->split, error))
        return false;
    bool listed = source->has_listed_splits = file->split.kind == MC_SPLIT_LISTED;
    mc_pairs_add(source->fingerprint, "split", "%s", listed ? "listed rows" : mc_node_json(split));
    if (listed)
        mc_node_set(source->files, "split.rows", mc_node_copy(file->split.node));
    return !listed || forecasting->horizon == 0 ||
           mc_node_refuse(split, error,
                          "listed test rows would be predicted from later rows; under a `horizon`, "
                          "use a `window`");
}

/* The fingerprint leaves the paths out, because files are told apart by their checksums. */
static bool read_source(mc_source *source, const mc_vary_point *point, GError **error)
{
    mc_file_source *file = source->settings;
    const mc_node *node = source->node;
    if (!mc_settings_read(table, node, NULL, file, NULL, error) ||
        !mc_settings_read(mc_frame_settings, node, NULL, &file->request, source->fingerprint,
                          error))
        return false;
    file->request.stated = source->stated;
    if (file->request.inputs && file->request.inputs->kind == MC_MAP)
        return mc_node_refuse(file->request.inputs, error,
                              "with a `file`, `inputs` is a list of its columns");
    read_label_column(source, "group");
    read_label_column(source, "date");
    mc_node_set(source->files, "file", mc_node_copy(file->path));
    return mc_derived_read_let(source, error) && read_test_rows(source, point, error);
}

/* Scenarios that differ only in other things share a frame. */
static const mc_file_source *bound_twin(const mc_study *study, const mc_scenario *scenario)
{
    const mc_source *source = scenario->source;
    const mc_file_source *file = source->settings;
    bool has_formulas =
        scenario->derived.count > 0 || mc_node_get(source->node, "let") || source->keep;
    for (const mc_scenario *other = study->scenario; other < scenario && !has_formulas; other++) {
        if (other->source->kind != source->kind)
            continue;
        const mc_file_source *twin = other->source->settings;
        if (mc_pairs_equal(other->source->fingerprint, source->fingerprint) &&
            twin->request.stated.objective.kind == source->stated.objective.kind &&
            !twin->request.stated.place == !source->stated.place &&
            twin->is_irregular == file->is_irregular && mc_node_is(twin->path, file->path->text) &&
            mc_node_is(twin->split.node, file->split.node->text))
            return twin;
    }
    return NULL;
}

static bool read_groups(mc_study *study, mc_file_source *source, const mc_delimited *file,
                        GError **error)
{
    const mc_frame *frame = source->frame;
    double *group = mc_document_alloc(study->document, (size_t)frame->rows, sizeof *group);
    if (!mc_groups_read(file, source->group_column, frame->number, frame->rows, group, error))
        return false;
    source->group = group;
    for (int row = 0; row < frame->rows; row++)
        source->groups = MAX(source->groups, (int)group[row] + 1);
    return source->groups > 1 || mc_refuse(error, "%s has only one group in its column %s",
                                           file->path, source->group_column);
}

static bool read_dates(mc_study *study, mc_file_source *source, const mc_delimited *file,
                       GError **error)
{
    int column = mc_delimited_find(file, source->date_column, error);
    if (column < 0 || !mc_dates_check(file, column, source->is_irregular, error))
        return false;
    source->dates = mc_document_alloc(study->document, (size_t)file->rows, sizeof(char *));
    for (int row = 0; row < file->rows; row++)
        source->dates[row] =
            mc_document_keep(study->document, mc_delimited_cell(file, row, column));
    return true;
}

static void describe_inputs(mc_scenario *scenario)
{
    const mc_file_source *source = scenario->source->settings;
    const mc_frame *frame = source->frame;
    mc_document *document = scenario->source->node->document;
    scenario->input_bases = mc_document_alloc(document, (size_t)frame->inputs, sizeof(char *));
    scenario->needs_horizon = source->needs_horizon;
    for (int c = 0; c < frame->encoding.columns; c++) {
        const mc_frame_column *column = &frame->encoding.column[c];
        const char *base = column->categories ? mc_frame_input_name(column, -1, document) : NULL;
        for (int i = frame->first_input[c]; i < frame->first_input[c + 1]; i++)
            scenario->input_bases[i] = base;
    }
}

static void describe_columns(mc_scenario *scenario)
{
    const mc_file_source *source = scenario->source->settings;
    scenario->shape = (mc_shape){.inputs = source->frame->inputs};
    scenario->input_names = source->frame->name;
    scenario->input_origins = source->frame->origin;
    scenario->target_name = mc_forecasting_target_name(scenario->source, source->request.target);
    scenario->class_names = source->frame->class_names;
}

static bool derive_columns(mc_study *study, mc_scenario *scenario, mc_delimited *file,
                           const mc_frame_request *request, GError **error)
{
    mc_file_source *source = scenario->source->settings;
    const mc_frame *frame = source->frame;
    describe_columns(scenario);
    if (!mc_derived_read_as_inputs(scenario, file, request, frame, error))
        return false;
    mc_file_variables variables = {file, frame->decimal, source->request.target, scenario};
    source->derived = mc_document_alloc(
        study->document, (size_t)scenario->derived.count * frame->rows, sizeof(double));
    return mc_derive_from_file(variables, frame->number, frame->rows, source->derived, error);
}

/* Under a horizon, the default inputs have the row's own target and its relatives. */
static void find_relatives(mc_study *study, mc_file_source *source, const mc_delimited *file)
{
    const mc_frame *frame = source->frame;
    g_autofree bool *is_related =
        mc_series_find_relatives(file, mc_delimited_find(file, source->request.target, NULL));
    source->needs_horizon = mc_document_alloc(study->document, (size_t)frame->inputs, sizeof(bool));
    for (int i = 0; i < frame->inputs; i++)
        source->needs_horizon[i] = is_related[mc_delimited_find(file, frame->origin[i], NULL)];
}

static bool read_files(mc_study *study, mc_scenario *scenario, GError **error)
{
    mc_file_source *source = scenario->source->settings;
    GBytes *bytes = mc_study_file(study, source->path, error);
    mc_frame_request request = source->request;
    g_autoptr(mc_delimited) file =
        bytes ? mc_derived_load_file(scenario, source->path->text, bytes, &request, error) : NULL;
    if (!file || (source->date_column && !read_dates(study, source, file, error)) ||
        !(source->frame = mc_frame_new(study->document, file, &request, error)))
        return false;
    mc_derived_warn_of_leaks(file, source->frame, request.target);
    if (scenario->source->forecasting.horizon > 0 && !request.inputs)
        find_relatives(study, source, file);
    source->has_lags = mc_series_has_lags(file);
    for (int i = 0; i < source->frame->inputs; i++) /* The file may come with its own. */
        source->has_lags |= mc_name_lag(source->frame->origin[i], &(gint64){0}) > 0;
    if (source->group_column && !read_groups(study, source, file, error))
        return false;
    if (scenario->derived.count > 0 && !derive_columns(study, scenario, file, &request, error))
        return false;
    if (source->split.kind != MC_SPLIT_LISTED)
        return true;
    bytes = mc_study_file(study, source->split.node, error);
    if (bytes)
        source->listed = mc_listed_splits_parse(study->document, source->split.node->text, bytes,
                                                source->frame, error);
    return source->listed;
}

static bool count_test_rows(const mc_study *study, const mc_file_source *source, mc_shape *shape,
                            GError **error)
{
    const mc_split *split = &source->split;
    const mc_listed_splits *listed = source->listed;
    if (!listed) {
        shape->test = mc_count_of(split->test, source->frame->rows);
        shape->sampling =
            split->kind == MC_SPLIT_LAST || shape->test == 0 ? MC_FIXED_SPLIT : MC_FRESH_SPLITS;
        return true;
    }
    for (int i = 0; i < listed->lines; i++)
        shape->test = MAX(shape->test, listed->line[i].count);
    shape->sampling = listed->all_equal ? MC_FIXED_SPLIT : MC_FRESH_SPLITS;
    return listed->lines == 1 || listed->lines >= study->replications ||
           mc_node_refuse(
               split->node, error,
               "%s has %d lines for %d replications; give one line for each, or one for all",
               split->node->text, listed->lines, study->replications);
}

static bool check_forecasts(const mc_scenario *scenario, GError **error)
{
    const mc_frame *frame = ((const mc_file_source *)scenario->source->settings)->frame;
    for (int row = frame->rows - 1; row > frame->rows - scenario->shape.test; row--)
        if (frame->number[row] > frame->number[row - 1] + 1)
            return mc_node_refuse(scenario->source->keep, error,
                                  "`keep` leaves out row %d, which lies among the rows that are "
                                  "forecast; make `last` at most %d",
                                  frame->number[row] - 1, frame->rows - row);
    return true;
}

/* No series trains on later rows by default. Whole groups may still be chosen at random. */
static bool settle_default_split(const mc_source *source, GError **error)
{
    mc_file_source *file = source->settings;
    if (!source->is_series || mc_node_get(source->node, "split"))
        return true;
    if (!file->group)
        file->split.kind = MC_SPLIT_LAST;
    return !source->has_known_groups ||
           mc_node_refuse(mc_node_get(source->node, "test_groups"), error,
                          "these groups have lags or dates, so a random choice of their rows would "
                          "train on the future; write a `split`, such as {rows: FILE} with each "
                          "group's last rows");
}

static bool bind(mc_study *study, mc_scenario *scenario, GError **error)
{
    mc_file_source *source = scenario->source->settings;
    const mc_file_source *twin = bound_twin(study, scenario);
    if (twin) {
        source->frame = twin->frame;
        source->listed = twin->listed;
        source->group = twin->group;
        source->groups = twin->groups;
        source->dates = twin->dates;
        source->has_lags = twin->has_lags;
        source->needs_horizon = twin->needs_horizon;
    } else if (!read_files(study, scenario, error)) {
        return false;
    }
    describe_columns(scenario);
    describe_inputs(scenario);
    scenario->source->is_series = source->has_lags || source->dates;
    mc_shape *shape = &scenario->shape;
    if (!settle_default_split(scenario->source, error) ||
        !count_test_rows(study, source, shape, error))
        return false;
    if (scenario->source->forecasting.window)
        return mc_forecasting_count(&scenario->source->forecasting, source->frame->rows, 0, shape,
                                    error) &&
               check_forecasts(scenario, error);
    shape->train = source->frame->rows - shape->test;
    return shape->train >= 2 ||
           mc_node_refuse(source->split.node, error,
                          "%s has %d usable row%s, so %d test rows leave fewer than 2 to train on",
                          source->path->text, source->frame->rows, mc_plural(source->frame->rows),
                          shape->test);
}

static int *shuffled_numbers(int count, mc_stream *stream)
{
    int *numbers = g_new(int, count);
    for (int i = 0; i < count; i++)
        numbers[i] = i;
    if (stream)
        mc_stream_shuffle(stream, numbers, count);
    return numbers;
}

/* The test rows' share of the rows, rounded up, becomes their share of the groups. */
static void mark_test_groups(const mc_file_source *source, int test, mc_stream *stream,
                             bool *is_test)
{
    int rows = source->frame->rows;
    gint64 tested = MIN(((gint64)test * source->groups + rows - 1) / rows, source->groups - 1);
    g_autofree int *rank = shuffled_numbers(source->groups, stream);
    for (int row = 0; row < rows; row++)
        is_test[row] = rank[(int)source->group[row]] < tested;
}

/* Lists the frame's rows in the sample's order, and counts the test rows, which keep the order of
 * the file. */
static int *split_rows(mc_sample_request request, int *test)
{
    const mc_file_source *source = request.scenario->source->settings;
    int rows = source->frame->rows, next = 0;
    *test = request.scenario->shape.test;
    if (source->split.kind == MC_SPLIT_LAST || *test == 0)
        return shuffled_numbers(rows, NULL);
    mc_stream stream;
    mc_stream_open(&stream, mc_key_with_text(mc_replication_key(request), "split"), 0);
    int *order = shuffled_numbers(rows, &stream);
    g_autofree bool *is_test = g_new0(bool, rows);
    if (source->listed) {
        mc_test_rows listed =
            source->listed->line[source->listed->lines == 1 ? 0 : request.replication - 1];
        for (int i = 0; i < listed.count; i++)
            is_test[listed.row[i]] = true;
    } else if (source->group && !request.scenario->source->has_known_groups) {
        mark_test_groups(source, *test, &stream, is_test);
    } else {
        for (int i = rows - *test; i < rows; i++)
            is_test[order[i]] = true;
    }
    for (int i = 0; i < rows; i++) { /* The folds of a series need its order. */
        int row = request.scenario->dependence == MC_ROWS_IN_TIME_ORDER ? i : order[i];
        if (!is_test[row])
            order[next++] = row;
    }
    *test = rows - next;
    for (int row = 0; row < rows; row++)
        if (is_test[row])
            order[next++] = row;
    return order;
}

static mc_sample *draw(mc_sample_request request, G_GNUC_UNUSED mc_context *context,
                       mc_sample *spent)
{
    const mc_file_source *source = request.scenario->source->settings;
    const mc_frame *frame = source->frame;
    int test = 0;
    g_autofree int *order = split_rows(request, &test);
    mc_sample *sample = mc_sample_renew(spent, frame->rows - test, test, frame->inputs,
                                        request.scenario->derived.count);
    sample->has_missing = frame->has_missing;
    sample->dates = source->dates;
    sample->group = source->group ? g_new(double, frame->rows) : NULL;
    sample->class_names = g_strdupv((char **)frame->class_names);
    size_t inputs = (size_t)frame->inputs, derived = (size_t)sample->derived_columns;
    for (int row = 0; row < frame->rows; row++) {
        memcpy(sample->x + row * inputs, frame->x + order[row] * inputs, inputs * sizeof(double));
        sample->y[row] = frame->y[order[row]];
        sample->number[row] =
            frame->number[order[row]] + request.scenario->source->forecasting.horizon;
        if (source->group)
            sample->group[row] = source->group[order[row]];
        for (size_t c = 0; c < derived; c++)
            sample->derived[c * frame->rows + row] = source->derived[c * frame->rows + order[row]];
    }
    return sample;
}

static bool review(mc_sample_request request, G_GNUC_UNUSED const mc_sample *sample,
                   mc_context *context, G_GNUC_UNUSED GError **error)
{
    const mc_file_source *source = request.scenario->source->settings;
    mc_frame_warn(source->frame, &context->log);
    bool mixes_times =
        source->listed || (source->split.kind == MC_SPLIT_RANDOM &&
                           (!source->group || request.scenario->source->has_known_groups) &&
                           request.scenario->shape.test > 0);
    if (mixes_times && request.scenario->source->is_series)
        mc_warn(&context->log,
                "%s%s has lags, a horizon or dates, and a %s split trains on rows that come after "
                "the test rows. To forecast, write `split: {window: expanding, last: %d}`",
                mc_node_place(source->split.node), request.scenario->source->name,
                source->listed ? "listed" : "random", request.scenario->shape.test);
    return true;
}

const mc_source_type mc_source_file = {.reader = {"file", .revision = 1,
                                                  .settings_size = sizeof(mc_file_source),
                                                  recognises, complete, read_source, bind},
                                       .draw = draw,
                                       .review = review};
