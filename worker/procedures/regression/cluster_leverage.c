#include "worker/procedures/regression/cluster_leverage.h"

#include <math.h>

static double squares_of(const mc_design *design, const double *values, int count)
{
    return design->vectors->dot(values, values, (size_t)count);
}

static mc_design rows_of(const mc_design *design, const int *row, int rows)
{
    mc_design picked = mc_design_new(rows, design->columns, design->vectors);
    for (int j = 0; j < design->columns; j++)
        for (int i = 0; i < rows; i++)
            mc_design_column(&picked, j)[i] = mc_design_column(design, j)[row[i]];
    return picked;
}

/* H is QQ' for the cluster's rows of the basis. The binomial series of the power needs only
 * products with Q, and few of them where the leverage is small. It also stays finite where the
 * leverage is 1. `along` is left as Q' times the result. */
static void inflate(const mc_design *q, double *weights, double *along)
{
    enum { MOST_TERMS = 200 };
    g_autofree double *power = g_memdup2(weights, q->rows * sizeof *power);
    double factor = 1, negligible = 1e-20 * squares_of(q, weights, q->rows);
    for (int k = 1; k <= MOST_TERMS && squares_of(q, power, q->rows) > negligible; k++) {
        mc_design_products(q, power, along);
        mc_design_times(q, along, power);
        factor *= (k - 0.5) / k;
        q->vectors->add_multiple(factor, power, weights, (size_t)q->rows);
    }
    mc_design_products(q, weights, along);
}

/* With a cluster's adjusted weights a and b = Q'a, its sum of the residuals has the variance
 * a'a - b'b, and its covariance with another's is minus the product of their b. */
mc_cluster_adjustment mc_adjust_for_cluster_leverage(const mc_equation *equation, double *weights)
{
    const mc_design *basis = &equation->basis.q;
    int columns = basis->columns;
    g_auto(mc_units) clusters = mc_units_of(equation->data->cluster, equation->rows);
    g_auto(mc_design) all_along = mc_design_new(clusters.count, columns, basis->vectors);
    g_autofree double *own = g_new0(double, equation->rows);
    g_autofree double *along = g_new0(double, columns);
    double whole = squares_of(basis, weights, equation->rows), trace = 0, squares = 0;
    for (int c = 0; c < clusters.count; c++) {
        const int *row = clusters.row + clusters.start[c];
        g_auto(mc_design) q = rows_of(basis, row, clusters.start[c + 1] - clusters.start[c]);
        for (int i = 0; i < q.rows; i++)
            own[i] = weights[row[i]];
        inflate(&q, own, along);
        for (int i = 0; i < q.rows; i++)
            weights[row[i]] = own[i];
        for (int j = 0; j < columns; j++)
            mc_design_column(&all_along, j)[c] = along[j];
        double fitted = squares_of(basis, along, columns) / whole;
        double variance = squares_of(basis, own, q.rows) / whole - fitted;
        trace += variance;
        squares += variance * variance - fitted * fitted;
    }
    for (int j = 0; j < columns; j++)
        for (int k = 0; k < columns; k++)
            squares +=
                pow(mc_design_dot(&all_along, j, mc_design_column(&all_along, k)) / whole, 2);
    return (mc_cluster_adjustment){trace, fmax(trace * trace / squares, 1)};
}
