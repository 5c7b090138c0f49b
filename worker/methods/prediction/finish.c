#include "worker/methods/prediction/finish.h"

#include "worker/measures/registry.h"

#include "worker/methods/own_measures.h"
#include "worker/methods/prediction/predictions.h"

bool mc_prediction_lacks_rows(const mc_method *method, const mc_rows *rows, bool keeps_predictions)
{
    const mc_fit_row *fit = mc_rows_of(rows, MC_FITS, method->name, NULL);
    if (!fit || !mc_status_has_loss(fit->status))
        return !fit;
    for (const char **measure = method->measures; *measure; measure++)
        if (!mc_rows_find_measure(rows, method->name, *measure))
            return true;
    return keeps_predictions && !mc_rows_of(rows, MC_PREDICTIONS, method->name, NULL);
}

bool mc_prediction_needs_fit(const mc_work *work)
{
    const char *name = work->method->name;
    const mc_fit_row *stored = mc_rows_of(work->rows, MC_FITS, name, NULL);
    return mc_prediction_lacks_rows(work->method, work->rows, mc_work_keeps_predictions(work)) ||
           (mc_status_has_loss(stored->status) && !mc_predictions_are_stored(work->rows, name));
}

/* These have a row only where they are known. */
static void emit_measures_of_every_fit(const mc_work *work, const mc_measured_fit *fit)
{
    for (const mc_measure *const *measure = mc_fit_measures; *measure; measure++) {
        if (!(*measure)->is_of_every_fit)
            continue;
        bool is_known = work->scenario->source->has_truth || !(*measure)->needs_truth;
        double value = is_known ? (*measure)->of_fit(fit) : NAN;
        if (!isnan(value))
            mc_work_emit(work, MC_MEASURES,
                         &(mc_measure_row){work->method->name, (*measure)->name, value});
    }
}

static void emit_missing_measures(const mc_work *work, const mc_measured_fit *fit)
{
    const char *method = work->method->name;
    for (const char **name = work->method->measures; *name; name++) {
        if (mc_rows_find_measure(work->rows, method, *name))
            continue;
        const mc_measure *measure = mc_fit_measure(*name);
        mc_measure_row row = {method, *name, measure->of_fit(fit)};
        if (measure->counts_regions && isinf(row.value))
            mc_warn(&work->context->log,
                    "%s has too many regions to count in replication %d, so its %s is taken as "
                    "infinite",
                    method, work->item.replication, *name);
        mc_work_emit(work, MC_MEASURES, &row);
    }
}

/* The method's own measures of these names have been stored already, and stand. */
static void emit_measures_of_own_intervals(const mc_work *work, const mc_measured_fit *fit)
{
    static const char *const names[] = {"interval_coverage", "interval_width", NULL};
    const GArray *own = fit->predictor->measures;
    for (const char *const *name = names; *name; name++) {
        guint i = 0;
        while (i < own->len && !g_str_equal(g_array_index(own, mc_named_value, i).name, *name))
            i++;
        if (i == own->len)
            mc_work_emit(
                work, MC_MEASURES,
                &(mc_measure_row){work->method->name, *name, mc_fit_measure(*name)->of_fit(fit)});
    }
}

/* Emits the rows that rest on a fit with a loss. */
static void emit_details(mc_work *work, const mc_final_fit *made, bool is_new)
{
    const mc_sample *sample = mc_work_sample(work);
    mc_measured_fit fit = mc_final_fit_to_measure(made, work->method, mc_prediction_data(work),
                                                  sample->mean + sample->train);
    if (is_new) {
        emit_measures_of_every_fit(work, &fit);
        mc_own_measures_emit(work, made->fit.predictor->measures);
    }
    if (is_new && made->has_own_intervals)
        emit_measures_of_own_intervals(work, &fit);
    emit_missing_measures(work, &fit);
    if (!mc_work_keeps_predictions(work) ||
        mc_rows_of(work->rows, MC_PREDICTIONS, work->method->name, NULL))
        return;
    mc_predictions_emit(work, &fit);
    if (made->origins)
        mc_rows_encode(made->origins, work->workspace->output);
}

/* A stored fit is made again only for the rows that rest on it, and its status stands. If a command
 * fails this time, the outcome is unknown, and the replication stays incomplete. */
void mc_prediction_finish(mc_work *work, mc_final_fit (*fit)(mc_work *work))
{
    const char *name = work->method->name;
    const mc_sample *sample = mc_work_sample(work);
    mc_objective scored_by = mc_sample_objective(sample, work->method->scored_by);
    size_t count = (size_t)sample->test * mc_objective_outputs(scored_by);
    const mc_fit_row *stored = mc_rows_of(work->rows, MC_FITS, name, NULL);
    if (stored && !mc_prediction_needs_fit(work)) {
        double *predicted = mc_predictions_recall(work->rows, name, sample, scored_by);
        work->outcome = (mc_outcome){true, stored->status, predicted, count, .is_stored = true};
        if (predicted || !mc_status_has_loss(stored->status))
            return;
        work->outcome.is_known = false;
    }

    g_auto(mc_final_fit) made = fit(work);
    if (mc_is_cancelled(work->context))
        return;
    if (!stored)
        mc_work_emit(work, MC_FITS, &made.row);
    if (mc_final_fit_has_loss(&made)) {
        emit_details(work, &made, !stored);
        work->outcome = (mc_outcome){true, made.row.status, g_steal_pointer(&made.fit.predicted),
                                     count, mc_work_keeps_predictions(work)};
    } else if (!stored) {
        work->outcome = (mc_outcome){true, made.row.status};
    } else {
        mc_warn(&work->context->log, "%s could not repeat its fit of replication %d in %s: %s",
                name, work->item.replication, work->scenario->label, made.row.message);
    }
}
