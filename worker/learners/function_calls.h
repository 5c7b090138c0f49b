/* How a user's function is asked for predictions. */
#pragma once

#include "worker/data/dataset.h"
#include "worker/external/function.h"

typedef struct {
    const mc_program *function;
    double level; /* of its own intervals */
    mc_context *context;
} mc_predicting_function;

/* Refuses a function that needs what the work in hand cannot give. */
bool mc_predicting_function_check(mc_predicting_function own, GError **error);

/* Whether it takes the rows up to each forecast's origin. */
bool mc_predicting_function_takes_history(mc_predicting_function own);

/* Returns its answer, for the caller to release. An answer with `error` is a failure too, which is
 * one of bad input if the function returned something that has no JSON. */
json_t *mc_predicting_function_ask(mc_predicting_function own, mc_data train, mc_data test,
                                   mc_key key, GError **error);
