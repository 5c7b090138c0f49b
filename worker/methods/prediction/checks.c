#include "worker/methods/prediction/checks.h"

#include "worker/learning/conformal.h"
#include "worker/measures/registry.h"
#include "worker/methods/prediction/method_data.h"
#include "worker/selectors/selection.h"

static bool check_measures(const mc_scenario *scenario, const mc_method *method, GError **error)
{
    for (const char **name = method->measures; *name; name++) {
        if (!mc_fit_measure(*name)->counts_regions)
            continue;
        if (!mc_learner_type_of(method->learner->learner)->takes_training)
            return mc_refuse(error,
                             "the measure %s is for the kinds network and sparse, and not for %s",
                             *name, method->learner->learner->name);
        if (scenario->source->forecasting.window)
            return mc_refuse(error,
                             "the measure %s is for one network, and under a `window` there is "
                             "one for each origin; give the method an `only` without %s",
                             *name, scenario->source->name);
    }
    return true;
}

/* Least squares says by its name that it fits the mean. Another kind would pass for its quantile
 * form. */
static bool check_quantile(const mc_method *method, const mc_log *log, GError **error)
{
    static const char advice[] =
        "`kind: glm` fits that quantile, and `objective: squared` says that the mean is meant";
    const char *kind = method->learner->learner->name;
    if (method->scored_by.kind != MC_QUANTILE || method->objective.kind == MC_QUANTILE ||
        method->learner->stated.place)
        return true;
    if (!g_str_equal(kind, "ols"))
        return mc_refuse(error, "the source asks for a quantile, which the kind %s cannot fit; %s",
                         kind, advice);
    mc_warn(log, "it predicts the mean, and is scored as a quantile; %s", advice);
    return true;
}

bool mc_prediction_check_settings(mc_work *work, GError **error)
{
    const mc_method *method = work->method;
    mc_candidate_request request = {work->scenario->shape.train, method->inputs.count,
                                    .checking = true};
    g_autoptr(mc_candidate_set) set = mc_candidate_set_new(method->learner, method->name, request,
                                                           mc_work_key(work), work->context, error);
    return set && mc_selection_check(method->learner, error) &&
           check_measures(work->scenario, method, error) &&
           check_quantile(method, &work->context->log, error);
}

static bool try_first_candidate(mc_work *work, GError **error)
{
    const mc_method_data *data = mc_prediction_data(work);
    const mc_learner *learner = &mc_candidate_set_at(mc_prediction_candidates(work), 0)->learner;
    return data->problem || data->test.rows == 0 ||
           learner->type->try_code(learner, data->train, data->test, mc_work_key(work),
                                   work->context, error);
}

bool mc_prediction_check_sample(mc_work *work, GError **error)
{
    const mc_method *method = work->method;
    const mc_sample *sample = mc_work_sample(work);
    if (sample->problem)
        return true;
    mc_data train = mc_sample_rows(sample, work->scenario);
    train.rows =
        work->scenario->source->forecasting.window ? work->scenario->shape.train : sample->train;
    return mc_prediction_check_targets(method, sample, error) &&
           (method->level == 0 || mc_conformal_check(train, method->level, error)) &&
           (!mc_learner_type_of(method->learner->learner)->try_code ||
            mc_work_try_code(work, try_first_candidate, error));
}

double mc_prediction_working_bytes(mc_work *work)
{
    const mc_candidate_set *set = mc_prediction_candidates(work);
    double rows = (double)work->scenario->shape.train + work->scenario->shape.test, largest = 0;
    for (guint c = 0; c < set->candidates->len; c++)
        largest = fmax(largest, mc_learner_bytes(&mc_candidate_set_at(set, c)->learner, rows,
                                                 work->method->inputs.count));
    return largest;
}
