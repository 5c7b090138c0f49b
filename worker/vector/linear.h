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
    for (; c + 2 <= width; c += 2) {
#pragma GCC unroll 4
        for (size_t row = 0; row < (size_t)rows; row++)
            for (size_t i = c; i < c + 2; i++)
                to[row * stride + i] = (x[row * width + i] - center[i]) * factor[i];
    }
    if (c == width)
        return;
#pragma GCC unroll 4
    for (size_t row = 0; row < (size_t)rows; row++)
        to[row * stride + c] = (x[row * width + c] - center[c]) * factor[c];
}

enum { GRAM_TILE = 4, VECTORS_A_TILE = MC_DOUBLE_LANES / LANES };

/* Each entry is one chain of fused multiply-adds, in the order of the rows. */
static inline void add_gram_tile(const double *x, int rows, size_t columns, size_t i, size_t j,
                                 double *gram, size_t stride)
{
    vec sum[GRAM_TILE][VECTORS_A_TILE] = {0};
    for (const double *row = x; row < x + rows * columns; row += columns) {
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
            add_gram_tile(x, rows, (size_t)columns, i, j, gram, stride);
}

static void add_multiple(double factor, const double *x, double *y, size_t count)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        vec_store(y + i, vec_fma(vec_splat(factor), vec_load(x + i), vec_load(y + i)));
    for (; i < count; i++)
        y[i] = fma(factor, x[i], y[i]);
}

static void scale(double factor, double *x, size_t count)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        vec_store(x + i, factor * vec_load(x + i));
    for (size_t left = count % LANES; left > 0; left--, i++)
        x[i] *= factor;
}

static void sweep(double *matrix, int rows, size_t stride, int pivot)
{
    double *pivot_row = matrix + pivot * stride, inverse = 1 / pivot_row[pivot];
    scale(inverse, pivot_row, stride);
    for (double *row = matrix; row < matrix + rows * stride; row += stride) {
        if (row == pivot_row)
            continue;
        double factor = -row[pivot];
        add_multiple(factor, pivot_row, row, stride);
        row[pivot] = factor * inverse;
    }
    pivot_row[pivot] = inverse;
}

/* Adding each of up to 8 values to its partner, from the last on, folds them in half again and
 * again. */
static inline int partner_of(int place)
{
    return place - (place >= 4 ? 4 : place >= 2 ? 2 : 1);
}

/* Element i goes to chain i mod 16, and the chains are joined in pairs. */
static inline double dot(const double *a, const double *b, size_t count)
{
    enum { CHAINS = 2 * MC_DOUBLE_LANES, VECTORS = CHAINS / LANES };
    vec sum[VECTORS] = {0};
    size_t i = 0;
    for (; i + CHAINS <= count; i += CHAINS) {
        UNROLLED
        for (size_t v = 0; v < VECTORS; v++)
            sum[v] = vec_fma(vec_load(a + i + v * LANES), vec_load(b + i + v * LANES), sum[v]);
    }
    UNROLLED
    for (size_t v = 0; v < VECTORS; v++, i += LANES) {
        if (i + LANES <= count)
            sum[v] = vec_fma(vec_load(a + i), vec_load(b + i), sum[v]);
        else if (i < count)
            sum[v] =
                vec_fma(vec_load_first(a + i, count - i), vec_load_first(b + i, count - i), sum[v]);
    }
    UNROLLED
    for (int v = VECTORS - 1; v > 0; v--)
        sum[partner_of(v)] += sum[v];
    double chain[LANES];
    vec_store(chain, sum[0]);
    UNROLLED
    for (int lane = LANES - 1; lane > 0; lane--)
        chain[partner_of(lane)] += chain[lane];
    return chain[0] + 0; /* Whether a sum of zeros is negative must not depend on the lanes. */
}

static void dot_columns(const double *x, size_t rows, int columns, const double *values,
                        double *products)
{
    for (int j = 0; j < columns; j++)
        products[j] = dot(x + j * rows, values, rows);
}

enum { COLUMNS_AT_ONCE = 4 };

/* `count` is a constant at each call. */
static inline void add_some_columns(const double *const *column, const double *weight, int count,
                                    double *restrict y, size_t rows)
{
    size_t i = 0;
    for (; i + LANES <= rows; i += LANES) {
        vec sum = vec_load(y + i);
        for (int c = 0; c < count; c++)
            sum = vec_fma(vec_splat(weight[c]), vec_load(column[c] + i), sum);
        vec_store(y + i, sum);
    }
    for (size_t left = rows % LANES; left > 0; left--, i++)
        for (int c = 0; c < count; c++)
            y[i] = fma(weight[c], column[c][i], y[i]);
}

static void add_columns(double factor, const double *x, size_t rows, int columns,
                        const double *weight, double *y)
{
    const double *column[COLUMNS_AT_ONCE];
    double own[COLUMNS_AT_ONCE];
    for (int j = 0; j < columns;) {
        int count = 0;
        for (; j < columns && count < COLUMNS_AT_ONCE; j++) {
            if (weight[j] == 0)
                continue;
            column[count] = x + j * rows;
            own[count++] = factor * weight[j];
        }
        UNROLLED
        for (int constant = 1; constant <= COLUMNS_AT_ONCE; constant++)
            if (count == constant)
                add_some_columns(column, own, constant, y, rows);
    }
}
