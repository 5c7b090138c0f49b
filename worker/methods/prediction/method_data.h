/* What a method that predicts has to work with: the sample in its columns, and its candidates.
 * Both are made when they are first asked for, and last at least as long as the work. */
#pragma once

#include "worker/selectors/candidate_set.h"
#include "worker/task/workspace.h"

typedef struct {
    mc_data train, test;    /* The test rows follow the training rows in the same arrays. */
    mc_objective scored_by; /* the method's, with the sample's classes */
    const char *problem;    /* why the rows cannot be used, or NULL */
} mc_method_data;

const mc_method_data *mc_prediction_data(mc_work *work);

/* The method's settings must have passed their check. */
const mc_candidate_set *mc_prediction_candidates(mc_work *work);

/* Refuses targets that the method's objective cannot have. */
bool mc_prediction_check_targets(const mc_method *method, const mc_sample *sample, GError **error);
