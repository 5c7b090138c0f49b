/* The lower bound of Serra, Tjandraatmadja and Ramalingam (2018): with at least 3 units an input,
 * a layer folds each input floor(n / d) + 1 times. 30-30 on 2 inputs gives 119296. */
#include "worker/architecture/bound.h"

static void factor(mpz_t result, int width, int inputs)
{
    mpz_ui_pow_ui(result, (unsigned long)(width / inputs) + 1, (unsigned long)inputs);
}

const mc_bound mc_bound_serra = {
    .name = "serra", .units_an_input = 3, .factor = factor, .smooth_shift = 1};
