#include "worker/linear/design.h"

#include <string.h>

/* A column with less than this share of its squares unexplained holds only rounding. */
static const double least_unexplained = 1e-12;

mc_design mc_design_new(int rows, int columns, const mc_vector_kernel *vectors)
{
    size_t values = (size_t)rows * columns;
    return (mc_design){rows, columns, g_new0(double, values + 1), vectors};
}

void mc_design_clear(mc_design *design)
{
    g_clear_pointer(&design->x, g_free);
}

void mc_design_times(const mc_design *design, const double *coefficient, double *sums)
{
    memset(sums, 0, design->rows * sizeof *sums);
    design->vectors->add_columns(1, design->x, (size_t)design->rows, design->columns, coefficient,
                                 sums);
}

void mc_design_products(const mc_design *design, const double *values, double *products)
{
    design->vectors->dot_columns(design->x, (size_t)design->rows, design->columns, values,
                                 products);
}

mc_square mc_square_new(int size)
{
    size_t stride = ((size_t)size + MC_DOUBLE_LANES - 1) / MC_DOUBLE_LANES * MC_DOUBLE_LANES;
    return (mc_square){size, stride, g_new0(double, size *stride + 1)};
}

void mc_square_clear(mc_square *matrix)
{
    g_clear_pointer(&matrix->entry, g_free);
}

void mc_design_gram(const mc_design *design, const double *weight, double *corner, size_t stride)
{
    g_autofree double *weighted = weight ? g_new(double, design->rows) : NULL;
    for (int i = 0; i < design->columns; i++) {
        const double *column = mc_design_column(design, i);
        for (int row = 0; weight && row < design->rows; row++)
            weighted[row] = weight[row] * column[row];
        for (int j = 0; j <= i; j++)
            corner[i * stride + j] = corner[j * stride + i] =
                mc_design_dot(design, j, weight ? weighted : column);
    }
}

int mc_square_invert(mc_square matrix, const mc_vector_kernel *vectors)
{
    g_autofree double *squares = g_new(double, matrix.size + 1);
    for (int i = 0; i < matrix.size; i++)
        squares[i] = *mc_square_at(matrix, i, i);
    int rank = 0;
    for (int i = 0; i < matrix.size; i++) {
        if (*mc_square_at(matrix, i, i) > least_unexplained * squares[i]) {
            vectors->sweep(matrix.entry, matrix.size, matrix.stride, i);
            rank++;
            continue;
        }
        for (int j = 0; j < matrix.size; j++)
            *mc_square_at(matrix, i, j) = *mc_square_at(matrix, j, i) = 0;
    }
    return rank;
}

void mc_square_times(mc_square matrix, const double *vector, const mc_vector_kernel *vectors,
                     double *product)
{
    for (int i = 0; i < matrix.size; i++)
        product[i] = vectors->dot(mc_square_at(matrix, i, 0), vector, (size_t)matrix.size);
}
