/* A source whose data come from the user's program. docs/external.md has the protocol. */
#include "worker/external/command.h"

#include "common/base/limits.h"
#include "common/settings/variable.h"
#include "worker/data/numeral.h"
#include "worker/data/timeline.h"
#include "worker/external/memory_file.h"
#include "worker/sources/counts.h"
#include "worker/sources/drawn.h"
#include "worker/sources/forecasting.h"

#include <math.h>
#include <string.h>

typedef struct {
    mc_tabular tabular;
    mc_program program;
    int train, test;
    mc_node *inputs;
    mc_names *names;      /* of the inputs, with their ranges written out */
    mc_encoding encoding; /* It has no categories, so it is known without any sample. */
} program_source;

static const mc_setting table[] = {
    {"train", mc_read_integer, offsetof(program_source, train), .required = true, .least = 2,
     .most = MC_MAX_ROWS},
    {"test", mc_read_integer, offsetof(program_source, test), .required = true,
     .most = MC_MAX_ROWS},
    {"inputs", mc_read_node, offsetof(program_source, inputs), .required = true},
    {"group", mc_read_text, offsetof(program_source, tabular.group_column)},
    {"date", mc_read_node, offsetof(program_source, tabular.request.dating.date)},
    {"date_order", mc_read_choice, offsetof(program_source, tabular.request.dating.order),
     .choices = mc_date_order_names},
    {"irregular", mc_read_flag, offsetof(program_source, tabular.request.dating.is_irregular)},
    {"keep"},
    {"test_groups"},
    {"estimands"},
    {"prepare"},
    {"label"},
    {"replications"},
    {"horizon"},
    {"split"},
    MC_OBJECTIVE_SETTINGS,
    {0},
};

static bool recognises(const mc_node *node)
{
    return mc_node_get(node, "command");
}

static bool complete(mc_node *node, bool has_predictors, GError **error)
{
    if (!mc_source_check_keys(node, (const mc_setting *[]){table, mc_program_settings, NULL},
                              error))
        return false;
    mc_counts_complete(node, has_predictors);
    mc_settings_complete(mc_program_settings, node);
    return true;
}

static bool name_inputs(program_source *own, GError **error)
{
    static const char *const taken[] = {"y", "mean", "set", "", NULL};
    own->names =
        mc_document_adopt(own->inputs->document, mc_names_new(), (GDestroyNotify)mc_names_free);
    for (int i = 0; i < mc_node_length(own->inputs); i++) {
        const mc_node *range = mc_name_expand(mc_node_element(own->inputs, i), error);
        if (!range)
            return false;
        for (int n = 0; n < range->count; n++)
            if (g_strv_contains(taken, range->item[n]->text) ||
                !mc_names_add(own->names, range->item[n]->text))
                return mc_node_refuse(range, error,
                                      "with a `command`, `inputs` lists its columns, each once, "
                                      "and not y, mean or set");
        if (mc_names_count(own->names) > MC_MAX_INPUTS)
            return mc_node_refuse(range, error, "inputs has more than %d names", MC_MAX_INPUTS);
    }
    return mc_names_count(own->names) > 0 ||
           mc_node_refuse(own->inputs, error, "this source needs at least one input");
}

static bool read_source(mc_source *source, const mc_vary_point *point, GError **error)
{
    program_source *own = source->settings;
    const mc_node *node = mc_counts_resolve(source->node, point, error);
    if (!node || !mc_settings_read(table, node, NULL, own, source->fingerprint, error) ||
        !mc_settings_read(mc_program_settings, node, NULL, &own->program, source->fingerprint,
                          error) ||
        !name_inputs(own, error))
        return false;
    own->tabular.request = (mc_frame_request){
        {.decimal = MC_DECIMAL_POINT}, .target = "y", .dating = own->tabular.request.dating};
    source->is_series = own->tabular.request.dating.date;
    own->tabular.split.kind = MC_SPLIT_LAST;
    mc_settings_list_code(mc_program_settings, node, NULL, &source->code);
    source->has_truth = true; /* The risk is NaN if the program gives no mean. */
    return mc_forecasting_read(source, mc_node_get(node, "split"), point, true, error) &&
           mc_counts_check(node, own->train + own->test, mc_names_count(own->names), error);
}

static bool bind(mc_study *study, mc_scenario *scenario, GError **error)
{
    program_source *own = scenario->source->settings;
    scenario->shape =
        (mc_shape){mc_names_count(own->names), own->train, own->test, MC_FRESH_SAMPLES};
    scenario->input_names = scenario->input_origins = (const char **)mc_names_list(own->names);
    if (!mc_forecasting_bind(scenario, error))
        return false;
    mc_frame_column *columns =
        mc_document_alloc(study->document, (size_t)scenario->shape.inputs, sizeof *columns);
    for (int i = 0; i < scenario->shape.inputs; i++)
        columns[i].name = scenario->input_names[i];
    own->encoding = (mc_encoding){scenario->shape.inputs, columns, {"y"}};
    return true;
}

static mc_delimited *ask(mc_sample_request request, mc_context *context, GError **error)
{
    const program_source *own = request.scenario->source->settings;
    g_autoptr(FILE) output = mc_memory_file_new(error);
    if (!output)
        return NULL;
    g_autoptr(mc_pairs) members = mc_pairs_new();
    mc_pairs_add(members, "rows", "%d", own->train + own->test);
    mc_memory_file_add_path(members, "output", output);
    mc_request question = {members, mc_key_with_text(mc_replication_key(request), "data"),
                           .example = "{\"id\": 7}"};
    g_autoptr(json_t) answer = mc_program_ask(&own->program, question, context, error);
    if (!answer)
        return NULL;
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fileno(output));
    g_autoptr(GBytes) bytes = mc_file_read(path, MC_MAX_DATA_BYTES, error);
    return bytes ? mc_delimited_parse("the command's output", bytes, &own->tabular.request.reading,
                                      NULL, MC_FROM_COMMAND, error)
                 : NULL;
}

static bool check_output(const program_source *own, const mc_delimited *output, GError **error)
{
    if (output->columns == 1)
        return mc_fail(error, "the command's output has one column; separate columns with commas");
    if (output->rows != own->train + own->test)
        return mc_fail(error, "the command wrote %d rows, and was asked for %d", output->rows,
                       own->train + own->test);
    for (const char *const *name = mc_names_list(own->names); *name; name++)
        if (mc_delimited_find(output, *name, error) < 0)
            return false;
    return mc_delimited_find(output, "y", error) >= 0;
}

/* Under the logistic objective, y may be text. It then becomes the numbers of its classes. */
static bool read_classes(const mc_source *source, mc_delimited *output, const char ***names,
                         GError **error)
{
    mc_cells cells = mc_cells_of(output, mc_delimited_find(output, "y", NULL));
    if (source->stated.objective.kind != MC_LOGISTIC ||
        mc_numeral_read(mc_cells_text(&cells, 0), MC_DECIMAL_POINT, &(double){0}))
        return true;
    for (int row = 0; row < cells.rows; row++)
        if (mc_cell_is_missing(&cells, row))
            return mc_cells_refuse(&cells, row, error, "the class is missing");
    double *y = mc_document_alloc(output->document, (size_t)cells.rows, sizeof *y);
    *names = mc_classes_read(&cells, y, error);
    output->held[cells.column].values = y;
    return *names;
}

/* The last rows that were made test, however many of them are kept. */
static int count_test_rows(const mc_scenario *scenario, const mc_frame *frame)
{
    int before = frame->rows_in_file - scenario->source->forecasting.horizon - scenario->shape.test;
    int test = 0;
    while (test < frame->rows && frame->number[frame->rows - 1 - test] > before)
        test++;
    return test;
}

static char *hash_of(const mc_sample *sample)
{
    gssize bytes = (sample->train + sample->test) * (gssize)sizeof(double);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(sum, (const guchar *)sample->x, bytes * sample->inputs);
    g_checksum_update(sum, (const guchar *)sample->y, bytes);
    g_checksum_update(sum, (const guchar *)sample->mean, bytes);
    if (sample->group)
        g_checksum_update(sum, (const guchar *)sample->group, bytes);
    return g_strdup(g_checksum_get_string(sum));
}

static mc_sample *draw(mc_sample_request request, mc_context *context, mc_sample *spent)
{
    const mc_scenario *scenario = request.scenario;
    const program_source *own = scenario->source->settings;
    g_autoptr(GError) error = NULL;
    g_autoptr(mc_delimited) output = ask(request, context, &error);
    mc_tabular_rows rows = {output ? output->document : NULL};
    const char **classes = NULL;
    if (!output || !check_output(own, output, &error) ||
        !read_classes(scenario->source, output, &classes, &error) ||
        !mc_tabular_extend(&rows, scenario, output, &error) ||
        !mc_drawn_read(&rows, scenario, output, &own->encoding, &error))
        return mc_drawn_failure(scenario, error->message, spent);
    mc_sample *sample =
        mc_drawn_sample(&rows, request, count_test_rows(scenario, rows.frame), spent);
    sample->class_names = g_strdupv((char **)classes);
    sample->hash = hash_of(sample);
    if (sample->dates)
        sample->document = g_steal_pointer(&output->document);
    return sample;
}

static bool review(mc_sample_request request, const mc_sample *sample, mc_context *context,
                   GError **error)
{
    const program_source *own = request.scenario->source->settings;
    if (!mc_program_check(&own->program, context, error)) {
        g_prefix_error(error, "%s", mc_node_place(own->program.command));
        return false;
    }
    return mc_drawn_review(request, sample, "command", draw, context, error);
}

const mc_source_type mc_source_program = {.reader = {"command",
                                                     .settings_size = sizeof(program_source),
                                                     recognises, complete, read_source, bind},
                                          .draw = draw,
                                          .review = review};
