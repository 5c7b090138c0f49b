/* The upper bound of Serra, Tjandraatmadja and Ramalingam (2018). A region in which j of a layer's
 * n units are off has an image of at most n - j dimensions. 6-5 on 4 inputs gives 1442. */
#include "worker/architecture/bound.h"

static mc_integer *zeros(int count)
{
    mc_integer *integers = g_new(mc_integer, count);
    for (int i = 0; i < count; i++)
        integers[i] = mc_integer_zero();
    return integers;
}

static void release(mc_integer *integers, int count)
{
    for (int i = 0; i < count; i++)
        mc_integer_clear(&integers[i]);
    g_free(integers);
}

/* Splits the regions of each dimension by one more layer. */
static void split(const mc_integer *regions, int inputs, int width, mc_integer *pieces)
{
    g_auto(mc_integer) ways = mc_integer_zero();
    for (int dimension = 0; dimension <= inputs; dimension++) {
        mpz_set_ui(ways.z, 1); /* C(width, off) */
        for (int off = 0; off <= MIN(width, dimension) && mpz_sgn(regions[dimension].z); off++) {
            mpz_addmul(pieces[MIN(dimension, width - off)].z, ways.z, regions[dimension].z);
            mpz_mul_ui(ways.z, ways.z, (unsigned long)(width - off));
            mpz_divexact_ui(ways.z, ways.z, (unsigned long)off + 1);
        }
    }
}

static void upper(mpz_t result, const mc_widths *widths, int inputs)
{
    mc_integer *regions = zeros(inputs + 1); /* by the dimension of their image */
    mpz_set_ui(regions[inputs].z, 1);
    for (int l = 0; l < widths->depth; l++) {
        mc_integer *pieces = zeros(inputs + 1);
        split(regions, inputs, widths->width[l], pieces);
        release(regions, inputs + 1);
        regions = pieces;
    }
    mpz_set_ui(result, 0);
    for (int dimension = 0; dimension <= inputs; dimension++)
        mpz_add(result, result, regions[dimension].z);
    release(regions, inputs + 1);
}

const mc_bound mc_bound_serra_upper = {.name = "serra_upper", .units_an_input = 1, .upper = upper};
