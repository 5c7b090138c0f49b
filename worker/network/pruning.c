#include "worker/network/pruning.h"

#include <gsl/gsl_statistics_float.h>
#include <math.h>

/* The shares of the training at which pruning starts and ends. */
static const double first_share = 0.15, last_share = 0.7;

static size_t index_of(const mc_network *network, const float *parameter)
{
    return (size_t)(parameter - network->parameters);
}

float *mc_pruning_start(mc_network *network, mc_sparsity sparsity)
{
    float limit = (float)fmin(sparsity.limit, 1e38), *bounds = mc_floats_new(network->length);
    if (limit > sparsity.limit)
        limit = nextafterf(limit, 0);
    for (int l = 0; l <= network->depth; l++)
        for (int unit = 0; unit < network->layer[l].units; unit++) {
            for (int input = 0; input < network->layer[l].inputs; input++)
                bounds[index_of(network, mc_network_weight(network, l, unit, input))] = limit;
            bounds[index_of(network, mc_network_bias(network, l, unit))] =
                l < network->depth ? limit : 0;
        }
    for (size_t i = 0; i < network->length; i++)
        network->parameters[i] = CLAMP(network->parameters[i], -bounds[i], bounds[i]);
    return bounds;
}

/* Zhu and Gupta's (2017) cubic: fast while most parameters are spare, and slow at the end. */
static int allowed_at(int epoch, int epochs, int all, int active)
{
    int first = (int)(first_share * epochs), last = (int)(last_share * epochs);
    if (epoch >= last || active >= all)
        return active;
    double left = fmin(1, (double)(last - epoch) / (last - first));
    return active + (int)((all - active) * left * left * left);
}

/* How much each unit matters to the output, and how large its values can get, along all paths. */
static void weigh_units(const mc_network *network, double *influence, double *strength)
{
    for (int l = 0; l <= network->depth; l++) {
        const mc_layer *layer = &network->layer[l];
        for (int unit = 0; unit < layer->units; unit++) {
            double bias = *mc_network_bias(network, l, unit), squares = bias * bias;
            for (int input = 0; input < layer->inputs; input++) {
                double weight = *mc_network_weight(network, l, unit, input);
                squares += weight * weight * (l ? strength[layer[-1].unit_at + input] : 1);
            }
            strength[layer->unit_at + unit] = squares;
        }
    }
    for (int k = 0; k < mc_network_outputs(network); k++)
        influence[network->layer[network->depth].unit_at + k] = 1;
    for (int l = network->depth; l > 0; l--) {
        const mc_layer *layer = &network->layer[l];
        for (int unit = 0; unit < layer->units; unit++)
            for (int input = 0; input < layer->inputs; input++) {
                double weight = *mc_network_weight(network, l, unit, input);
                influence[layer[-1].unit_at + input] +=
                    weight * weight * influence[layer->unit_at + unit];
            }
    }
}

/* A parameter's squared size along all paths through it. Plain magnitude would spend the budget on
 * weights that lead nowhere, and could cut a whole layer off. */
static void score_parameters(const mc_network *network, float *score)
{
    g_autofree double *influence = g_new0(double, mc_network_padded_units(network));
    g_autofree double *strength = g_new0(double, mc_network_padded_units(network));
    weigh_units(network, influence, strength);
    for (int l = 0; l <= network->depth; l++) {
        const mc_layer *layer = &network->layer[l];
        for (int unit = 0; unit < layer->units; unit++)
            for (int input = 0; input <= layer->inputs; input++) {
                bool is_bias = input == layer->inputs;
                const float *parameter = is_bias ? mc_network_bias(network, l, unit)
                                                 : mc_network_weight(network, l, unit, input);
                double feed = l && !is_bias ? strength[layer[-1].unit_at + input] : 1;
                double size = sqrt(feed * influence[layer->unit_at + unit]) * fabsf(*parameter);
                score[index_of(network, parameter)] = (float)fmin(size, 1e38); /* NaN too */
            }
    }
}

void mc_pruning_advance(mc_network *network, mc_sparsity sparsity, float *bounds, int epoch,
                        int epochs)
{
    int all = 0, alive = 0;
    for (int l = 0; l <= network->depth; l++)
        all += (network->layer[l].inputs + (l < network->depth)) * network->layer[l].units;
    for (size_t i = 0; i < network->length; i++)
        alive += bounds[i] > 0;
    int excess = alive - allowed_at(epoch, epochs, all, sparsity.active);
    if (excess <= 0)
        return;

    g_autofree float *score = g_new0(float, network->length);
    g_autofree float *living = g_new(float, network->length);
    score_parameters(network, score);
    size_t count = 0;
    for (size_t i = 0; i < network->length; i++)
        if (bounds[i] > 0)
            living[count++] = score[i];
    float threshold = gsl_stats_float_select(living, 1, count, (size_t)excess - 1);
    for (int ties = 0; ties <= 1; ties++) /* those below the threshold go first */
        for (size_t i = 0; i < network->length && excess > 0; i++)
            if (bounds[i] > 0 && (ties ? score[i] == threshold : score[i] < threshold)) {
                bounds[i] = network->parameters[i] = 0;
                excess--;
            }
}
