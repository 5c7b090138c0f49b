#include "cli/commands/command.h"
#include "cli/commands/flags.h"
#include "cli/print/table_writer.h"
#include "common/base/limits.h"
#include "common/statistics/loss.h"
#include "worker/model_file/model_file.h"

#include <math.h>

static void add_columns(mc_table_writer *writer, const mc_model_file *saved)
{
    (saved->class_names ? mc_writer_text_column : mc_writer_number_column)(writer, "prediction");
    for (const char *const *class = saved->class_names; class && *class; class ++) {
        g_autofree char *title = g_strconcat("probability=", *class, NULL);
        mc_writer_number_column(writer, title);
    }
    if (saved->predictor->interval) {
        mc_writer_number_column(writer, "low");
        mc_writer_number_column(writer, "high");
    }
}

static void put_row(mc_table_writer *writer, const mc_model_file *saved, mc_predictions predictions,
                    int row)
{
    int classes = predictions.objective.classes;
    if (classes)
        mc_writer_put(writer, saved->class_names[mc_predicted_class(predictions, row)]);
    for (int k = 0; k < (classes ? classes : mc_predictor_outputs(saved->predictor)); k++)
        mc_writer_number(writer,
                         classes ? mc_predicted_probability(predictions, row, k)
                                 : predictions.value[k * predictions.stride + row],
                         0);
}

static bool print_predictions(const char *path, const mc_frame *frame, const mc_model_file *saved,
                              const double *predicted, GError **error)
{
    mc_predictions predictions = {predicted, (size_t)frame->rows, saved->predictor->objective};
    int outputs = mc_predictor_outputs(saved->predictor);
    for (int row = 0; row < frame->rows; row++)
        for (int k = 0; k < outputs; k++)
            if (!isfinite(predicted[k * predictions.stride + row]))
                return mc_refuse(
                    error,
                    "%s: the prediction for row %d overflows; its inputs lie far outside "
                    "the training rows'",
                    path, frame->number[row]);
    mc_table_writer *writer = mc_writer_new(mc_stdout(MC_FORMAT_CSV));
    add_columns(writer, saved);
    for (int number = 1, row = 0; number <= frame->rows_in_file; number++) {
        if (row < frame->rows && frame->number[row] == number)
            put_row(writer, saved, predictions, row++);
        else /* Readers pass over an empty line. */
            for (int k = 0; k < (saved->class_names ? 1 + predictions.objective.classes : outputs);
                 k++)
                mc_writer_put(writer, "NA");
    }
    mc_writer_finish(writer);
    return true;
}

static bool predict(const mc_command *command, char **arguments, GError **error)
{
    g_autoptr(mc_document) document = mc_document_new("");
    g_autoptr(mc_flags) flags = mc_flags_new(document, (GOptionEntry[]){{0}});
    mc_flags_add(flags, mc_reading_flags);
    char **operands = mc_command_parse(command, mc_flags_options(flags), arguments, error);
    const mc_kernel *kernel = operands ? mc_kernel_choose(error) : NULL;
    if (!kernel)
        return false;
    mc_model_file saved;
    bool loaded = mc_model_file_read(&saved, document, operands[0], error);
    g_autoptr(GBytes) bytes = loaded ? mc_file_read(operands[1], MC_MAX_DATA_BYTES, error) : NULL;
    const mc_frame *frame =
        bytes ? mc_model_read_rows(&saved, operands[1], bytes, mc_flags_given(flags), error) : NULL;
    if (!frame)
        return mc_flags_reword(flags, error);
    mc_log log = mc_flags_log(flags);
    mc_frame_warn(frame, &log);
    mc_data rows = {frame->rows, frame->inputs, frame->x, .has_missing = frame->has_missing};
    g_autofree double *predicted =
        g_new(double, (size_t)frame->rows *mc_predictor_outputs(saved.predictor) + 1);
    return mc_predictor_predict(saved.predictor, rows, &(mc_context){kernel}, predicted, error) &&
           print_predictions(operands[1], frame, &saved, predicted, error);
}

const mc_command mc_command_predict = {
    .name = "predict",
    .operands = "MODEL DATA",
    .summary = "Print a model's prediction for each row of a file, as CSV.",
    .least_operands = 2,
    .most_operands = 2,
    .run = predict,
};
