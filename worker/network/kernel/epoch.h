/* The top of the vector source. An instruction set's file defines its operations, then includes
 * this. Nothing here allocates. */
#pragma once

#include "worker/network/kernel/batch.h"
#include "worker/network/kernel/gradient.h"
#include "worker/network/kernel/peak.h"
#include "worker/network/kernel/products.h"
#include "worker/network/optimizers/registry.h"

/* Weights are updated in runs of about this many, while their gradients are still in cache. */
enum { RUN_FLOATS = 4096 };

/* One chunk of a batch. */
typedef struct {
    const int *order;
    int rows;
    float loss_scale; /* the derivative of the batch's mean squared error, for an error of 1 */
    bool first, last;
    coefficients shared;
} chunk;

static void update(const mc_descent *descent, size_t at, size_t length, const coefficients *shared)
{
    parameter_run run = {descent->network->parameters + at, descent->moment[0] + at,
                         descent->moment[1] + at, descent->gradient + at, length};
    optimizers[descent->optimizer]->update(&run, shared);
}

static void forward_with_dropout(mc_descent *descent, int rows)
{
    const mc_network *network = descent->network;
    if (descent->input_dropout.threshold)
        drop(&descent->random, descent->input_dropout, descent->inputs, network->layer[0].inputs);
    const float *from = descent->inputs;
    for (int l = 0; l <= network->depth; l++) {
        float *to = descent->activations + chunks(network->layer[l].unit_at);
        forward(network, l, from, to, rows);
        if (descent->dropout.threshold && l < network->depth)
            drop(&descent->random, descent->dropout, to, network->layer[l].units);
        from = to;
    }
}

/* The padding rows get no error, and so add nothing to any gradient. */
static void output_deltas(const mc_descent *descent, const chunk *part)
{
    static const _Alignas(64) int32_t row_numbers[MC_CHUNK] = {
        0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
        16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    const mc_network *network = descent->network;
    const float *output = descent->activations + chunks(network->layer[network->depth].unit_at);
    const float *target = descent->inputs + chunks(descent->examples->inputs);
    for (int row = 0; row < MC_CHUNK; row += LANES) {
        vec error = (vec_load(output + row) - vec_load(target + row)) * part->loss_scale;
        vec_store(descent->output_delta + row,
                  vec_where(*(const ivec *)(row_numbers + row) < part->rows, error));
    }
}

static void descend_weights(const mc_descent *descent, int l, const chunk *part)
{
    const mc_layer *layer = &descent->network->layer[l];
    const float *inputs = l ? descent->activations + chunks(layer[-1].unit_at) : descent->inputs;
    size_t at = layer->weight_at;
    for (int left = layer->inputs, count = 0; left > 0; left -= count) {
        count = left * layer->units <= RUN_FLOATS
                    ? left
                    : MIN(left, MC_QUAD * MAX(4, RUN_FLOATS / layer->panel));
        weight_gradients((outer_product){descent->regrouped, inputs, descent->gradient + at,
                                         layer->panel, count, part->rows, !part->first},
                         layer->units);
        size_t length = (size_t)((count + MC_QUAD - 1) / MC_QUAD) * layer->panel;
        if (part->last)
            update(descent, at, length, &part->shared);
        inputs += chunks(count);
        at += length;
    }
}

static void descend_chunk(mc_descent *descent, const chunk *part)
{
    const mc_network *network = descent->network;
    int rows = padded_rows(part->rows);
    gather(descent->examples, part->order, descent->inputs, rows);
    forward_with_dropout(descent, rows);
    output_deltas(descent, part);
    float *delta = descent->output_delta;
    for (int l = network->depth; l >= 0; l--) {
        prepare_deltas(descent, l, delta, rows, !part->first);
        if (l > 0) /* before the weights change */
            backward(network, l, delta, descent->delta[l % 2], rows);
        descend_weights(descent, l, part);
        delta = descent->delta[l % 2];
    }
}

static void descend_batch(mc_descent *descent, const int *order, int rows)
{
    mc_step *step = &descent->step;
    chunk part = {.loss_scale = 2.0F / (float)rows,
                  .shared = optimizers[descent->optimizer]->begin(step)};
    part.shared.kept = (float)(1 - step->learning_rate * step->weight_decay);
    for (int row = 0; row < rows; row += MC_CHUNK) {
        part.order = order + row;
        part.rows = MIN(MC_CHUNK, rows - row);
        part.first = row == 0;
        part.last = row + MC_CHUNK >= rows;
        descend_chunk(descent, &part);
    }
    bias_gradients(descent);
    part.shared.kept = 1; /* biases do not decay */
    const mc_network *network = descent->network;
    update(descent, network->bias_at, network->length - network->bias_at, &part.shared);
}

static void epoch(mc_descent *descent)
{
    int count = descent->examples->count;
    if (descent->batch < count)
        shuffle(descent);
    for (int row = 0; row < count; row += descent->batch)
        descend_batch(descent, descent->order + row, MIN(descent->batch, count - row));
}

static void predict(const mc_network *network, const mc_examples *examples, float *inputs,
                    float *activations, float *predictions, float *awake)
{
    for (int first = 0; first < examples->count; first += MC_CHUNK) {
        int order[MC_CHUNK];
        for (int row = 0; row < MC_CHUNK; row++)
            order[row] = MIN(first + row, examples->count - 1);
        gather(examples, order, inputs, MC_CHUNK);
        const float *from = inputs;
        for (int l = 0; l <= network->depth; l++) {
            float *to = activations + chunks(network->layer[l].unit_at);
            forward(network, l, from, to, MC_CHUNK);
            from = to;
        }
        for (int row = 0; row < MC_CHUNK; row++)
            predictions[order[row]] = from[row];
        for (int unit = 0; awake && unit < mc_network_padded_units(network); unit++)
            for (int row = 0; row < MC_CHUNK && awake[unit] <= 0; row++)
                awake[unit] = activations[chunks(unit) + row];
    }
}
