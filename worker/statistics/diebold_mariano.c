#include "worker/statistics/diebold_mariano.h"

#include "common/statistics/scale.h"
#include "worker/data/labels.h"
#include "worker/random/stream.h"
#include "worker/statistics/contrasts.h"
#include "worker/statistics/series.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <math.h>

int mc_test_lags(mc_test_options options, int rows)
{
    return options.lags == MC_LAGS_AUTO ? mc_newey_west_lags(rows)
                                        : CLAMP(options.lags, 0, rows - 1);
}

typedef struct {
    double value;
    double freedom; /* of its t distribution, or INFINITY for the normal */
} t_ratio;

static t_ratio ratio_by_lags(const double *gain, int rows, mc_scale scale, mc_test_options options)
{
    /* The long-run variance, in units of the plain one. */
    int lags = mc_test_lags(options, rows);
    g_autofree double *z = g_new(double, rows);
    for (int row = 0; row < rows; row++)
        z[row] = mc_scale_apply(scale, gain[row]);
    double inflation = 1;
    for (int lag = 1; lag <= lags; lag++) {
        double products = 0;
        for (int row = lag; row < rows; row++)
            products += z[row] * z[row - lag];
        inflation += 2 * (1 - lag / (lags + 1.0)) * products / rows;
    }
    double ratio = inflation > 0 ? scale.center / scale.spread * sqrt(rows / inflation) : NAN;
    if (!options.small_sample)
        return (t_ratio){ratio, INFINITY};
    double horizon = lags + 1;
    return (t_ratio){ratio * sqrt((rows + 1 - 2 * horizon + horizon * (horizon - 1) / rows) / rows),
                     rows - 1};
}

static t_ratio ratio_by_contrasts(const double *gain, mc_data rows, mc_scale scale)
{
    g_autofree double *scaled = g_new(double, rows.rows); /* Its squares cannot overflow. */
    for (int row = 0; row < rows.rows; row++)
        scaled[row] = gain[row] / scale.spread;
    g_autoptr(GArray) contrasts = mc_contrasts_of(scaled, rows);
    double error = sqrt(mc_contrasts_variance(contrasts));
    return (t_ratio){error > 1e-12 ? scale.center / scale.spread / error : NAN, contrasts->len};
}

/* Where a few groups have most of the rows, their totals are far from one distribution, and the t
 * test hardly ever rejects. The signs of fewer than 6 groups could not reject at 5% at all. */
static bool are_very_unequal(mc_units groups)
{
    enum { FEWEST = 6, ENOUGH_FOR_T = 30 };
    return groups.count >= FEWEST &&
           mc_units_worth(groups) < fmin(groups.count / 1.5, ENOUGH_FOR_T);
}

/* The share of random signs for the groups' totals that give as large a sum. That is exact for
 * totals that are symmetric around 0, whatever their variances. All tests draw the same signs. */
static double p_value_by_signs(const double *gain, mc_units groups, bool is_two_sided)
{
    enum { DRAWS = 9999 };
    g_autofree double *total = g_new0(double, groups.count);
    double observed = 0;
    for (int g = 0; g < groups.count; g++) {
        for (int at = groups.start[g]; at < groups.start[g + 1]; at++)
            total[g] += gain[groups.row[at]];
        observed += total[g];
    }
    mc_stream stream;
    mc_stream_open(&stream, mc_key_from_seed(0), 0);
    int as_large = 0;
    for (int draw = 0; draw < DRAWS; draw++) {
        double sum = 0;
        uint64_t bits = 0;
        for (int g = 0; g < groups.count; g++, bits >>= 1) {
            if (g % 64 == 0)
                bits = mc_stream_bits(&stream);
            sum += (1 - 2 * (int)(bits & 1)) * total[g];
        }
        as_large += is_two_sided ? fabs(sum) >= fabs(observed) : sum >= observed;
    }
    return (as_large + 1.0) / (DRAWS + 1);
}

mc_test_result mc_diebold_mariano(const double *gain, mc_data rows, mc_test_options options)
{
    mc_scale scale = mc_scale_of(gain, 1, rows.rows);
    t_ratio t = scale.constant ? (t_ratio){NAN}
                : options.lags == MC_NO_LAGS && mc_data_is_dependent(rows)
                    ? ratio_by_contrasts(gain, rows, scale)
                    : ratio_by_lags(gain, rows.rows, scale, options);
    if (isnan(t.value))
        return (mc_test_result){scale.center, NAN, NAN};
    bool is_two_sided = options.alternative == MC_TWO_SIDED;
    if (options.lags == MC_NO_LAGS && rows.group) {
        g_auto(mc_labels) labels = mc_labels_of(rows.group, rows.rows);
        g_auto(mc_units) groups = mc_units_of(labels, rows.rows);
        if (are_very_unequal(groups))
            return (mc_test_result){scale.center, t.value,
                                    p_value_by_signs(gain, groups, is_two_sided)};
    }
    double edge = is_two_sided ? fabs(t.value) : t.value;
    double tail = isinf(t.freedom) ? gsl_cdf_ugaussian_Q(edge) : gsl_cdf_tdist_Q(edge, t.freedom);
    return (mc_test_result){scale.center, t.value, (is_two_sided ? 2 : 1) * tail};
}

/* How far two correct computations of the same predictions may lie apart. The first term allows for
 * a condition number of some 100,000, and the second for a level far from zero. */
static double rounding_of(const double *predicted, int rows)
{
    mc_scale scale = mc_scale_of(predicted, 1, rows);
    return (scale.constant ? 0 : 1e-10 * scale.spread) + 256 * DBL_EPSILON * fabs(scale.center);
}

/* The mean change in the smaller loss that the rounding of the predictions can cause. */
static double noise_of(mc_paired_predictions pair, mc_loss loss)
{
    int rows = pair.rows.rows;
    if (loss >= MC_FIT_LOSSES)
        return 1e-10 * fmin(mc_mean_loss(loss, pair.by_method, pair.actual, rows),
                            mc_mean_loss(loss, pair.by_baseline, pair.actual, rows));
    const double *ours = pair.by_method.value, *theirs = pair.by_baseline.value;
    double rounding = fmin(rounding_of(ours, rows), rounding_of(theirs, rows));
    if (loss == MC_LOSS_ABSOLUTE)
        return rounding;
    double errors = 0;
    for (int i = 0; i < rows; i++)
        errors += fmin(fabs(ours[i] - pair.actual[i]), fabs(theirs[i] - pair.actual[i]));
    return rounding * (2 * errors / rows + rounding);
}

mc_test_result mc_test_predictions(mc_paired_predictions pair, mc_loss loss,
                                   mc_test_options options)
{
    int rows = pair.rows.rows;
    g_autofree double *gain = g_new0(double, rows);
    for (int i = 0; i < rows; i++)
        gain[i] = mc_loss_of(loss, pair.by_baseline, i, pair.actual[i]) -
                  mc_loss_of(loss, pair.by_method, i, pair.actual[i]);
    double noise = noise_of(pair, loss);
    mc_scale scale = mc_scale_of(gain, 1, rows);
    if (scale.constant || scale.spread <= noise)
        return (mc_test_result){fabs(scale.center) <= noise ? 0 : scale.center, NAN, NAN};
    /* The larger model pays for estimating coefficients that are 0, and this gives that back. */
    for (int i = 0; options.kind == MC_CLARK_WEST && i < rows; i++)
        gain[i] += pow(pair.by_baseline.value[i] - pair.by_method.value[i], 2);
    mc_test_result result = mc_diebold_mariano(gain, pair.rows, options);
    result.difference = scale.center;
    return result;
}
