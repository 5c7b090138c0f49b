/* What a method makes of one sample, whether in one fit or in those of a window. */
#pragma once

#include "worker/task/task.h"

/* It owns its parts, which the row's text may point into. */
typedef struct {
    mc_fit fit;     /* Under a window, its predictor has only a status and the method's measures. */
    mc_fit_row row; /* without the losses on the test rows */
    char *settings;
    mc_rows *origins; /* or NULL */
} mc_final_fit;

/* Fits the selection's winner, or fails with the data's problem. */
mc_final_fit mc_final_fit_make(const mc_candidate_set *set, const mc_selection_state *selection,
                               const mc_method_data *data, mc_context *context);

/* Returns a fit that failed before it had any candidate. */
mc_final_fit mc_final_fit_failure(const char *method, const char *message);

void mc_final_fit_clear(mc_final_fit *made);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_final_fit, mc_final_fit_clear)
