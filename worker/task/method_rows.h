/* A sample as one method sees it. */
#pragma once

#include "common/data/dataset.h"
#include "common/study/study.h"
#include "worker/sources/sample.h"

/* The objective, with the number of classes that it has in this sample. A method may treat a
 * source's numbers as the classes 0 and 1. */
mc_objective mc_sample_objective(const mc_sample *sample, mc_objective objective);

/* All rows of a sample without a problem, in the method's columns and with its objective. */
mc_data_copy mc_method_rows(const mc_scenario *scenario, const mc_method *method,
                            const mc_sample *sample);

/* Refuses targets that the method's objective cannot have. */
bool mc_method_check_targets(const mc_method *method, const mc_sample *sample, GError **error);

/* Says why the method cannot use those rows, for the caller to free, or returns NULL. */
char *mc_method_rows_problem(const mc_scenario *scenario, const mc_method *method,
                             const mc_sample *sample, mc_data rows);
