#include "worker/selectors/untrained.h"

#include <string.h>

mc_network *mc_untrained_network(const mc_contest *contest, const mc_candidate *candidate,
                                 int start)
{
    const mc_training *training = candidate->variant->settings;
    mc_widths widths;
    mc_widths_from_text(candidate->widths, &widths);
    mc_network *network = mc_network_new(contest->method->inputs, &widths);
    mc_key key = mc_key_with_text(mc_key_with_text(contest->key, "untrained"), candidate->widths);
    mc_network_initialise(network, training->init, mc_key_with_number(key, (uint64_t)start));
    return network;
}

mc_examples *mc_untrained_rows(const mc_contest *contest, const mc_sample *sample,
                               const mc_candidate *candidate, int most)
{
    const mc_training *training = candidate->variant->settings;
    g_auto(mc_division) rows = mc_contest_divide(contest, sample, sample->train, (mc_fold){0});
    g_autoptr(mc_model) model = mc_model_for(rows.train, training->standardize);
    g_autoptr(mc_examples) all = mc_standardised_examples(model->scale, rows.train);
    mc_examples *some = mc_examples_new(MIN(most, all->count), all->inputs);
    for (int row = 0; row < some->count; row++)
        memcpy(mc_examples_row(some, row),
               mc_examples_row(all, (int)((gint64)row * all->count / some->count)),
               all->stride * sizeof(float));
    return some;
}

bool mc_untrained_begin(const mc_sample *sample, mc_trial_row *trial)
{
    trial->epoch_share = 0;
    trial->status = mc_status_names[sample->problem ? MC_FIT_FAILED : MC_OK];
    return !sample->problem;
}
