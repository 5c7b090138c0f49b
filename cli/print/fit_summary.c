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
        return g_strdup(candidate->learner.type != &mc_learner_auto
                            ? "linear"
                            : "linear, as these rows do not show that networks would do better");
    return g_strdup_printf("%d network%s of widths %s%s", networks, mc_plural(networks),
                           candidate->widths, linear ? ", and a linear part" : "");
}

/* The first measure has a standard error. */
static GPtrArray *list_measures(mc_objective objective, bool has_intervals)
{
    static const char *const of_means[] = {"rmse", "mse", "mae", "r_squared", NULL};
    GPtrArray *measures = g_ptr_array_new();
    for (const char *const *name =
             objective.kind == MC_SQUARED ? of_means : mc_objective_type_of(objective)->measures;
         *name; name++)
        if (objective.classes <= 2 || mc_measure_find(*name) != &mc_measure_auc)
            g_ptr_array_add(measures, (gpointer)mc_measure_find(*name));
    if (has_intervals) {
        g_ptr_array_add(measures, (gpointer)&mc_measure_interval_coverage);
        g_ptr_array_add(measures, (gpointer)&mc_measure_interval_width);
    }
    return measures;
}

static double standard_error(const mc_measured_fit *fit, double value)
{
    mc_objective objective = fit->test.objective;
    g_autofree double *losses = g_new(double, fit->test.rows);
    for (int row = 0; row < fit->test.rows; row++)
        losses[row] =
            mc_loss_of(mc_objective_loss(objective), fit->predicted, row, fit->test.y[row]);
    double error = mc_estimate_mean(losses, fit->test.rows).mcse;
    /* That of the RMSE comes by the delta method. */
    return !(value > 0) ? value : objective.kind == MC_SQUARED ? error / (2 * value) : error;
}

static void put_errors(mc_table_writer *writer, mc_output out, const GPtrArray *measures,
                       const mc_cross_fit_result *crossed, mc_data data)
{
    size_t rows = (size_t)data.rows;
    bool has_intervals = measures->pdata[measures->len - 1] == &mc_measure_interval_width;
    mc_measured_fit fit = {.test = data,
                           .predicted = {crossed->predicted, rows, data.objective},
                           .low = has_intervals ? crossed->predicted + rows : NULL,
                           .high = has_intervals ? crossed->predicted + 2 * rows : NULL};
    for (guint i = 0; i < measures->len; i++) {
        double value = mc_status_has_loss(crossed->worst)
                           ? ((const mc_measure *)measures->pdata[i])->compute(&fit)
                           : NAN;
        if (i > 0 || out.format == MC_FORMAT_CSV)
            mc_writer_number(writer, value, 4);
        if (i == 0 && out.format == MC_FORMAT_CSV)
            mc_writer_number(writer, standard_error(&fit, value), 0);
        else if (i == 0)
            mc_writer_estimate(writer, value, standard_error(&fit, value));
    }
}

static void print_errors(const mc_learner *learner, const mc_assessment *assessment, mc_output out)
{
    mc_data data = assessment->shuffled.data;
    g_autoptr(GPtrArray) measures = list_measures(data.objective, learner->interval > 0);
    mc_table_writer *writer = mc_writer_new(out);
    mc_writer_text_column(writer, "method");
    for (guint i = 0; i < measures->len; i++) {
        const mc_measure *measure = measures->pdata[i];
        g_autofree char *title = out.format == MC_FORMAT_CSV
                                     ? g_strconcat("cv_", measure->name, NULL)
                                     : g_strconcat(measure->title, i ? "" : " (s.e.)", NULL);
        g_autofree char *of_error = g_strconcat(title, "_se", NULL);
        mc_writer_number_column(writer, title);
        if (i == 0 && out.format == MC_FORMAT_CSV)
            mc_writer_number_column(writer, of_error);
    }
    if (assessment->own.folds > 0) {
        mc_writer_put(writer, learner->type->plugin.name);
        put_errors(writer, out, measures, &assessment->own, data);
    }
    if (assessment->linear.folds > 0) {
        mc_writer_put(writer, data.objective.kind == MC_SQUARED ? "ols" : "glm");
        put_errors(writer, out, measures, &assessment->linear, data);
    }
    mc_writer_finish(writer);
}

static void print_choices(const mc_learner *learner, const mc_assessment *assessment, mc_output out)
{
    const mc_predictor *predictor = assessment->fit.predictor;
    const char *const *classes = assessment->shuffled.data.class_names;
    const char *penalty = predictor->chosen ? mc_pairs_get(predictor->chosen, "penalty") : NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    for (int k = 0; classes && classes[k]; k++)
        g_string_append_printf(text, "%s%s%s", k ? "" : "The classes: ", classes[k],
                               classes[k + 1] ? ", " : ". ");
    if (penalty)
        g_string_append_printf(text, "Cross-validation chose the penalty %s. ", penalty);
    if (learner->type == &mc_learner_lasso)
        g_string_append_printf(text, "Slopes that are not zero: %d.",
                               mc_model_slopes(mc_predictor_model(predictor)));
    if (text->len > 0)
        mc_print_paragraph(out, g_strchomp(text->str));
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
        print_errors(&candidate->learner, assessment, out);
    print_columns(encoding, out);
    print_choices(&candidate->learner, assessment, out);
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
