#include "tests/support/suite.h"
#include "worker/statistics/diebold_mariano.h"
#include "worker/statistics/series.h"

#include <math.h>

enum { ROWS = 40 };

/* From R's sandwich: NeweyWest(lm(g ~ 1), lag, prewhite = FALSE, adjust = FALSE). With no lag, the
 * small-sample p-value is t.test(g, alternative = "greater")'s. The two-sided one is from
 * forecast 8.20: dm.test(g + 5, rep(5, 40), h = lag + 1, power = 1, varestimator = "bartlett"). */
static const struct {
    int lags;
    double statistic, p_value, small_statistic, small_p_value, two_sided;
} expected[] = {
    {0, 0.8000164762981, 0.211850625570473, 0.789952975366077, 0.217166118406995,
     0.434332236813988},
    {1, 0.892551616221305, 0.186048669751965, 0.859008480186513, 0.19779253824278,
     0.395585076485559},
    {3, 0.858622162068327, 0.195274503490939, 0.783419207266929, 0.219056455393322,
     0.438112910786643},
    {7, 0.94942405999469, 0.171202489111764, 0.771315752568226, 0.222584061485362,
     0.445168122970723},
};

START_TEST(statistics_match_r_at_any_scale)
{
    static const double scales[] = {1, 1e-200, 1e200};
    for (int s = 0; s < 3; s++) {
        double gain[ROWS];
        for (int i = 1; i <= ROWS; i++)
            gain[i - 1] = scales[s] * (sin(i * i) + 0.3 * cos(i / 3.0) + 0.2);
        mc_test_result plain =
            mc_diebold_mariano(gain, (mc_data){ROWS}, (mc_test_options){expected[_i].lags});
        mc_test_result small =
            mc_diebold_mariano(gain, (mc_data){ROWS}, (mc_test_options){expected[_i].lags, true});
        ck_assert_double_eq_tol(plain.difference / scales[s], 0.093550112828417, 1e-12);
        ck_assert_double_eq_tol(plain.statistic, expected[_i].statistic, 1e-12);
        ck_assert_double_eq_tol(plain.p_value, expected[_i].p_value, 1e-12);
        ck_assert_double_eq_tol(small.statistic, expected[_i].small_statistic, 1e-12);
        ck_assert_double_eq_tol(small.p_value, expected[_i].small_p_value, 1e-12);
        mc_test_options both = {expected[_i].lags, true, MC_TWO_SIDED};
        ck_assert_double_eq_tol(mc_diebold_mariano(gain, (mc_data){ROWS}, both).p_value,
                                expected[_i].two_sided, 1e-12);
    }
}
END_TEST

START_TEST(no_variance_gives_no_statistic)
{
    mc_test_result test =
        mc_diebold_mariano((double[]){0.1, 0.1, 0.1}, (mc_data){3}, (mc_test_options){0});
    ck_assert_double_eq(test.difference, 0.1);
    ck_assert(isnan(test.statistic) && isnan(test.p_value));
}
END_TEST

START_TEST(automatic_lags_follow_the_rule)
{
    ck_assert_int_eq(mc_newey_west_lags(99), 3);
    ck_assert_int_eq(mc_newey_west_lags(100), 4);
    ck_assert_int_eq(mc_newey_west_lags(300), 5);
    ck_assert_int_eq(mc_newey_west_lags(51200), 16);
    ck_assert_int_eq(mc_newey_west_lags(1), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, statistics_match_r_at_any_scale, 0, 4);
    tcase_add_test(tests, no_variance_gives_no_statistic);
    tcase_add_test(tests, automatic_lags_follow_the_rule);
}
