/* Montúfar, Pascanu, Cho and Bengio (2014), and eq. 6 of Calvo-Pardo, Mancini and Olmo: a layer
 * folds each input floor(n / d) times. 8-8-14 on 4 inputs gives 376576. */
#include "worker/architecture/bound.h"

static void factor(mpz_t result, int width, int inputs)
{
    mpz_ui_pow_ui(result, (unsigned long)(width / inputs), (unsigned long)inputs);
}

const mc_bound mc_bound_montufar = {.name = "montufar", .units_an_input = 1, .factor = factor};
