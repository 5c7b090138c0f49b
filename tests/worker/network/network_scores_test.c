/* The expected values are NumPy's for the same network and rows: slogdet, unique, and cond of a
 * Jacobian by central differences, which is good to about 1e-8. */
#include "tests/support/suite.h"
#include "worker/network/network_scores.h"

#include <math.h>

static mc_network *fixed_network(void)
{
    mc_network *network = mc_network_new(3, &(mc_widths){2, {5, 6}}, 1);
    double k = 0;
    for (int l = 0; l <= network->depth; l++)
        for (int unit = 0; unit < network->layer[l].units; unit++)
            for (int i = 0; i <= network->layer[l].inputs; i++) {
                k++;
                *(i < network->layer[l].inputs ? mc_network_weight(network, l, unit, i)
                                               : mc_network_bias(network, l, unit)) =
                    (float)sin(k * k);
            }
    return network;
}

static mc_examples *fixed_rows(int count)
{
    mc_examples *examples = mc_examples_new(count, 3, (mc_objective){0});
    for (int r = 0; r < count; r++)
        for (int i = 0; i < 3; i++)
            mc_examples_row(examples, r)[i] = (float)sin(1 + 7 * r + 3 * i * i + r * r * i);
    return examples;
}

START_TEST(the_scores_are_numpys)
{
    g_autoptr(mc_network) network = fixed_network();
    g_autoptr(mc_examples) few = fixed_rows(5);
    g_autoptr(mc_examples) many = fixed_rows(40);
    ck_assert_double_eq_tol(mc_network_ntk_condition(network, few) / 288.0678160606, 1, 1e-6);
    ck_assert_double_eq_tol(mc_network_log_det(network, few), 6.486163849918, 1e-7);
    ck_assert_int_eq(mc_network_patterns(network, many), 17);
}
END_TEST

START_TEST(a_dead_network_scores_finitely)
{
    g_autoptr(mc_network) network = mc_network_new(3, &(mc_widths){2, {5, 6}}, 1);
    g_autoptr(mc_examples) few = fixed_rows(5);
    ck_assert_double_eq(mc_network_ntk_condition(network, few), 1e15);
    /* All 11 units agree on all rows, which leaves one eigenvalue of 55. */
    ck_assert_double_eq_tol(mc_network_log_det(network, few), log(55) + 4 * log(1e-6), 1e-6);
    ck_assert_int_eq(mc_network_patterns(network, few), 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_scores_are_numpys);
    tcase_add_test(tests, a_dead_network_scores_finitely);
}
