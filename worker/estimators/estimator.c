#include "worker/estimators/estimator.h"

#include "common/base/text.h"

extern const mc_estimator mc_estimator_ols, mc_estimator_network, mc_estimator_sparse,
    mc_estimator_kernel, mc_estimator_splines, mc_estimator_external;

static const mc_estimator *const estimators[] = {&mc_estimator_ols,
                                                 &mc_estimator_network,
                                                 &mc_estimator_sparse,
                                                 &mc_estimator_kernel,
                                                 &mc_estimator_splines,
                                                 &mc_estimator_external,
                                                 NULL};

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
    mc_candidate candidate = {MAX(after, proposal->variant->first),
                              proposal->variant,
                              g_strdup(widths),
                              mc_variant_settings(proposal->variant, own ? own : ""),
                              name,
                              value};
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
