#include "worker/task/predictions.h"

#include <string.h>

void mc_predictions_encode(GByteArray *bytes, mc_table table, const char *method,
                           const mc_sample *sample, mc_fold part, mc_predictions predictions,
                           const double *ends)
{
    int classes = predictions.objective.classes,
        outputs = mc_objective_outputs(predictions.objective);
    for (int i = part.first, row = sample->train + i; i < part.end; i++, row++)
        for (int k = 0; k < outputs; k++) {
            int class = classes - outputs + k;
            mc_prediction_row own = {
                .method = method,
                .row = sample->number[row],
                .observed = classes ? sample->y[row] == class : sample->y[row],
                .predicted = predictions.value[k * predictions.stride + i],
                .class_name = !classes              ? ""
                              : sample->class_names ? sample->class_names[class]
                                                    : "1",
                .low = ends ? ends[i] : NAN,
                .high = ends ? ends[sample->test + i] : NAN,
                .date = sample->dates ? sample->dates[sample->number[row] - 1] : ""};
            mc_row_encode(bytes, table, &own);
        }
}

/* Stored classes are in the order of their text. */
static size_t output_of(const mc_prediction_row *row, const mc_sample *sample, int outputs)
{
    size_t k = 0;
    while (k + 1 < (size_t)outputs && strcmp(sample->class_names[k], row->class_name) != 0)
        k++;
    return k;
}

double *mc_predictions_recall(const mc_rows *rows, const char *method, const mc_sample *sample,
                              mc_objective objective)
{
    int count = 0, outputs = mc_objective_outputs(objective);
    const mc_prediction_row *row = mc_rows_of(rows, MC_PREDICTIONS, method, &count);
    if (!row)
        row = mc_rows_of(rows, MC_KEPT_PREDICTIONS, method, &count);
    double *predicted = count == sample->test * outputs ? g_new0(double, count) : NULL;
    for (int i = 0; predicted && i < count; i++)
        predicted[output_of(&row[i], sample, outputs) * sample->test + i / outputs] =
            row[i].predicted;
    return predicted;
}

void mc_predictions_recall_forecasts(const mc_rows *rows, const char *method,
                                     const mc_sample *sample, mc_objective objective,
                                     double *predicted, double *ends)
{
    int count = 0, outputs = mc_objective_outputs(objective);
    const mc_prediction_row *row = mc_rows_of(rows, MC_KEPT_FORECASTS, method, &count);
    for (int i = 0; i < count; i++) {
        gint64 at = (gint64)row[i].row - sample->number[sample->train]; /* A series has no gaps. */
        if (at < 0 || at >= sample->test)
            continue;
        predicted[output_of(&row[i], sample, outputs) * sample->test + at] = row[i].predicted;
        if (ends) {
            ends[at] = row[i].low;
            ends[sample->test + at] = row[i].high;
        }
    }
}
