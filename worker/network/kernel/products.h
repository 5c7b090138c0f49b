/* The forward and backward passes. Rows lie across the lanes and each weight is broadcast, so no
 * width wastes a lane. */
#pragma once

#include "worker/network/kernel/vector.h"

typedef enum { HIDDEN, OUTPUT, BACKWARD } pass;

/* to[unit] = bias[unit] + the sum over terms of weight * from[term]. Going backward, the units are
 * the layer's inputs and there is no bias. */
typedef struct {
    const float *weights, *biases, *from;
    float *to;
    ptrdiff_t panel;
    int units, terms;
} product;

INLINE void product_tile(const product *p, pass kind, int first, int units, int row, int vectors)
{
    vec sum[LAST_TILE_UNITS][TILE_ROWS / LANES];
    const float *weight[LAST_TILE_UNITS];
    /* Tiles that start on a quad need only one pointer for each panel. */
    int phase = TILE_UNITS % MC_QUAD ? first % MC_QUAD : 0;
    UNROLLED
    for (int u = 0; u < units; u++) {
        weight[u] = kind == BACKWARD
                        ? p->weights + (first >> 2) * p->panel + ((phase + u) >> 2) * p->panel +
                              ((phase + u) & 3)
                        : p->weights + (ptrdiff_t)first * MC_QUAD + (ptrdiff_t)u * MC_QUAD;
        UNROLLED
        for (int v = 0; v < vectors; v++)
            sum[u][v] = vec_splat(kind == BACKWARD ? 0 : (p->biases + first)[u]);
    }

    const float *from = p->from + row;
    ptrdiff_t term = 0;
    ROLLED
    do {
        ptrdiff_t at = kind == BACKWARD ? term * MC_QUAD : (term >> 2) * p->panel + (term & 3);
        vec x[TILE_ROWS / LANES];
        UNROLLED
        for (ptrdiff_t v = 0; v < vectors; v++)
            x[v] = vec_load(from + v * LANES);
        UNROLLED
        for (int u = 0; u < units; u++) {
            vec w = vec_splat(weight[u][at]);
            UNROLLED
            for (int v = 0; v < vectors; v++)
                sum[u][v] = vec_fma(w, x[v], sum[u][v]);
        }
        from += MC_CHUNK;
    } while (++term < p->terms);

    float *to = p->to + chunks(first) + row;
    UNROLLED
    for (int u = 0; u < units; u++) {
        UNROLLED
        for (ptrdiff_t v = 0; v < vectors; v++)
            vec_store(to + chunks(u) + v * LANES, kind == HIDDEN ? vec_relu(sum[u][v]) : sum[u][v]);
    }
}

INLINE void product_rows(const product *p, pass kind, int first, int units, int rows)
{
    if (units > LAST_TILE_UNITS)
        return; /* a case of the switch below that this instruction set never takes */
    if (rows < TILE_ROWS)
        product_tile(p, kind, first, units, 0, HALF_CHUNK / LANES);
    else
        for (int row = 0; row < rows; row += TILE_ROWS)
            product_tile(p, kind, first, units, row, TILE_ROWS / LANES);
}

/* A tile of few units cannot hide the latency of its chains, so the last two share evenly. */
INLINE int next_tile_units(int left)
{
    if (left <= LAST_TILE_UNITS)
        return left;
    return left < TILE_UNITS + TILE_UNITS / 2 ? MAX(TILE_UNITS * 2 / 3, MC_QUAD) : TILE_UNITS;
}

INLINE void multiply(const product *p, pass kind, int rows)
{
    for (int first = 0, units = 0; first < p->units; first += units) {
        units = next_tile_units(p->units - first);
        switch (units) {
            // clang-format off
        case 1: product_rows(p, kind, first, 1, rows); break;
        case 2: product_rows(p, kind, first, 2, rows); break;
        case 3: product_rows(p, kind, first, 3, rows); break;
        case 4: product_rows(p, kind, first, 4, rows); break;
        case 5: product_rows(p, kind, first, 5, rows); break;
        case 6: product_rows(p, kind, first, 6, rows); break;
        case 7: product_rows(p, kind, first, 7, rows); break;
        case 8: product_rows(p, kind, first, 8, rows); break;
        case 9: product_rows(p, kind, first, 9, rows); break;
        case 10: product_rows(p, kind, first, 10, rows); break;
        case 11: product_rows(p, kind, first, 11, rows); break;
        case 12: product_rows(p, kind, first, 12, rows); break;
        case 13: product_rows(p, kind, first, 13, rows); break;
        default: product_rows(p, kind, first, 14, rows); break;
            // clang-format on
        }
    }
}

static __attribute__((noinline)) void forward(const mc_network *network, int l, const float *from,
                                              float *to, int rows)
{
    const mc_layer *layer = &network->layer[l];
    product p = {mc_network_weight(network, l, 0, 0),
                 mc_network_bias(network, l, 0),
                 from,
                 to,
                 layer->panel,
                 layer->units,
                 layer->inputs};
    if (l == network->depth)
        product_rows(&p, OUTPUT, 0, 1, rows);
    else
        multiply(&p, HIDDEN, rows);
}

static __attribute__((noinline)) void backward(const mc_network *network, int l, const float *from,
                                               float *to, int rows)
{
    const mc_layer *layer = &network->layer[l];
    product p = {mc_network_weight(network, l, 0, 0),
                 NULL,
                 from,
                 to,
                 layer->panel,
                 layer->inputs,
                 layer->units};
    multiply(&p, BACKWARD, rows);
}
