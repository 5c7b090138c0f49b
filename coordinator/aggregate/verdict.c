#include "coordinator/aggregate/verdict.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

double mc_pairs_for_a_verdict(const mc_comparison_row *comparison, const mc_shape *shape)
{
    double level = gsl_cdf_ugaussian_Pinv(0.975), power = gsl_cdf_ugaussian_Pinv(0.8),
           pairs = comparison->pairs;
    if (shape->sampling == MC_FIXED_SPLIT || comparison->ratio_median == 1)
        return INFINITY;
    if (shape->sampling == MC_FRESH_SAMPLES) { /* the median's interval is the sign test's */
        double share = comparison->win.rate;
        return MAX(MC_FEWEST_PAIRS,
                   ceil(pow((level / 2 + power * sqrt(share * (1 - share))) / (share - 0.5), 2)));
    }
    if (isnan(comparison->ratio_low))
        return pairs < MC_FEWEST_PAIRS ? MC_FEWEST_PAIRS : INFINITY;
    /* More splits shrink only the first term of 1 / pairs + test / train. */
    double overlap = (double)shape->test / shape->train;
    double center = log(comparison->ratio_high * comparison->ratio_low) / 2,
           margin = log(comparison->ratio_high) - center;
    double spread = margin / gsl_cdf_tdist_Pinv(0.975, pairs - 1) / sqrt(1 / pairs + overlap);
    double room = fabs(center) / spread - level * sqrt(overlap);
    return room > 0 ? ceil(pow((level + power) / room, 2)) : INFINITY;
}
