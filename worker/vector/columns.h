/* Loops that combine, move or inspect the values of columns. */
#pragma once

#include "worker/vector/operations.h"

#include <string.h>

__attribute__((always_inline)) static inline void
operate_on_lanes(mc_operator operation, const double *restrict a, const double *restrict b,
                 const double *restrict c, double *restrict to)
{
    /* If it were unrolled whole, the compiler would see no loop to put in vectors. */
#pragma GCC unroll 4
    for (size_t lane = 0; lane < MC_DOUBLE_LANES; lane++)
        to[lane] = mc_operate(operation, a[lane], b[lane], c[lane]);
}

#define COLUMN_CASE(name, value)                                                                   \
    case name:                                                                                     \
        for (size_t i = first; i < end; i += MC_DOUBLE_LANES)                                      \
            operate_on_lanes(name, mc_masked_at(a, i), mc_masked_at(b, i), mc_masked_at(c, i),     \
                             to + i);                                                              \
        break;

static void operate(mc_operator operation, const mc_masked_column *from, size_t first, size_t end,
                    double *to)
{
    mc_masked_column a = from[0], b = from[1], c = from[2];
    switch (operation) {
        MC_OPERATORS(COLUMN_CASE)
    default:
        break;
    }
}

/* Stores are the bottleneck, and so each takes two values. */
static inline void store_pair(double *to, double first, double second)
{
    typedef double pair __attribute__((vector_size(16), aligned(8), may_alias));
    *(pair *)to = (pair){first, second};
}

__attribute__((always_inline)) static inline void interleave_pairs(size_t pairs,
                                                                   const double *const *column,
                                                                   mc_index_range cells, double *to,
                                                                   size_t width)
{
    const double *from[MC_DOUBLE_LANES];
    UNROLLED
    for (size_t c = 0; c < 2 * pairs; c++)
        from[c] = column[c] + cells.first;
    for (size_t row = 0, at = 0; row < cells.count; row++, at += cells.stride, to += width) {
        UNROLLED
        for (size_t c = 0; c < 2 * pairs; c += 2)
            store_pair(to + c, from[c][at], from[c + 1][at]);
    }
}

static void interleave(const double *const *column, int columns, mc_index_range cells,
                       double *restrict to)
{
    size_t c = 0, width = (size_t)columns;
    for (; c + MC_DOUBLE_LANES <= width; c += MC_DOUBLE_LANES)
        interleave_pairs(MC_DOUBLE_LANES / 2, column + c, cells, to + c, width);
    for (; c + 2 <= width; c += 2)
        interleave_pairs(1, column + c, cells, to + c, width);
    if (c == width)
        return;
    const double *last = column[c] + cells.first;
    if (width == 1 && cells.stride == 1)
        memcpy(to, last, cells.count * sizeof *to);
    else
        for (size_t row = 0; row < cells.count; row++)
            to[row * width + c] = last[row * cells.stride];
}

static bool are_within(const double *x, size_t count, double limit)
{
    /* Without their signs, doubles are in the order of their bits, and NaNs come last. */
    words signs = {0}, largest = (words)vec_splat(limit);
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        signs |= largest - ((words)vec_load(x + i) & INT64_MAX);
    bool within = true;
    for (size_t lane = 0; lane < LANES; lane++)
        within = within && signs[lane] >> 63 == 0;
    for (; i < count; i++)
        within = within && fabs(x[i]) <= limit;
    return within;
}
