#include "tests/support/suite.h"
#include "worker/network/model.h"

#include <math.h>
#include <string.h>

enum { ROWS = 90, INPUTS = 5 };

static const struct {
    mc_sparsity sparsity;
    int epochs;
} cases[] = {{{25, 1}, 20},  {{1, 1}, 20},   {{60, 0.1}, 20},
             {{25, 0.3}, 1}, {{25, 0.3}, 2}, {{100000, 0.05}, 7}};

static mc_model *train(const mc_kernel *kernel, int variation)
{
    static const atomic_bool never;
    double x[ROWS][INPUTS], y[ROWS];
    mc_stream stream;
    mc_stream_open(&stream, mc_key_from_seed(3), 0);
    for (int row = 0; row < ROWS; row++) {
        for (int i = 0; i < INPUTS; i++)
            x[row][i] = mc_stream_normal(&stream);
        y[row] = 4 + fabs(x[row][0]) - x[row][3];
    }
    mc_training training = {.optimizer = variation % 3,
                            .learning_rate = 0.05,
                            .momentum = 0.9,
                            .epochs = cases[variation / 3].epochs,
                            .batch = 40,
                            .standardize = MC_STANDARDIZE_NONE};
    mc_model *model = mc_model_new(&(mc_widths){3, {13, 9, 6}}, &training, x[0], y, ROWS, INPUTS,
                                   mc_key_from_seed(4));
    g_autoptr(mc_examples) examples = mc_standardised_examples(model->scale, INPUTS, x[0], y, ROWS);
    bool diverged = true;
    mc_model_train(model, &(mc_tools){kernel, &never}, examples, &training,
                   &cases[variation / 3].sparsity, mc_key_from_seed(4), &diverged);
    ck_assert(!diverged);
    return model;
}

START_TEST(every_fit_obeys_both_constraints_with_the_same_bits)
{
    mc_sparsity sparsity = cases[_i / 3].sparsity;
    g_autoptr(mc_model) first = NULL;
    for (const mc_kernel *const *kernel = mc_kernels; *kernel; kernel++) {
        if (!(*kernel)->supported())
            continue;
        g_autoptr(mc_model) model = train(*kernel, _i);
        const mc_network *network = model->network;
        int active = 0;
        for (size_t i = 0; i < network->length; i++) {
            ck_assert_double_le(fabsf(network->parameters[i]), sparsity.limit);
            active += network->parameters[i] != 0;
        }
        ck_assert(active >= 1 && active <= sparsity.active);
        ck_assert_float_eq(*mc_network_bias(network, network->depth, 0), 0);
        if (first)
            ck_assert_mem_eq(network->parameters, first->network->parameters,
                             network->length * sizeof(float));
        first = first ? first : g_steal_pointer(&model);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_fit_obeys_both_constraints_with_the_same_bits, 0,
                        3 * G_N_ELEMENTS(cases));
}
