/* A source whose data come from the user's program. docs/external.md has the protocol. */
#include "worker/external/program.h"

#include "common/base/limits.h"
#include "common/settings/variable.h"
#include "common/study/files.h"
#include "worker/data/categories.h"
#include "worker/data/numeral.h"
#include "worker/sources/counts.h"
#include "worker/sources/derived.h"
#include "worker/sources/forecasting.h"
#include "worker/sources/keep.h"
#include "worker/sources/noise.h"

#include <math.h>
#include <string.h>

typedef struct {
    mc_program program; /* mc_program_settings expects this at the start of the struct. */
    int train, test;
    mc_node *inputs;
    const char *group;
    mc_names *names; /* of the inputs, with their ranges written out */
    int keep;        /* its position among the derived columns, or -1 */
} program_source;

static const mc_setting table[] = {
    {"train", mc_read_integer, offsetof(program_source, train), .required = true, .least = 2,
     .most = MC_MAX_ROWS},
    {"test", mc_read_integer, offsetof(program_source, test), .required = true,
     .most = MC_MAX_ROWS},
    {"inputs", mc_read_node, offsetof(program_source, inputs), .required = true},
    {"group", mc_read_text, offsetof(program_source, group)},
    {"keep"},
    {"test_groups"},
    {"estimands"},
    {"label"},
    {"horizon"},
    {"split"},
    MC_OBJECTIVE_SETTINGS,
    {.more = mc_program_settings},
};

static bool recognises(const mc_node *node)
{
    return mc_node_get(node, "command");
}

static bool complete(mc_node *node, bool has_predictors, GError **error)
{
    if (!mc_settings_check_keys(table, node, "a data source", error))
        return false;
    mc_counts_complete(node, has_predictors);
    mc_settings_complete(table, node);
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
        !name_inputs(own, error))
        return false;
    const mc_node *command = own->program.command;
    for (int i = 0; i < command->count; i++)
        mc_node_set(source->files, mc_document_printf(node->document, "command.%d", i + 1),
                    command->item[i]);
    source->has_truth = true; /* The risk is NaN if the program gives no mean. */
    return mc_forecasting_read(source, mc_node_get(node, "split"), point, true, error) &&
           mc_counts_check(node, own->train + own->test, mc_names_count(own->names), error);
}

static bool bind(mc_study *study, mc_scenario *scenario, GError **error)
{
    program_source *own = scenario->source->settings;
    own->keep = mc_keep_request(scenario);
    scenario->shape =
        (mc_shape){mc_names_count(own->names), own->train, own->test, MC_FRESH_SAMPLES};
    scenario->input_names = scenario->input_origins = (const char **)mc_names_list(own->names);
    return mc_forecasting_bind(scenario, error) &&
           mc_study_note_command(study, own->program.command, error);
}

static bool read_column(const mc_delimited *file, const char *name, double *values, size_t stride,
                        GError **error)
{
    int column = mc_delimited_find(file, name, error);
    for (int row = 0; column >= 0 && row < file->rows; row++, values += stride) {
        const char *cell = mc_delimited_cell(file, row, column);
        if (!mc_numeral_read(cell, MC_DECIMAL_POINT, values) || fabs(*values) > MC_MAX_MAGNITUDE)
            return mc_delimited_refuse(file, row, column, error,
                                       "\"%.40s\" is not a number within 1e100", cell);
    }
    return column >= 0;
}

/* Under the logistic objective, y may be text. */
static bool read_target(const mc_source *source, const mc_delimited *file, mc_sample *sample,
                        GError **error)
{
    g_autoptr(mc_document) scratch = mc_document_new("");
    mc_cells cells = {scratch,
                      "y",
                      file->rows,
                      .file = file,
                      .column = mc_delimited_find(file, "y", NULL),
                      .decimal = MC_DECIMAL_POINT};
    if (source->stated.objective.kind != MC_LOGISTIC || cells.column < 0 ||
        mc_numeral_read(mc_cells_text(&cells, 0), cells.decimal, &(double){0}))
        return read_column(file, "y", sample->y, 1, error);
    for (int row = 0; row < cells.rows; row++)
        if (mc_cell_is_missing(&cells, row))
            return mc_cells_refuse(&cells, row, error, "the class is missing");
    sample->class_names = g_strdupv((char **)mc_classes_read(&cells, sample->y, error));
    return sample->class_names;
}

static bool read_rows(const mc_scenario *scenario, GBytes *bytes, mc_sample *sample, GError **error)
{
    const program_source *own = scenario->source->settings;
    const mc_reading reading = {.decimal = MC_DECIMAL_POINT};
    g_autoptr(mc_delimited) file =
        mc_delimited_parse("the command's output", bytes, &reading, NULL, MC_FROM_COMMAND, error);
    if (!file)
        return false;
    if (file->columns == 1)
        return mc_fail(error, "the command's output has one column; separate columns with commas");
    if (file->rows != own->train + own->test)
        return mc_fail(error, "the command wrote %d rows, and was asked for %d", file->rows,
                       own->train + own->test);
    for (int i = 0; i < sample->inputs; i++)
        if (!read_column(file, mc_names_list(own->names)[i], sample->x + i, (size_t)sample->inputs,
                         error))
            return false;
    file->group = own->group ? mc_delimited_find(file, own->group, NULL) : -1;
    sample->group = own->group ? g_new0(double, file->rows) : NULL;
    mc_file_variables variables = {file, MC_DECIMAL_POINT, "y", scenario};
    return read_target(scenario->source, file, sample, error) &&
           mc_derive_from_file(variables, sample->number, file->rows, sample->derived, error) &&
           (mc_delimited_find(file, "mean", NULL) < 0 ||
            read_column(file, "mean", sample->mean, 1, error)) &&
           (!own->group ||
            mc_groups_read(file, own->group, sample->number, file->rows, sample->group, error));
}

static bool ask(mc_sample_request request, mc_context *context, mc_sample *sample, GError **error)
{
    const program_source *own = request.scenario->source->settings;
    g_autoptr(FILE) output = mc_memory_file_new(error);
    if (!output)
        return false;
    g_autoptr(mc_pairs) members = mc_pairs_new();
    mc_pairs_add(members, "rows", "%d", own->train + own->test);
    mc_memory_file_add_path(members, "output", output);
    mc_request question = {members, mc_key_with_text(mc_replication_key(request), "data"),
                           .example = "{\"id\": 7}"};
    g_autoptr(json_t) answer = mc_program_ask(&own->program, question, context, error);
    if (!answer)
        return false;
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fileno(output));
    g_autoptr(GBytes) bytes = mc_file_read(path, MC_MAX_DATA_BYTES, error);
    return bytes && read_rows(request.scenario, bytes, sample, error);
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
    const program_source *own = request.scenario->source->settings;
    mc_sample *sample = mc_sample_renew(spent, own->train, own->test, mc_names_count(own->names),
                                        request.scenario->derived.count);
    for (int row = 0; row < own->train + own->test; row++)
        sample->y[row] = NAN;
    g_autoptr(GError) error = NULL;
    if (ask(request, context, sample, &error))
        sample->hash = hash_of(sample);
    else
        sample->problem = g_strconcat("no data: ", error->message, NULL);
    mc_forecasting_pair_rows(request.scenario, sample);
    mc_keep_rows(request.scenario, own->keep, sample);
    return sample;
}

static bool is_first_of_its_source(const mc_scenario *scenario)
{
    for (int v = 0; v < scenario->point.count; v++)
        if (scenario->point.choice[v] != 0)
            return false;
    return true;
}

/* Two small samples of whole numbers may be equal by chance, so this tries a few. */
static bool varies_with_seed(mc_sample_request request, const mc_sample *first, mc_context *context)
{
    enum { MOST_SAMPLES = 10 };
    for (request.replication = 2; request.replication <= MOST_SAMPLES; request.replication++) {
        g_autoptr(mc_sample) next = draw(request, context, NULL);
        if (g_strcmp0(next->hash, first->hash) != 0)
            return true;
    }
    return false;
}

/* Finds a program that ignores its seed before the run. The stored hashes would show it too late.
 */
static bool check_seeding(mc_sample_request request, const mc_sample *sample, mc_context *context,
                          GError **error)
{
    const mc_node *command = mc_node_get(request.scenario->source->node, "command");
    if (!is_first_of_its_source(request.scenario))
        return true;
    g_autoptr(mc_sample) again = draw(request, context, NULL);
    if (again->hash && strcmp(again->hash, sample->hash) != 0)
        return mc_node_refuse(command, error,
                              "the command gave two different samples for one `seed`; seed its "
                              "generator from each request");
    return request.study->replications == 1 || varies_with_seed(request, sample, context) ||
           mc_node_refuse(
               command, error,
               "the command gave the same sample for every seed; seed its generator from each "
               "request's `seed` alone, or give data that are fixed as a `file`");
}

static mc_sample *draw_for_noise(mc_sample_request request, void *context)
{
    return draw(request, context, NULL);
}

static bool check_noise(mc_sample_request request, const mc_sample *sample, mc_context *context,
                        GError **error)
{
    if (sample->test == 0 || !mc_noise_is_suspect(sample))
        return true;
    double offset = mc_noise_offset(request, draw_for_noise, context);
    return offset == 0 ||
           mc_node_refuse(mc_node_get(request.scenario->source->node, "command"), error,
                          "the column `mean` is not the true mean, as y - mean averages about "
                          "%.2g; add that to it, or write no such column to do without the risk",
                          offset);
}

static bool review(mc_sample_request request, const mc_sample *sample, mc_context *context,
                   GError **error)
{
    const program_source *own = request.scenario->source->settings;
    if (!mc_program_check(&own->program, context, error)) {
        g_prefix_error(error, "%s", mc_node_place(own->program.command));
        return false;
    }
    return !sample->hash || (check_seeding(request, sample, context, error) &&
                             check_noise(request, sample, context, error));
}

const mc_source_type mc_source_program = {.reader = {"command",
                                                     .settings_size = sizeof(program_source),
                                                     recognises, complete, read_source, bind},
                                          .draw = draw,
                                          .review = review};
