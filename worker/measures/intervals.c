/* Measures of prediction intervals. */
#include "worker/measures/measure.h"

static double coverage(const mc_measured_fit *fit)
{
    int covered = 0;
    for (int row = 0; fit->low && row < fit->test.rows; row++)
        covered += fit->low[row] <= fit->test.y[row] && fit->test.y[row] <= fit->high[row];
    return fit->low ? (double)covered / fit->test.rows : NAN;
}

static double width(const mc_measured_fit *fit)
{
    double sum = 0;
    for (int row = 0; fit->low && row < fit->test.rows; row++)
        sum += fit->high[row] - fit->low[row];
    return fit->low ? sum / fit->test.rows : NAN;
}

const mc_measure mc_measure_interval_coverage = {"interval_coverage", "coverage", coverage};
const mc_measure mc_measure_interval_width = {"interval_width", "width", width};
