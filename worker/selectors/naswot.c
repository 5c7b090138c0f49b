/* NASWOT (Mellor et al. 2021): the untrained network whose units best tell rows apart. */
#include "worker/network/portrait.h"
#include "worker/selectors/untrained.h"

static void score(const mc_contest *contest, const mc_sample *sample, const mc_candidate *candidate,
                  mc_trial_row *trial)
{
    if (!mc_untrained_begin(sample, trial))
        return;
    mc_widths widths;
    mc_widths_from_text(candidate->widths, &widths);
    /* The matrix's rank is at most size + 1, so the rows must be far fewer. */
    int size = mc_widths_size(&widths), most_rows = CLAMP(size / 4, 2, 128);
    g_autoptr(mc_examples) batch = mc_untrained_rows(contest, sample, candidate, most_rows);
    double rows = batch->count;
    trial->log_det = 0;
    for (int start = 0; start < MC_UNTRAINED_STARTS; start++) {
        g_autoptr(mc_network) network = mc_untrained_network(contest, candidate, start);
        trial->log_det += mc_portrait_log_det(network, batch) / MC_UNTRAINED_STARTS;
        trial->flops += rows * (mc_network_flops_to_predict(network) + rows * (size + 2 * rows));
    }
}

static const mc_trial_row *winner(mc_round last)
{
    g_autofree double *loss = g_new0(double, last.trials);
    for (int t = 0; t < last.trials; t++)
        loss[t] = -last.trial[t].log_det;
    return mc_round_lowest(last, loss);
}

const mc_selector mc_selector_naswot = {.member = {.name = "naswot"},
                                        .entrants = mc_round_enter_all,
                                        .score = score,
                                        .winner = winner,
                                        .needs_networks = true};
