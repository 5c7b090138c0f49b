/* Measures of the linear regions that a network really has. */
#include "worker/regions/regions.h"
#include "worker/measures/measure.h"

static mc_network *untrained(const mc_network *network, mc_network_start start)
{
    mc_widths widths = mc_network_widths(network);
    mc_network *fresh =
        mc_network_new(network->layer[0].inputs, &widths, mc_network_outputs(network));
    mc_network_initialise(fresh, start.init, start.key);
    return fresh;
}

/* An ensemble gets the mean of its networks, since a bound is for one. A count past the budget is
 * infinite, as a summary that left the largest counts out would be too low. */
static double count(const mc_measured_fit *fit, int dimensions, bool before_training)
{
    const mc_model *model = mc_predictor_model(fit->predictor);
    g_autoptr(mc_examples) rows = mc_predictor_examples(fit->predictor, fit->train);
    g_auto(mc_slice) slice = mc_slice_through(rows, dimensions);
    double sum = 0;
    for (int k = 0; k < model->networks && !isnan(sum); k++) {
        const mc_network *trained = model->network[k];
        g_autoptr(mc_network) fresh =
            before_training
                ? untrained(trained, g_array_index(fit->predictor->starts, mc_network_start, k))
                : NULL;
        sum += mc_regions_count(fresh ? fresh : trained, &slice, MC_REGIONS_BUDGET, NULL, NULL);
    }
    return isnan(sum) ? INFINITY : sum / model->networks;
}

static double line(const mc_measured_fit *fit)
{
    return count(fit, 1, false);
}

static double plane(const mc_measured_fit *fit)
{
    return count(fit, 2, false);
}

static double line_untrained(const mc_measured_fit *fit)
{
    return count(fit, 1, true);
}

static double plane_untrained(const mc_measured_fit *fit)
{
    return count(fit, 2, true);
}

const mc_measure mc_measure_regions_line = {"regions_line", "regions on a line", line,
                                            .counts_regions = true};
const mc_measure mc_measure_regions_plane = {"regions_plane", "regions on a plane", plane,
                                             .counts_regions = true};
const mc_measure mc_measure_regions_line_untrained = {
    "regions_line_untrained", "on a line, untrained", line_untrained, .counts_regions = true};
const mc_measure mc_measure_regions_plane_untrained = {
    "regions_plane_untrained", "on a plane, untrained", plane_untrained, .counts_regions = true};
