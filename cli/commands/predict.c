#include "cli/commands/command.h"
#include "cli/commands/flags.h"
#include "cli/print/table_writer.h"
#include "common/base/limits.h"
#include "worker/model_file/model_file.h"

#include <math.h>

static bool print_predictions(const char *path, const mc_frame *frame, const double *predicted,
                              GError **error)
{
    for (int row = 0; row < frame->rows; row++)
        if (!isfinite(predicted[row]))
            return mc_refuse(error,
                             "%s: the prediction for row %d overflows; its inputs lie far outside "
                             "the training rows'",
                             path, frame->number[row]);
    mc_table_writer *writer = mc_writer_new(mc_stdout(MC_FORMAT_CSV));
    mc_writer_number_column(writer, "prediction");
    for (int number = 1, row = 0; number <= frame->rows_in_file; number++) {
        if (row < frame->rows && frame->number[row] == number)
            mc_writer_number(writer, predicted[row++], 0);
        else
            mc_writer_put(writer, "NA"); /* readers pass over an empty line */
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
    g_autoptr(mc_model) model = saved.model;
    g_autoptr(GBytes) bytes = loaded ? mc_file_read(operands[1], MC_MAX_DATA_BYTES, error) : NULL;
    const mc_frame *frame =
        bytes ? mc_model_read_rows(&saved, operands[1], bytes, mc_flags_given(flags), error) : NULL;
    if (!frame)
        return mc_flags_reword(flags, error);
    mc_log log = mc_flags_log(flags);
    mc_frame_warn(frame, &log);
    g_auto(mc_data_copy) rows = mc_data_impute(
        (mc_data){frame->rows, frame->inputs, frame->x, .has_missing = frame->has_missing},
        saved.fill);
    g_autofree double *predicted = g_new(double, frame->rows + 1);
    mc_model_predict(model, kernel, rows.data, predicted);
    return print_predictions(operands[1], frame, predicted, error);
}

const mc_command mc_command_predict = {
    .name = "predict",
    .operands = "MODEL DATA",
    .summary = "Print a model's prediction for each row of a file, as CSV.",
    .least_operands = 2,
    .most_operands = 2,
    .run = predict,
};
