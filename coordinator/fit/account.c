#include "coordinator/fit/account.h"

#include "common/base/text.h"
#include "coordinator/aggregate/estimates.h"

#include <math.h>

static char *describe_model(const mc_assignment *assignment, const mc_fit *fit)
{
    int networks = (int)fit->model->networks->len;
    bool linear = mc_model_slopes(fit->model) > 0;
    if (networks == 0)
        return g_strdup(assignment->estimator == &mc_estimator_ols
                            ? "linear"
                            : "linear, as these rows do not show that networks would do better");
    return g_strdup_printf("%d network%s of widths %s%s", networks, mc_plural(networks),
                           assignment->candidate->widths, linear ? ", and a linear part" : "");
}

static void put_errors(mc_sheet *sheet, mc_format format, const char *name, const double *predicted,
                       const double *observed, int rows)
{
    g_autofree double *squares = g_new(double, rows);
    for (int row = 0; row < rows; row++)
        squares[row] = (predicted[row] - observed[row]) * (predicted[row] - observed[row]);
    double mse = mc_mean_squared_error(predicted, observed, rows),
           mse_error = mc_estimate_mean(squares, rows).mcse;
    double rmse_error = mse > 0 ? mse_error / (2 * sqrt(mse)) : mse; /* by the delta method */
    mc_scale target = mc_scale_of(observed, 1, rows);
    mc_sheet_put(sheet, name);
    if (format == MC_FORMAT_CSV) {
        mc_sheet_number(sheet, sqrt(mse), 0);
        mc_sheet_number(sheet, rmse_error, 0);
    } else {
        mc_sheet_estimate(sheet, sqrt(mse), rmse_error);
    }
    mc_sheet_number(sheet, mse, 4);
    mc_sheet_number(sheet, mc_mean_absolute_error(predicted, observed, rows), 4);
    mc_sheet_number(sheet, target.constant ? NAN : 1 - pow(sqrt(mse) / target.spread, 2), 4);
}

static void print_errors(const mc_assignment *assignment, const mc_assessment *assessment,
                         mc_format format)
{
    static const char *const titles[][6] = {
        {"RMSE (s.e.)", "MSE", "MAE", "R squared"},
        {"cv_rmse", "cv_rmse_se", "cv_mse", "cv_mae", "cv_r_squared"}};
    mc_sheet *sheet = mc_sheet_new(format);
    mc_sheet_text_column(sheet, "method");
    for (const char *const *title = titles[format == MC_FORMAT_CSV]; *title; title++)
        mc_sheet_number_column(sheet, *title);
    int rows = assignment->data.rows;
    if (assignment->folds > 0 && assignment->estimator != &mc_estimator_ols)
        put_errors(sheet, format, assignment->estimator->member.name, assessment->predicted,
                   assessment->observed, rows);
    if (assignment->folds > 0)
        put_errors(sheet, format, "ols", assessment->by_ols, assessment->observed, rows);
    mc_sheet_finish(sheet);
}

static void print_columns(const mc_encoding *encoding, mc_format format)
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
    mc_print_paragraph(format, text->str);
}

void mc_print_account(const mc_assignment *assignment, const mc_assessment *assessment,
                      const mc_encoding *encoding, mc_format format)
{
    g_autofree char *model = describe_model(assignment, &assessment->fit);
    g_autofree char *title =
        g_strdup_printf("The model, from %d rows with %d input%s: %s", assignment->data.rows,
                        assignment->data.inputs, mc_plural(assignment->data.inputs), model);
    mc_print_heading(format, title);
    if (assignment->folds > 0 || format == MC_FORMAT_CSV)
        print_errors(assignment, assessment, format);
    print_columns(encoding, format);
    if (assignment->folds == 0)
        return;
    g_autofree char *legend =
        g_strdup_printf("These are errors in %d-fold cross-validation. The whole fit, with all its "
                        "choices, was made again without each fold. The folds are random, so the "
                        "errors flatter a time series, or rows that come in groups. The standard "
                        "error takes the rows as independent, and is on the low side.",
                        assignment->folds);
    mc_print_paragraph(format, legend);
}
