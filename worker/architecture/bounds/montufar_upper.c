/* The upper bound of Montúfar (2017): each layer cuts a space with no more dimensions than the
 * narrowest layer so far. 3-57 on 2 inputs gives 11578. */
#include "worker/architecture/bound.h"

static void upper(mpz_t result, const mc_widths *widths, int inputs)
{
    g_auto(mc_integer) factor = mc_integer_zero();
    mpz_set_ui(result, 1);
    for (int l = 0, dimension = inputs; l < widths->depth; l++) {
        dimension = MIN(dimension, widths->width[l]);
        mc_hyperplane_regions(factor.z, widths->width[l], dimension);
        mpz_mul(result, result, factor.z);
    }
}

const mc_bound mc_bound_montufar_upper = {
    .name = "montufar_upper", .units_an_input = 1, .upper = upper};
