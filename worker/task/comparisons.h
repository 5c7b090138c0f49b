/* The rows that compare the predictors of one replication: tests, and the model confidence set. */
#pragma once

#include "worker/task/task.h"

/* What they need of a method's fit. */
typedef struct {
    bool known; /* false if the fit was not needed, or could not be repeated */
    mc_status status;
    double *predicted; /* NULL if it has no loss */
    bool is_stored;    /* whether the rows have those predictions */
} mc_outcome;

/* Emits the rows that are not stored and whose outcomes are known. There is one for each method. */
void mc_comparisons_emit(mc_running_task *running, const mc_outcome *outcomes);
