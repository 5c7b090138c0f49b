/* The inner loops of least squares. The plain loops among them work on each element alone, so the
 * compiler may put them in vectors without changing a bit. */
#pragma once

#include "worker/vector/operations.h"

/* `width` is a constant at each call, so that the running values stay in registers. */
static inline void ranges_of_strip(const double *x, int rows, size_t stride, size_t first,
                                   size_t width, mc_column_ranges ranges)
{
    double start[LANES], least[LANES], most[LANES], sum[LANES] = {0};
    for (size_t c = 0; c < width; c++)
        start[c] = least[c] = most[c] = x[first + c];
    for (const double *row = x + first; row < x + rows * stride; row += stride) {
#pragma GCC unroll 1
        for (size_t c = 0; c < width; c++) {
            least[c] = row[c] < least[c] ? row[c] : least[c];
            most[c] = row[c] > most[c] ? row[c] : most[c];
            sum[c] += row[c] - start[c];
        }
    }
    for (size_t c = 0; c < width; c++) {
        ranges.least[first + c] = least[c];
        ranges.most[first + c] = most[c];
        ranges.sum[first + c] = sum[c];
    }
}

static void column_ranges(const double *x, int rows, int columns, mc_column_ranges ranges)
{
    size_t c = 0, stride = (size_t)columns;
    for (; c + LANES <= stride; c += LANES)
        ranges_of_strip(x, rows, stride, c, LANES, ranges);
    for (; c + 2 <= stride; c += 2)
        ranges_of_strip(x, rows, stride, c, 2, ranges);
    for (; c < stride; c++)
        ranges_of_strip(x, rows, stride, c, 1, ranges);
}

/* Each row is one chain of fused multiply-adds. Several rows run side by side, to hide its latency.
 */
static inline void weigh_some_rows(const double *x, size_t rows, size_t columns,
                                   const double *center, const double *weight, double *sums)
{
    double sum[MC_DOUBLE_LANES] = {0};
    for (size_t c = 0; c < columns; c++) {
        UNROLLED
        for (size_t row = 0; row < rows; row++)
            sum[row] = fma(x[row * columns + c] - center[c], weight[c], sum[row]);
    }
    for (size_t row = 0; row < rows; row++)
        sums[row] = sum[row];
}

static void weigh_rows(const double *x, int rows, int columns, const double *center,
                       const double *weight, double *sums)
{
    size_t row = 0, stride = (size_t)columns;
    for (; row + MC_DOUBLE_LANES <= (size_t)rows; row += MC_DOUBLE_LANES)
        weigh_some_rows(x + row * stride, MC_DOUBLE_LANES, stride, center, weight, sums + row);
    for (; row < (size_t)rows; row++)
        weigh_some_rows(x + row * stride, 1, stride, center, weight, sums + row);
}

static void shift_and_scale(const double *restrict x, int rows, int columns,
                            const double *restrict center, const double *restrict factor,
                            double *restrict to, size_t stride)
{
    size_t c = 0, width = (size_t)columns;
    for (; c + LANES <= width; c += LANES)
        for (size_t row = 0; row < (size_t)rows; row++)
            vec_store(to + row * stride + c,
                      (vec_load(x + row * width + c) - vec_load(center + c)) *
                          vec_load(factor + c));
    for (; c < width; c++)
        for (size_t row = 0; row < (size_t)rows; row++)
            to[row * stride + c] = (x[row * width + c] - center[c]) * factor[c];
}

enum { GRAM_TILE = 4, VECTORS_A_TILE = MC_DOUBLE_LANES / LANES };

/* Each entry is one chain of fused multiply-adds, in the order of the rows. */
static inline void add_gram_tile(const double *x, int rows, size_t stride, size_t i, size_t j,
                                 double *gram)
{
    vec sum[GRAM_TILE][VECTORS_A_TILE] = {0};
    for (const double *row = x; row < x + rows * stride; row += stride) {
        UNROLLED
        for (size_t t = 0; t < GRAM_TILE; t++) {
            UNROLLED
            for (size_t v = 0; v < VECTORS_A_TILE; v++)
                sum[t][v] =
                    vec_fma(vec_splat(row[i + t]), vec_load(row + j + v * LANES), sum[t][v]);
        }
    }
    UNROLLED
    for (size_t t = 0; t < GRAM_TILE; t++) {
        UNROLLED
        for (size_t v = 0; v < VECTORS_A_TILE; v++) {
            double *entries = gram + (i + t) * stride + j + v * LANES;
            vec_store(entries, vec_load(entries) + sum[t][v]);
        }
    }
}

static void add_gram(const double *x, int rows, int columns, size_t stride, double *gram)
{
    for (size_t i = 0; i < (size_t)columns; i += GRAM_TILE)
        for (size_t j = 0; j <= i; j += MC_DOUBLE_LANES)
            add_gram_tile(x, rows, stride, i, j, gram);
}

static void add_multiple(double factor, const double *x, double *y, size_t count)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        vec_store(y + i, vec_fma(vec_splat(factor), vec_load(x + i), vec_load(y + i)));
    for (; i < count; i++)
        y[i] = fma(factor, x[i], y[i]);
}

static void sweep(double *matrix, int rows, size_t stride, int pivot)
{
    double *pivot_row = matrix + pivot * stride, inverse = 1 / pivot_row[pivot];
    for (size_t c = 0; c < stride; c++)
        pivot_row[c] *= inverse;
    for (double *row = matrix; row < matrix + rows * stride; row += stride) {
        if (row == pivot_row)
            continue;
        double factor = -row[pivot];
        add_multiple(factor, pivot_row, row, stride);
        row[pivot] = factor * inverse;
    }
    pivot_row[pivot] = inverse;
}

/* Element i goes to chain i mod 16, and the chains are joined in pairs. */
static double dot(const double *a, const double *b, size_t count)
{
    enum { CHAINS = 2 * MC_DOUBLE_LANES };
    vec sum[CHAINS / LANES] = {0};
    size_t i = 0;
    for (; i + CHAINS <= count; i += CHAINS) {
        UNROLLED
        for (size_t v = 0; v < CHAINS / LANES; v++)
            sum[v] = vec_fma(vec_load(a + i + v * LANES), vec_load(b + i + v * LANES), sum[v]);
    }
    double chain[CHAINS];
    UNROLLED
    for (size_t v = 0; v < CHAINS / LANES; v++)
        vec_store(chain + v * LANES, sum[v]);
    for (size_t c = 0; i + c < count; c++)
        chain[c] = fma(a[i + c], b[i + c], chain[c]);
    for (int half = CHAINS / 2; half > 0; half /= 2)
        for (int c = 0; c < half; c++)
            chain[c] += chain[c + half];
    return chain[0];
}
