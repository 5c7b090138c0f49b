/* A fit's predictions of the test rows, to and from the rows of /predictions. */
#pragma once

#include "common/data/dataset.h"
#include "common/table/rows.h"
#include "worker/sources/sample.h"

/* Appends the rows of one method, for some of the test rows. `predictions` has them all, and so
 * does `ends`, with the low and then the high ends of intervals, unless it is NULL. */
void mc_predictions_encode(GByteArray *bytes, mc_table table, const char *method,
                           const mc_sample *sample, mc_fold part, mc_predictions predictions,
                           const double *ends);

/* Returns a method's stored predictions as [output][row], for the caller to free, or NULL. */
double *mc_predictions_recall(const mc_rows *rows, const char *method, const mc_sample *sample,
                              mc_objective objective);

/* Fills in those that the kept origins have made, in the same layout as above. */
void mc_predictions_recall_forecasts(const mc_rows *rows, const char *method,
                                     const mc_sample *sample, mc_objective objective,
                                     double *predicted, double *ends);
