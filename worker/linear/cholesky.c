/* The recursive algorithm of Gustavson (1997), which is a fifth quicker than columns alone on a
 * few hundred rows. The blocks and the order of the sums are fixed, so the bits depend on no BLAS.
 */
#include "worker/linear/cholesky.h"

#include <math.h>

enum { LARGEST_UNSPLIT = 24, BLOCK_MULTIPLE = 8 };

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t k = 0; k < count; k++)
        sum += a[k] * b[k];
    return sum;
}

static bool factor_by_columns(double *a, size_t size, size_t stride)
{
    for (size_t j = 0; j < size; j++) {
        for (size_t i = j; i < size; i++)
            a[i * stride + j] -= dot(a + i * stride, a + j * stride, j);
        if (!(a[j * stride + j] > 0))
            return false;
        double reciprocal = 1 / sqrt(a[j * stride + j]);
        for (size_t i = j; i < size; i++)
            a[i * stride + j] *= reciprocal;
    }
    return true;
}

static bool factor_by_blocks(double *a, size_t size, size_t stride)
{
    if (size <= LARGEST_UNSPLIT)
        return factor_by_columns(a, size, stride);
    size_t top = (size + BLOCK_MULTIPLE) / 2 / BLOCK_MULTIPLE * BLOCK_MULTIPLE;
    if (!factor_by_blocks(a, top, stride))
        return false;
    for (size_t i = top; i < size; i++) {
        double *row = a + i * stride;
        for (size_t j = 0; j < top; j++) {
            for (size_t k = 0; k < j; k++)
                row[j] -= a[j * stride + k] * row[k];
            row[j] /= a[j * stride + j];
        }
        for (size_t j = top; j <= i; j++)
            row[j] -= dot(row, a + j * stride, top);
    }
    return factor_by_blocks(a + top * stride + top, size - top, stride);
}

bool mc_cholesky_factor(double *matrix, size_t size)
{
    return factor_by_blocks(matrix, size, size);
}
