#include "common/statistics/monte_carlo.h"
#include "tests/support/suite.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>

/* R's qbinom(0.025, count, 0.5). */
static const struct {
    int count, rank;
} ranks[] = {{6, 1}, {7, 1}, {9, 2}, {20, 6}, {100, 40}, {1001, 470}, {100000, 49690}};

START_TEST(the_medians_interval_takes_rs_ranks)
{
    int count = ranks[_i].count;
    g_autofree double *sorted = g_new(double, count);
    for (int i = 0; i < count; i++)
        sorted[i] = i + 1;
    mc_interval interval = mc_interval_for_median(sorted, count);
    ck_assert_double_eq(interval.low, ranks[_i].rank);
    ck_assert_double_eq(interval.high, count + 1 - ranks[_i].rank);
    ck_assert_double_nan(mc_interval_for_median(sorted, 5).low);
}
END_TEST

START_TEST(missing_losses_leave_means_and_sink_medians)
{
    double losses[] = {NAN, 1, 2, NAN, 6};
    mc_mean mean = mc_estimate_mean(losses, 5);
    ck_assert_double_eq_tol(mean.mean, 3, 1e-15);
    ck_assert_double_eq_tol(mean.mcse, sqrt(7.0 / 3), 1e-15);
    ck_assert_double_eq(mc_estimate_median(losses, 5), 6);
    ck_assert_double_infinite(mc_estimate_median((double[]){1, NAN}, 2));
}
END_TEST

START_TEST(resampled_ratios_get_nadeau_and_bengios_interval)
{
    /* In R: exp(mean(l) + c(-1, 1) * qt(0.975, 6) * sqrt(var(l) * (1/7 + 0.25))), l = log(ratios).
     */
    double ratios[] = {0.8, 0.9, 1.1, 0.7, 0.95, 0.85, 0.6};
    mc_interval interval = mc_interval_for_resampled_ratios(ratios, 7, 0.25);
    ck_assert_double_eq_tol(interval.low, 0.609731324430881, 1e-10);
    ck_assert_double_eq_tol(interval.high, 1.126554132911280, 1e-10);
    ratios[0] = INFINITY; /* It counts as 9, which is ten times the median. */
    ck_assert_double_eq_tol(mc_interval_for_resampled_ratios(ratios, 7, 0.25).low,
                            0.285165537590845, 1e-10);
}
END_TEST

START_TEST(a_rates_interval_is_wilsons)
{
    /* statsmodels' proportion_confint(method="wilson"). */
    mc_interval some = mc_interval_for_proportion(mc_estimate_proportion(3, 30), 99, 1);
    ck_assert_double_eq_tol(some.low, 0.0345998887473342, 1e-12);
    ck_assert_double_eq_tol(some.high, 0.2562108257918409, 1e-12);
    ck_assert_double_eq_tol(mc_interval_for_proportion(mc_estimate_proportion(0, 30), 30, 1).high,
                            0.1135133931739688, 1e-12);
}
END_TEST

/* This rests on how gsl_stats_select leaves the values, and so is checked against a full sort. */
START_TEST(the_median_and_its_error_are_those_of_the_sorted_values)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int count = 6; count < 300; count++) {
        double values[300], sorted[300];
        for (int i = 0; i < count; i++)
            values[i] = sorted[i] = g_rand_int_range(random, 0, count % 2 ? 9 : 9999);
        gsl_sort(sorted, 1, (size_t)count);
        int outside = 0;
        while (gsl_cdf_binomial_P((unsigned)outside + 1, 0.5, (unsigned)count) <= 0.025)
            outside++;
        mc_mean median = mc_statistic_median(values, count);
        ck_assert_double_eq(median.mean, (sorted[(count - 1) / 2] + sorted[count / 2]) / 2);
        ck_assert_double_eq_tol(median.mcse * 2 * 1.959963985,
                                sorted[count - 1 - outside] - sorted[outside], 1e-4);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_median_and_its_error_are_those_of_the_sorted_values);
    tcase_add_test(tests, a_rates_interval_is_wilsons);
    tcase_add_loop_test(tests, the_medians_interval_takes_rs_ranks, 0, G_N_ELEMENTS(ranks));
    tcase_add_test(tests, missing_losses_leave_means_and_sink_medians);
    tcase_add_test(tests, resampled_ratios_get_nadeau_and_bengios_interval);
}
