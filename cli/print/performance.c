#include "cli/print/performance.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

const char *mc_performance_key(mc_performance_measure measure)
{
    static const char *const keys[] = {"bias",     "mean",   "empirical_se", "model_se",   "rmse",
                                       "coverage", "length", "rejection",    "median_bias"};
    return keys[measure];
}

mc_performance_measure mc_performance_find_key(const char *key)
{
    mc_performance_measure measure = 0;
    while (measure < MC_PERFORMANCE_MEASURES && strcmp(key, mc_performance_key(measure)) != 0)
        measure++;
    return measure;
}

const char *mc_performance_title(mc_performance_measure measure)
{
    static const char *const titles[] = {"bias",     "mean",   "empirical SE", "model SE",   "RMSE",
                                         "coverage", "length", "rejection",    "median bias"};
    return titles[measure];
}

mc_mean mc_performance_value(const mc_performance_row *row, mc_performance_measure measure)
{
    const mc_performance *f = &row->figures;
    const mc_mean values[] = {
        [MC_BIAS] = f->bias,
        [MC_MEAN_ESTIMATE] = f->mean,
        [MC_EMPIRICAL_SE] = f->empirical_se,
        [MC_MODEL_SE] = f->model_se,
        [MC_RMSE] = f->rmse,
        [MC_COVERAGE] = {f->coverage.rate, f->coverage.mcse},
        [MC_LENGTH] = f->length,
        [MC_REJECTION] = {f->rejection.rate, f->rejection.mcse},
        [MC_MEDIAN_BIAS] = f->median_bias,
    };
    return values[measure];
}

bool mc_performance_is_usual(const mc_performance_row *row, mc_performance_measure measure)
{
    return measure != MC_MEDIAN_BIAS && !isnan(mc_performance_value(row, measure).mean) &&
           (measure != MC_MEAN_ESTIMATE || isnan(row->figures.truth));
}

mc_interval mc_performance_interval(const mc_performance_row *row, mc_performance_measure measure)
{
    int count = row->replications - row->failed;
    mc_mean value = mc_performance_value(row, measure);
    if (count < MC_FEWEST_PAIRS)
        return (mc_interval){NAN, NAN};
    if (measure == MC_COVERAGE || measure == MC_REJECTION)
        return mc_interval_for_proportion((mc_proportion){value.mean, value.mcse}, count);
    double margin = gsl_cdf_tdist_Pinv(0.975, count - 1) * value.mcse;
    return (mc_interval){value.mean - margin, value.mean + margin};
}

const mc_performance_row *mc_performance_find(const mc_tables *tables, int s, int m,
                                              const char *estimand)
{
    const mc_study *study = tables->results->study;
    int count = 0;
    const mc_performance_row *row =
        mc_rows_of(tables->aggregates[s], MC_PERFORMANCE, mc_names_list(study->methods)[m], &count);
    for (int i = 0; i < count && mc_scenario_shows_performance(study, s); i++)
        if (strcmp(row[i].estimand, estimand) == 0)
            return &row[i];
    return NULL;
}

mc_names *mc_study_estimands(const mc_study *study)
{
    mc_names *names = mc_names_new();
    for (const mc_scenario *s = study->scenario; s < study->scenario + study->scenarios; s++)
        for (int m = 0; m < mc_names_count(study->methods); m++)
            for (int e = 0; s->procedure[m] && e < s->procedure[m]->estimands; e++)
                mc_names_add(names, s->procedure[m]->estimand[e].name);
    return names;
}
