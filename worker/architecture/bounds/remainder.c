/* Montúfar et al.'s (2014) construction with the spare units put to use: n mod d of the inputs are
 * folded once more. 7-23 on 4 inputs gives 87224. */
#include "worker/architecture/bound.h"

static void factor(mpz_t result, int width, int inputs)
{
    unsigned long folds = (unsigned long)(width / inputs), spare = (unsigned long)(width % inputs);
    g_auto(mc_integer) folded_more = mc_integer_zero();
    mpz_ui_pow_ui(folded_more.z, folds + 1, spare);
    mpz_ui_pow_ui(result, folds, (unsigned long)inputs - spare);
    mpz_mul(result, result, folded_more.z);
}

const mc_bound mc_bound_remainder = {.name = "remainder", .units_an_input = 1, .factor = factor};
