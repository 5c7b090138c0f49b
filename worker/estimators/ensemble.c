#include "worker/estimators/ensemble.h"

#include "worker/model/trainee.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* A member with this many times the median training error has lost most of a layer. */
static const double stunted = 4;

static mc_status best_status(const GArray *members)
{
    mc_status best = MC_DIVERGED;
    for (guint k = 0; k < members->len; k++)
        best = MIN(best, mc_trainee_at(members, k)->status);
    return best;
}

/* Among the members with a status. Of two middle ones it takes the lower. */
static double median_error(const GArray *members, mc_status status)
{
    g_autofree double *errors = g_new(double, members->len);
    size_t count = 0;
    for (guint k = 0; k < members->len; k++)
        if (mc_trainee_at(members, k)->status == status)
            errors[count++] = mc_trainee_at(members, k)->mse;
    return gsl_stats_select(errors, 1, count, (count - 1) / 2);
}

static void average_the_sound(const GArray *members, mc_model *model, mc_fit *result)
{
    mc_status status = best_status(members);
    double most_error = stunted * median_error(members, status);
    for (guint k = 0; k < members->len; k++) {
        mc_trainee *member = mc_trainee_at(members, k);
        if (member->status != status || member->mse > most_error)
            continue;
        mc_model_add(model, g_steal_pointer(&member->network), 1);
        result->dead_units += member->dead_units;
    }
    for (guint k = 0; k < model->shares->len; k++)
        g_array_index(model->shares, double, k) /= model->shares->len;
    mc_fit_note_left_out(result, (int)(members->len - model->shares->len), (int)members->len);
}

void mc_fit_networks(const mc_fit_request *request, int count, const mc_sparsity *sparsity,
                     mc_fit *result)
{
    mc_training training = *(const mc_training *)request->candidate->variant->settings;
    training.epochs = (int)fmax(1, round(training.epochs * request->epoch_share));
    mc_widths widths;
    mc_widths_from_text(request->candidate->widths, &widths);
    g_autoptr(mc_model) model = mc_model_for(request->train, training.standardize);
    g_autoptr(mc_examples) examples = mc_standardised_examples(model->scale, request->train);
    g_autoptr(GArray) members = mc_trainees_new();
    for (int k = 0; k < count; k++) {
        mc_trainee member = {.widths = &widths,
                             .examples = examples,
                             .training = training,
                             .sparsity = sparsity,
                             .key =
                                 k ? mc_key_with_number(request->key, (uint64_t)k) : request->key};
        g_array_append_val(members, member);
    }
    result->flops = mc_trainees_train(members, request->tools, 1);
    if (best_status(members) == MC_DIVERGED) {
        mc_fit_give_up(result, MC_DIVERGED,
                       "the weights overflowed by epoch %d; try a lower learning_rate",
                       mc_trainee_at(members, 0)->epochs);
        return;
    }
    average_the_sound(members, model, result);
    result->parameters = mc_model_parameters(model);
    result->model = g_steal_pointer(&model);
}
