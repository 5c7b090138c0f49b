/* Gradients, which sum over the rows.
 *
 * With rows across all lanes, each weight would need a whole vector folded into one number. So the
 * deltas are regrouped first: a vector holds a quad of rows for each of a group of units. Times a
 * broadcast quad of one input, it advances four chains for each of those weights, and nine
 * operations finish a whole vector of gradients. */
#pragma once

#include "worker/network/kernel/vector.h"

enum { GROUP_FLOATS = QUADS * MC_CHUNK };

/* Applies ReLU's derivative and dropout's scale to a layer's deltas, in place, and writes them
 * again as [group][quad of rows][unit][row]. The biases' chains fall out on the way. */
INLINE void gate_and_regroup(const mc_descent *descent, int l, float *delta, int rows, bool gated,
                             bool scaled, bool accumulate)
{
    const mc_layer *layer = &descent->network->layer[l];
    const float *activation = descent->activations + chunks(layer->unit_at);
    float *chains = descent->bias_chains + (ptrdiff_t)layer->unit_at * MC_QUAD;
    float *regrouped = descent->regrouped;
    vec scale = vec_splat(descent->dropout.scale), zero = vec_splat(0);
    for (int left = layer->units; left > 0; left -= QUADS) {
        vec chain = accumulate ? vec_load(chains) : zero;
        UNROLLED
        for (ptrdiff_t row = 0; row < rows; row += LANES) {
            vec group[QUADS];
            UNROLLED
            for (int u = 0; u < QUADS; u++) {
                group[u] = vec_load(delta + chunks(u) + row);
                if (gated) {
                    vec active = vec_load(activation + chunks(u) + row);
                    group[u] = vec_where(active > zero, scaled ? group[u] * scale : group[u]);
                    vec_store(delta + chunks(u) + row, group[u]);
                }
            }
            vec_transpose_quads(group);
            UNROLLED
            for (ptrdiff_t q = 0; q < QUADS; q++) {
                vec_store(regrouped + row * QUADS + q * LANES, group[q]);
                chain += group[q];
            }
        }
        vec_store(chains, chain);
        chains += LANES;
        delta += GROUP_FLOATS;
        activation += GROUP_FLOATS;
        regrouped += GROUP_FLOATS;
    }
}

INLINE void prepare_rows(const mc_descent *descent, int l, float *delta, int rows, bool accumulate)
{
    if (l == descent->network->depth)
        gate_and_regroup(descent, l, delta, rows, false, false, accumulate);
    else if (descent->dropout.threshold)
        gate_and_regroup(descent, l, delta, rows, true, true, accumulate);
    else
        gate_and_regroup(descent, l, delta, rows, true, false, accumulate);
}

static __attribute__((noinline)) void prepare_deltas(const mc_descent *descent, int l, float *delta,
                                                     int rows, bool accumulate)
{
    if (rows == MC_CHUNK)
        prepare_rows(descent, l, delta, MC_CHUNK, accumulate);
    else
        prepare_rows(descent, l, delta, HALF_CHUNK, accumulate);
}

/* The gradients of some groups of units, for a run of inputs that starts a panel. */
typedef struct {
    const float *regrouped, *inputs;
    float *gradient;
    ptrdiff_t panel;
    int input_count, rows;
    bool accumulate; /* add to the gradients of the batch's earlier chunks */
} outer_product;

INLINE void gradient_tile(const outer_product *p, const float *inputs, float *gradient, int groups,
                          int width)
{
    vec chain[TILE_GROUPS][MC_QUAD];
    UNROLLED
    for (int g = 0; g < groups; g++) {
        UNROLLED
        for (int i = 0; i < MC_QUAD; i++)
            chain[g][i] = vec_splat(0);
    }

    ptrdiff_t row = 0;
    ROLLED
    do {
        vec delta[TILE_GROUPS];
        UNROLLED
        for (ptrdiff_t g = 0; g < groups; g++)
            delta[g] = vec_load(p->regrouped + g * GROUP_FLOATS + row * QUADS);
        UNROLLED
        for (int i = 0; i < width; i++) {
            vec x = vec_splat_quad(inputs + chunks(i) + row);
            UNROLLED
            for (int g = 0; g < groups; g++)
                chain[g][i] = vec_fma(delta[g], x, chain[g][i]);
        }
        row += MC_QUAD;
    } while (row < p->rows);

    UNROLLED
    for (ptrdiff_t g = 0; g < groups; g++) {
        vec sums = vec_quad_sums(chain[g][0], chain[g][1], chain[g][2], chain[g][3]);
        vec_store(gradient + g * LANES,
                  p->accumulate ? sums + vec_load(gradient + g * LANES) : sums);
    }
}

INLINE void gradient_strip(const outer_product *p, int groups)
{
    if (groups > TILE_GROUPS)
        return; /* a case of the switch below that this instruction set never takes */
    const float *inputs = p->inputs;
    float *gradient = p->gradient;
    int left = p->input_count;
    for (; left >= MC_QUAD; left -= MC_QUAD) {
        gradient_tile(p, inputs, gradient, groups, MC_QUAD);
        inputs += chunks(MC_QUAD);
        gradient += p->panel;
    }
    if (left == 3)
        gradient_tile(p, inputs, gradient, groups, 3);
    else if (left == 2)
        gradient_tile(p, inputs, gradient, groups, 2);
    else if (left == 1)
        gradient_tile(p, inputs, gradient, groups, 1);
}

static __attribute__((noinline)) void weight_gradients(outer_product p, int units)
{
    for (int left = (units + QUADS - 1) / QUADS, groups = 0; left > 0; left -= groups) {
        groups = left <= TILE_GROUPS ? left : MIN(TILE_GROUPS, (left + 1) / 2);
        switch (groups) {
            // clang-format off
        case 1: gradient_strip(&p, 1); break;
        case 2: gradient_strip(&p, 2); break;
        case 3: gradient_strip(&p, 3); break;
        case 4: gradient_strip(&p, 4); break;
        case 5: gradient_strip(&p, 5); break;
        default: gradient_strip(&p, 6); break;
            // clang-format on
        }
        p.regrouped += (ptrdiff_t)groups * GROUP_FLOATS;
        p.gradient += (ptrdiff_t)groups * LANES;
    }
}

static void bias_gradients(const mc_descent *descent)
{
    const float *chains[LANES];
    UNROLLED
    for (ptrdiff_t u = 0; u < LANES; u++)
        chains[u] = descent->bias_chains + u * MC_QUAD;
    float *gradient = descent->gradient + descent->network->bias_at;
    int units = mc_network_padded_units(descent->network);
    for (int unit = 0; unit < units; unit += LANES) {
        int at = unit * MC_QUAD;
        vec_store(gradient + unit,
                  vec_quad_sums(vec_load_quads(chains, at), vec_load_quads(chains + 1, at),
                                vec_load_quads(chains + 2, at), vec_load_quads(chains + 3, at)));
    }
}
