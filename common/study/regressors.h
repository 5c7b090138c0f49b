/* What a coefficient means depends on the other regressors, which a study need not list. Binding
 * writes them into the study, under `regressors`, so that results can show them without the data.
 */
#pragma once

#include "common/study/study.h"

/* The scenarios must be bound. */
void mc_regressors_write(mc_study *study);

/* Returns a list of texts such as "y on x, d", one for each way in which the method regresses in
 * the scenarios of the source. It is NULL if the study has none. */
const mc_node *mc_regressors_of(const mc_study *study, const mc_scenario *scenario,
                                const mc_method *method);
