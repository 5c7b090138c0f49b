#include "common/statistics/estimate.h"
#include "tests/support/suite.h"

#include <glib.h>
#include <math.h>

/* R's 2 * pt(-t, freedom). */
static const struct {
    double freedom, t, p_value;
} known[] = {
    {1, 0, 1},
    {1, 0.5, 0.70483276469913358},
    {1, 1e+09, 6.366197723675813e-10},
    {2, 3, 0.095465966266709126},
    {2, 100000, 9.9999999985000001e-11},
    {3, 1e-09, 0.9999999992648948},
    {6, 2.447, 0.049994014372340266},
    {7, 40, 1.5902179984850428e-09},
    {30, 2.74, 0.010245331772050904},
    {30, 2.76, 0.0097599648418197349},
    {57, 0.3, 0.76526851663740114},
    {57, 3.5, 0.00091064232104666703},
    {99, 2.7, 0.0081561678093385759},
    {100, 2.6, 0.010733783394738922},
    {100, 60, 3.1376143191413632e-80},
    {7.5, 2, 0.082896995298166215},
};

/* A difference may lose three digits. */
START_TEST(a_p_value_keeps_its_digits_far_into_the_tail)
{
    mc_estimate value = {.estimate = -known[_i].t, .se = 1};
    mc_estimate_infer(&value, 0, 0.95, known[_i].freedom);
    ck_assert_double_eq_tol(value.p_value / known[_i].p_value, 1, 1e-12);
}
END_TEST

/* With 1 and 2 degrees of freedom the quantiles have closed forms. */
START_TEST(an_interval_does_not_depend_on_those_before_it)
{
    for (int i = 0; i < 200; i++) {
        double level = 0.5 + i % (i < 100 ? 3 : 23) / 50.0;
        mc_estimate value = {.estimate = 0, .se = 1};
        mc_estimate_infer(&value, 0, level, 1 + i % 2);
        double expected = i % 2 ? level * sqrt(2 / (1 - level * level)) : tan(G_PI_2 * level);
        ck_assert_double_eq_tol(value.high, expected, 1e-10);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_p_value_keeps_its_digits_far_into_the_tail, 0,
                        G_N_ELEMENTS(known));
    tcase_add_test(tests, an_interval_does_not_depend_on_those_before_it);
}
