#include "cli/print/fit_summary.h"

#include "common/base/text.h"
#include "common/statistics/loss.h"
#include "common/statistics/monte_carlo.h"
#include "worker/measures/measure.h"

#include <math.h>

static char *describe_model(const mc_candidate *candidate, const mc_model *model)
{
    int networks = (int)model->networks->len;
    bool linear = mc_model_slopes(model) > 0;
    if (networks == 0)
        return g_strdup(candidate->learner.type == &mc_learner_ols
                            ? "linear"
                            : "linear, as these rows do not show that networks would do better");
    return g_strdup_printf("%d network%s of widths %s%s", networks, mc_plural(networks),
                           candidate->widths, linear ? ", and a linear part" : "");
}

static void put_errors(mc_table_writer *writer, mc_output out, const char *name,
                       const mc_cross_fit_result *crossed, mc_data data)
{
    mc_measured_fit fit = {.test = data, .predicted = crossed->predicted};
    g_autofree double *squares = g_new(double, data.rows);
    for (int row = 0; row < data.rows; row++)
        squares[row] = mc_loss_of(MC_LOSS_SQUARED, fit.predicted[row], data.y[row]);
    double mse = mc_measure_mse.compute(&fit),
           mse_error = mc_estimate_mean(squares, data.rows).mcse;
    double rmse_error = mse > 0 ? mse_error / (2 * sqrt(mse)) : mse; /* by the delta method */
    mc_writer_put(writer, name);
    if (out.format == MC_FORMAT_CSV) {
        mc_writer_number(writer, sqrt(mse), 0);
        mc_writer_number(writer, rmse_error, 0);
    } else {
        mc_writer_estimate(writer, sqrt(mse), rmse_error);
    }
    mc_writer_number(writer, mse, 4);
    mc_writer_number(writer, mc_measure_mae.compute(&fit), 4);
    mc_writer_number(writer, mc_measure_r_squared.compute(&fit), 4);
}

static void print_errors(const char *kind, const mc_assessment *assessment, mc_output out)
{
    static const char *const titles[][6] = {
        {"RMSE (s.e.)", "MSE", "MAE", "R squared"},
        {"cv_rmse", "cv_rmse_se", "cv_mse", "cv_mae", "cv_r_squared"}};
    mc_table_writer *writer = mc_writer_new(out);
    mc_writer_text_column(writer, "method");
    for (const char *const *title = titles[out.format == MC_FORMAT_CSV]; *title; title++)
        mc_writer_number_column(writer, *title);
    if (assessment->own.folds > 0)
        put_errors(writer, out, kind, &assessment->own, assessment->shuffled.data);
    if (assessment->ols.folds > 0)
        put_errors(writer, out, "ols", &assessment->ols, assessment->shuffled.data);
    mc_writer_finish(writer);
}

static void print_columns(const mc_encoding *encoding, mc_output out)
{
    enum { MOST_SHOWN = 60 };
    g_autoptr(GString) text = g_string_new("The columns used: ");
    for (int c = 0; c < MIN(encoding->columns, MOST_SHOWN); c++) {
        g_string_append_printf(text, "%s%s", c ? ", " : "", encoding->column[c].name);
        if (encoding->column[c].levels)
            g_string_append_printf(text, " (%d categories)",
                                   mc_frame_column_inputs(&encoding->column[c]) + 1);
    }
    g_string_append(text, encoding->columns > MOST_SHOWN ? ", and more." : ".");
    mc_print_paragraph(out, text->str);
}

void mc_print_fit_summary(const mc_candidate *candidate, const mc_assessment *assessment,
                          const mc_encoding *encoding, mc_output out)
{
    mc_data data = assessment->shuffled.data;
    g_autofree char *model =
        describe_model(candidate, mc_predictor_model(assessment->fit.predictor));
    g_autofree char *title = g_strdup_printf("The model, from %d rows with %d input%s: %s",
                                             data.rows, data.inputs, mc_plural(data.inputs), model);
    mc_print_heading(out, title);
    if (assessment->own.folds > 0 || out.format == MC_FORMAT_CSV)
        print_errors(candidate->learner.type->plugin.name, assessment, out);
    print_columns(encoding, out);
    if (assessment->own.folds == 0)
        return;
    g_autofree char *legend =
        g_strdup_printf("These are errors in %d-fold cross-validation. The whole fit, with all its "
                        "choices, was made again without each fold. The folds are random, so the "
                        "errors flatter a time series, or rows that come in groups. The standard "
                        "error takes the rows as independent, and is on the low side.",
                        assessment->own.folds);
    mc_print_paragraph(out, legend);
}
