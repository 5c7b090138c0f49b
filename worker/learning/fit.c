#include "worker/learning/fit.h"

#include <math.h>
#include <string.h>

/* Returns the predictions, or NULL after it has marked the fit as failed. */
static double *predict(mc_fit *fit, mc_data rows, int outputs, mc_context *context)
{
    size_t bytes = ((size_t)rows.rows * outputs + 1) * sizeof(double);
    /* For a small array, calloc takes several times as long as this. */
    g_autofree double *predicted = memset(g_malloc(bytes), 0, bytes);
    g_autoptr(GError) error = NULL;
    if (mc_predictor_predict(fit->predictor, rows, context, predicted, &error))
        return g_steal_pointer(&predicted);
    mc_predictor_give_up(fit->predictor, MC_FIT_FAILED, "%s", error->message);
    return NULL;
}

/* Two values bound the spread of all from below, and the largest target bounds theirs from above.
 * That clears nearly every fit at once. */
static bool clearly_varies(const double *predictions, int count, mc_data train,
                           const mc_vector_kernel *vectors)
{
    double gap = fabs(predictions[0] - predictions[count - 1]);
    return gap > 1e-9 * fabs(predictions[0]) &&
           vectors->are_within(train.y, (size_t)train.rows, 1e4 * gap / sqrt(count));
}

static void judge(mc_fit *fit, mc_data train, int test_rows, size_t outputs, mc_fit_purpose purpose,
                  const mc_vector_kernel *vectors)
{
    double largest = 1e20 * MC_MAX_MAGNITUDE; /* The sum of the squared errors cannot overflow. */
    if (!vectors->are_within(fit->predicted, outputs * test_rows, largest) ||
        (fit->fitted && !vectors->are_within(fit->fitted, outputs * train.rows, largest))) {
        mc_predictor_give_up(fit->predictor, MC_DIVERGED, "a prediction is not finite");
        return;
    }
    if (fit->predictor->may_be_constant)
        return;
    /* A small fold's predictions may well be equal by chance. */
    if (!fit->fitted && (purpose == MC_TRIAL_FIT || test_rows < 2))
        return;
    const double *predictions = fit->fitted ? fit->fitted : fit->predicted;
    int count = fit->fitted ? train.rows : test_rows;
    if (clearly_varies(predictions, count, train, vectors))
        return;
    mc_scale target = mc_scale_of(train.y, 1, train.rows);
    bool flat = !target.constant;
    for (size_t k = 0; k < (size_t)mc_objective_outputs(train.objective); k++)
        flat =
            flat && mc_scale_is_flat(mc_scale_of(predictions + k * count, 1, count), target.spread);
    if (flat)
        mc_predictor_give_up(fit->predictor, MC_COLLAPSED, "it predicts one value for every %s row",
                             fit->fitted ? "training" : "test");
}

mc_fit mc_fit_and_predict(const mc_learner *learner, mc_data train, mc_data test,
                          mc_fit_purpose purpose, mc_key key, mc_context *context)
{
    mc_fit fit = {.predictor = mc_learner_fit(learner, train, key, context)};
    const mc_predictor_type *type = fit.predictor->type;
    if (!type || fit.predictor->status == MC_FIT_FAILED)
        return fit;
    int outputs = mc_learner_outputs(learner, train.objective);
    fit.predicted = predict(&fit, test, outputs, context);
    if (type->training_rows == MC_TRAINING_ROWS_ALWAYS ||
        (type->training_rows == MC_TRAINING_ROWS_EXCEPT_IN_TRIALS && purpose == MC_FINAL_FIT))
        fit.fitted = predict(&fit, train, outputs, context);
    fit.predict_flops = fit.predictor->flops_a_row * (test.rows + (fit.fitted ? train.rows : 0));
    if (fit.predictor->status == MC_OK)
        judge(&fit, train, test.rows, (size_t)outputs, purpose, context->kernel->vectors);
    return fit;
}

void mc_fit_clear(mc_fit *fit)
{
    g_clear_pointer(&fit->predictor, mc_predictor_free);
    g_clear_pointer(&fit->fitted, g_free);
    g_clear_pointer(&fit->predicted, g_free);
}
