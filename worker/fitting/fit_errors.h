/* How well a fitted model and the linear one predict rows that they have not seen. */
#pragma once

#include "worker/fitting/fitting.h"
#include "worker/measures/measure.h"

enum { MC_MOST_FIT_MEASURES = 8 };

typedef struct {
    const char *method;
    double value[MC_MOST_FIT_MEASURES];
    double standard_error; /* of the first measure, under the rows' dependence */
} mc_method_errors;

typedef struct {
    int measures, methods; /* Without folds there is no method. */
    const mc_measure *measure[MC_MOST_FIT_MEASURES];
    mc_method_errors method[2];
} mc_fit_errors;

mc_fit_errors mc_fit_errors_of(const mc_fitting *fitting);
