/* The upper bound of Raghu et al. (2017): each layer cuts every region as hyperplanes in general
 * position would. 8-22 on 4 inputs gives 1484767. */
#include "worker/architecture/bound.h"

static void upper(mpz_t result, const mc_widths *widths, int inputs)
{
    g_auto(mc_integer) factor = mc_integer_zero();
    mpz_set_ui(result, 1);
    for (int l = 0; l < widths->depth; l++) {
        mc_hyperplane_regions(factor.z, widths->width[l], inputs);
        mpz_mul(result, result, factor.z);
    }
}

const mc_bound mc_bound_raghu_upper = {.name = "raghu_upper", .units_an_input = 1, .upper = upper};
