/* A measure is a named number of one fit. It is a row of /measures, so a new one changes no format.
 * A new measure is a function, in a file here, and a line in measure.c. */
#pragma once

#include "worker/learners/predictor.h"

/* All that a measure may look at. It borrows its parts. */
typedef struct {
    mc_data train, test;     /* with their targets */
    const double *fitted;    /* for the training rows, or NULL if the learner skipped them */
    const double *predicted; /* for the test rows */
    const double *true_mean; /* of the test rows; NaN where it is unknown */
    const mc_predictor *predictor;
} mc_measured_fit;

typedef struct {
    const char *name;
    double (*compute)(const mc_measured_fit *fit); /* NaN where the measure does not apply */
} mc_measure;

extern const mc_measure mc_measure_mse, mc_measure_mae, mc_measure_risk, mc_measure_train_mse,
    mc_measure_rmse, mc_measure_r_squared;

/* Returns NULL past the last. */
const char *mc_measure_name_at(int index);

/* Returns NULL if there is none of this name. */
const mc_measure *mc_measure_find(const char *name);
