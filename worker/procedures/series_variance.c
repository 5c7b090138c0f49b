/* Sums of a series along the slowest cosines are nearly independent, and each has nearly the
 * variance of the plain sum. So the mean of their squares estimates it, with a degree of freedom
 * for each cosine (Lazarus, Lewis, Stock and Watson 2018).
 *
 * That mean is too small where the series is persistent, or the fit has absorbed its slow part. And
 * where a few stretches of time have most of the weight, the sums are not independent. Both are
 * allowed for as if the errors were an autoregression of order 1: the mean is scaled to be
 * unbiased, and gets Satterthwaite's degrees of freedom. */
#include "worker/procedures/series_variance.h"

#include "worker/linear/design.h"
#include "worker/statistics/series.h"

#include <math.h>

/* Each cosine costs a pass over the rows, and t is all but normal at 100. Satterthwaite's degrees
 * of freedom cost a pass for each pair of cosines, which a long series goes without. */
enum { MOST_TERMS = 100, MOST_ROWS_FOR_PAIRS = 5000 };

/* Errors that have the variance 1, and the correlation persistence^k at the distance k, are made of
 * independent shocks. This turns weights on the errors into weights on the shocks. */
static void move_to_shocks(double *weights, int rows, double persistence)
{
    double later = 0, size = sqrt(1 - persistence * persistence);
    for (int row = rows - 1; row >= 0; row--) {
        later = weights[row] + persistence * later;
        weights[row] = row > 0 ? size * later : later;
    }
}

/* Of the sum of the squares of some sums of shocks, each of which has a column of weights. */
static double satterthwaite_freedom(const mc_design *sums)
{
    double trace = 0, squares = 0;
    for (int j = 0; j < sums->columns; j++)
        for (int k = 0; k <= j; k++) {
            double covariance = mc_design_dot(sums, j, mc_design_column(sums, k));
            trace += j == k ? covariance : 0;
            squares += (j == k ? 1 : 2) * covariance * covariance;
        }
    return trace * trace / squares;
}

double mc_series_variance(mc_series_error error, const mc_vector_kernel *vectors, double *freedom)
{
    int rows = error.rows, terms = MIN(mc_cosine_terms(rows), MOST_TERMS);
    bool keeps_all = rows <= MOST_ROWS_FOR_PAIRS;
    double persistence = mc_persistence_of(error.residual, rows, 1), squares = 0, expected = 0;
    g_auto(mc_design) sums = mc_design_new(rows, keeps_all ? terms : 1, vectors);
    for (int term = 1; term <= terms; term++) {
        double *weights = mc_design_column(&sums, keeps_all ? term - 1 : 0);
        mc_weigh_by_cosine(error.weights, rows, term, weights);
        squares += pow(vectors->dot(weights, error.residual, (size_t)rows), 2);
        error.solve_out(error.fit, weights);
        move_to_shocks(weights, rows, persistence);
        expected += vectors->dot(weights, weights, (size_t)rows);
    }
    *freedom = keeps_all ? fmin(satterthwaite_freedom(&sums), terms) : terms;
    g_autofree double *plain = g_memdup2(error.weights, rows * sizeof *plain);
    move_to_shocks(plain, rows, persistence);
    return squares / expected * vectors->dot(plain, plain, (size_t)rows);
}
