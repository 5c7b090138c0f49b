/* Loops that only move or inspect values. */
#pragma once

#include "worker/vector/operations.h"

static void interleave(const double *const *column, int columns, int rows, double *restrict to)
{
    enum { AT_ONCE = 4 };
    size_t c = 0, stride = (size_t)columns;
    for (; c + AT_ONCE <= stride; c += AT_ONCE) {
        const double *from[AT_ONCE] = {column[c], column[c + 1], column[c + 2], column[c + 3]};
        for (size_t row = 0; row < (size_t)rows; row++)
            for (size_t i = 0; i < AT_ONCE; i++)
                to[row * stride + c + i] = from[i][row];
    }
    for (; c < stride; c++)
        for (size_t row = 0; row < (size_t)rows; row++)
            to[row * stride + c] = column[c][row];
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
