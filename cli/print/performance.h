/* The measures of an estimator's performance, as tables and figures show them. */
#pragma once

#include "cli/print/results.h"

typedef enum {
    MC_BIAS,
    MC_MEAN_ESTIMATE, /* It stands in for the bias where the truth is unknown. */
    MC_EMPIRICAL_SE,
    MC_MODEL_SE,
    MC_RMSE,
    MC_COVERAGE,
    MC_LENGTH,
    MC_REJECTION,
    MC_MEDIAN_BIAS,
    MC_PERFORMANCE_MEASURES,
} mc_performance_measure;

/* The first is its column in /performance. */
const char *mc_performance_key(mc_performance_measure measure);
const char *mc_performance_title(mc_performance_measure measure);
mc_mean mc_performance_value(const mc_performance_row *row, mc_performance_measure measure);

/* Whether the row has a measure that is shown without being asked for. */
bool mc_performance_is_usual(const mc_performance_row *row, mc_performance_measure measure);

/* Returns MC_PERFORMANCE_MEASURES if the key is none of them. */
mc_performance_measure mc_performance_find_key(const char *key);

/* The 95% interval that allows for Monte Carlo error. It is NaN with too few replications. */
mc_interval mc_performance_interval(const mc_performance_row *row, mc_performance_measure measure);

/* Only fresh samples show how an estimator performs. On a file, the estimates are the result. */
static inline bool mc_scenario_shows_performance(const mc_study *study, int s)
{
    return study->scenario[s].shape.sampling == MC_FRESH_SAMPLES && study->replications > 1;
}

/* Returns NULL unless method `m` has this estimand in a scenario that shows performance. */
const mc_performance_row *mc_performance_find(const mc_tables *tables, int s, int m,
                                              const char *estimand);

/* Lists the estimands of all procedures, for the caller to free. */
mc_names *mc_study_estimands(const mc_study *study);
