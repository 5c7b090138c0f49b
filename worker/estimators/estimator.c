#include "worker/estimators/estimator.h"

#include "common/base/text.h"

#include <math.h>

extern const mc_estimator mc_estimator_sparse, mc_estimator_kernel, mc_estimator_splines,
    mc_estimator_external;

static const mc_estimator *const estimators[] = {
    &mc_estimator_ols,     &mc_estimator_network, &mc_estimator_sparse,   &mc_estimator_kernel,
    &mc_estimator_splines, &mc_estimator_auto,    &mc_estimator_external, NULL};

const mc_member *mc_estimator_at(int index)
{
    return estimators[index] ? &estimators[index]->member : NULL;
}

static void clear_candidate(gpointer candidate)
{
    g_free((char *)((mc_candidate *)candidate)->widths);
    g_free((char *)((mc_candidate *)candidate)->settings);
}

GArray *mc_candidates_new(void)
{
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(mc_candidate));
    g_array_set_clear_func(candidates, clear_candidate);
    return candidates;
}

void mc_proposal_add(mc_proposal *proposal, const char *widths)
{
    mc_proposal_add_value(proposal, widths, NULL, 0);
}

void mc_proposal_add_value(mc_proposal *proposal, const char *widths, const char *name,
                           double value)
{
    bool chosen = name && proposal->variant->candidates > 1;
    g_autofree char *own =
        chosen ? g_strdup_printf("\"%s\": %s", name, mc_text_from_number(value).text) : NULL;
    GArray *all = proposal->candidates;
    int after = all->len ? g_array_index(all, mc_candidate, all->len - 1).number + 1 : 1;
    mc_candidate candidate = {.number = MAX(after, proposal->variant->first),
                              .variant = proposal->variant,
                              .widths = g_strdup(widths),
                              .settings = mc_variant_settings(proposal->variant, own ? own : ""),
                              .value_name = name,
                              .value = value};
    g_array_append_val(all, candidate);
}

void mc_proposal_warn(mc_proposal *proposal, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (proposal->warnings)
        g_ptr_array_add(proposal->warnings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void mc_fit_give_up(mc_fit *fit, mc_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *clipped = mc_text_clip(message, MC_MAX_MESSAGE_BYTES);
    g_strlcpy(fit->message, clipped, sizeof fit->message);
    fit->status = status;
}

void mc_fit_note_left_out(mc_fit *fit, int unsound, int members)
{
    if (unsound > 0)
        g_snprintf(fit->message, sizeof fit->message, "left out %d of %d networks as unsound",
                   unsound, members);
}

bool mc_estimator_propose(const mc_estimator *estimator, mc_proposal *proposal, GError **error)
{
    if (estimator->propose)
        return estimator->propose(proposal, error);
    mc_proposal_add(proposal, "");
    return true;
}

double mc_candidate_network_bytes(const mc_candidate *candidate, int inputs, int networks)
{
    enum { ARRAYS_TO_TRAIN = 3 };
    mc_widths widths;
    mc_widths_from_text(candidate->widths, &widths);
    return (double)mc_widths_parameters(&widths, inputs) * (networks + ARRAYS_TO_TRAIN) *
           sizeof(float);
}

double mc_estimator_bytes(const mc_estimator *estimator, const mc_candidate *candidate, double rows,
                          int inputs)
{
    return 2 * fmax(rows, inputs) * (inputs + 1) * sizeof(double) +
           (estimator->own_bytes ? estimator->own_bytes(candidate, rows, inputs) : 0);
}

mc_fit mc_fit_start(const mc_fit_request *request)
{
    double *room = g_new0(double, (size_t)request->train.rows + request->test.rows);
    return (mc_fit){.fitted = room, .predicted = room + request->train.rows, .parameters = NAN};
}

void mc_fit_clear(mc_fit *fit)
{
    g_clear_pointer(&fit->fitted, g_free);
    g_clear_pointer(&fit->model, mc_model_free);
}

static void check_predictions(const mc_fit_request *request, mc_fit *fit)
{
    int train = request->train.rows, test = request->test.rows;
    for (int row = 0; row < train + test; row++)
        if (!(fabs(fit->fitted[row]) <= 1e20 * MC_MAX_MAGNITUDE)) {
            mc_fit_give_up(fit, MC_DIVERGED, "a prediction is not finite");
            return;
        }
    mc_scale target = mc_scale_of(request->train.y, 1, train);
    bool by_test = fit->skipped_training_rows;
    mc_scale own =
        by_test ? mc_scale_of(fit->predicted, 1, test) : mc_scale_of(fit->fitted, 1, train);
    bool can_tell = !by_test || (!request->is_trial && test > 1);
    if (can_tell && !target.constant && mc_scale_is_flat(own, target.spread))
        mc_fit_give_up(fit, MC_COLLAPSED, "it predicts one value for every %s row",
                       by_test ? "test" : "training");
}

mc_fit mc_estimator_fit(const mc_estimator *estimator, const mc_fit_request *request)
{
    mc_fit fit = mc_fit_start(request);
    estimator->fit(request, &fit);
    if (fit.model) {
        mc_model_predict(fit.model, request->tools->kernel, request->train, fit.fitted);
        mc_model_predict(fit.model, request->tools->kernel, request->test, fit.predicted);
        fit.flops +=
            mc_model_flops_to_predict(fit.model) * (request->train.rows + request->test.rows);
    }
    if (fit.status == MC_OK)
        check_predictions(request, &fit);
    return fit;
}
