/* What the types of method share that run a user's estimator. Such a method sets
 * `has_own_results`. */
#pragma once

#include "worker/external/result.h"
#include "worker/task/workspace.h"

/* Emits the rows of a result, or those of a failure if `failure` is not NULL, and sets the
 * outcome. */
void mc_own_results_emit(mc_work *work, mc_question question, const json_t *result,
                         const GError *failure);

/* This serves as `lacks_rows`. */
bool mc_own_results_are_lacking(const mc_method *method, const mc_rows *rows,
                                bool keeps_predictions);
