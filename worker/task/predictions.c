#include "worker/task/predictions.h"

#include <string.h>

void mc_predictions_encode(GByteArray *bytes, mc_table table, const char *method,
                           const mc_sample *sample, mc_predictions predictions, const double *ends)
{
    int classes = predictions.objective.classes,
        outputs = mc_objective_outputs(predictions.objective);
    for (int i = 0, row = sample->train; i < sample->test; i++, row++)
        for (int k = 0; k < outputs; k++) {
            int class = classes - outputs + k;
            mc_prediction_row own = {.method = method,
                                     .row = sample->number[row],
                                     .observed = classes ? sample->y[row] == class : sample->y[row],
                                     .predicted = predictions.value[k * predictions.stride + i],
                                     .class_name = !classes ? ""
                                                   : sample->class_names
                                                       ? sample->class_names[class]
                                                       : "1",
                                     .low = ends ? ends[i] : NAN,
                                     .high = ends ? ends[sample->test + i] : NAN};
            mc_row_encode(bytes, table, &own);
        }
}

double *mc_predictions_recall(const mc_rows *rows, const char *method, const mc_sample *sample,
                              mc_objective objective)
{
    int count = 0, outputs = mc_objective_outputs(objective);
    const mc_prediction_row *row = mc_rows_of(rows, MC_PREDICTIONS, method, &count);
    if (!row)
        row = mc_rows_of(rows, MC_KEPT_PREDICTIONS, method, &count);
    double *predicted = count == sample->test * outputs ? g_new0(double, count) : NULL;
    for (int i = 0; predicted && i < count; i++) {
        size_t k = 0; /* Stored classes are in the order of their text. */
        while (k + 1 < (size_t)outputs && strcmp(sample->class_names[k], row[i].class_name) != 0)
            k++;
        predicted[k * sample->test + i / outputs] = row[i].predicted;
    }
    return predicted;
}
