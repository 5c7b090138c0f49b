/* What a method makes of one sample, whether in one fit or in those of a window. */
#pragma once

#include "worker/measures/measure.h"
#include "worker/methods/prediction/method_data.h"
#include "worker/selectors/selection.h"

/* It owns all that it points to, which the row's text may point into. */
typedef struct {
    mc_fit fit; /* Under a window, its predictor has only a status and the method's measures. */
    mc_fit_row row;
    double train_mse;
    char *settings;
    mc_rows *origins;       /* or NULL */
    bool has_own_intervals; /* Their ends follow the predictions, as those of `interval` do. */
} mc_final_fit;

/* Selects among the candidates and fits the winner, or fails with the data's problem. The `stored`
 * rows, which may be NULL, spare it the trials that they have. Only the winner's fit keeps any
 * history that the context asks for. */
mc_final_fit mc_final_fit_make(const mc_candidate_set *set, const mc_method_data *data,
                               const mc_rows *stored, mc_context *context);

/* Returns a fit that failed before it had any candidate. */
mc_final_fit mc_final_fit_failure(const char *method, const char *message);

static inline bool mc_final_fit_has_loss(const mc_final_fit *made)
{
    return made->fit.predicted && mc_status_has_loss(made->row.status);
}

/* What the measures see of a fit that has a loss. `true_mean` is that of the test rows. */
mc_measured_fit mc_final_fit_to_measure(const mc_final_fit *made, const mc_method *method,
                                        const mc_method_data *data, const double *true_mean);

void mc_final_fit_clear(mc_final_fit *made);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_final_fit, mc_final_fit_clear)
