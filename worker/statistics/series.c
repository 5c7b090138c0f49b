#include "worker/statistics/series.h"

#include <glib.h>
#include <math.h>

int mc_newey_west_lags(int rows)
{
    /* The margin is for 51200 rows, where the exact value is 16. */
    return MIN((int)floor(4 * pow(rows / 100.0, 2.0 / 9) + 1e-9), rows - 1);
}

int mc_cosine_terms(int rows)
{
    return MAX((int)(0.4 * cbrt((double)rows * rows) + 1e-9), 1);
}

/* A rotation steps the angle from row to row. */
double mc_weigh_by_cosine(const double *value, int rows, int term, double *product)
{
    double step = G_PI * term / rows, step_cosine = cos(step), step_sine = sin(step);
    double cosine = cos(step / 2), sine = sin(step / 2), sum = 0;
    for (int row = 0; row < rows; row++) {
        product[row] = cosine * value[row];
        sum += product[row];
        double next = cosine * step_cosine - sine * step_sine;
        sine = sine * step_cosine + cosine * step_sine;
        cosine = next;
    }
    return sum;
}

/* The plain estimate is too small by about 2 / rows of itself. */
double mc_persistence_of(const double *value, int rows, int lag)
{
    double products = 0, squares = 0;
    for (int row = 0; row < rows; row++) {
        products += row >= lag ? value[row] * value[row - lag] : 0;
        squares += value[row] * value[row];
    }
    double plain = products > 0 ? pow(products / squares, 1.0 / lag) : 0;
    return fmin(plain * (1 + 2.0 / rows), 1 - 1.0 / rows);
}
