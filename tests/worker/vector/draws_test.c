#include "tests/support/suite.h"
#include "worker/network/kernel/kernel.h"

#include <Random123/philox.h>
#include <math.h>
#include <string.h>

/* Random123's known answers for philox4x32 with ten rounds. */
static const struct {
    uint32_t counter[4], key[2], answer[4];
} known[] = {
    {{0, 0, 0, 0}, {0, 0}, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
    {{0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff},
     {0xffffffff, 0xffffffff},
     {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
    {{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
     {0xa4093822, 0x299f31d0},
     {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
};

static uint64_t joined(const uint32_t *halves)
{
    return halves[0] | (uint64_t)halves[1] << 32;
}

static double uniform_from(const uint32_t *halves)
{
    return ((double)(joined(halves) >> 12) + 0.5) * 0x1p-52;
}

START_TEST(every_kernel_gives_the_published_answers)
{
    double group[MC_DRAWS_A_TILE] = {0}, draws[MC_DRAWS_A_TILE];
    memcpy(&group[5], known[_i].counter, sizeof(double));
    mc_standard_request request = {MC_STANDARD_UNIFORM,
                                   {joined(known[_i].key), joined(known[_i].counter + 2)},
                                   .count = MC_DRAWS_A_TILE,
                                   .group = group};
    for (const mc_kernel *const *kernel = mc_kernels; *kernel; kernel++) {
        if (!(*kernel)->supported())
            continue;
        (*kernel)->vectors->draw_standard(&request, draws);
        ck_assert_double_eq(draws[5], uniform_from(known[_i].answer));
    }
}
END_TEST

/* The transform as textbooks have it, on Random123's own generator and with libm. */
static double expected_draw(mc_standard distribution, size_t row)
{
    philox4x32_ctr_t counter = {{(uint32_t)(row / 16 * 8 + row % 8), 0, 2, 0}};
    philox4x32_ctr_t bits = philox4x32(counter, ((philox4x32_key_t){{1, 0}}));
    size_t half = row / 8 % 2;
    if (distribution == MC_STANDARD_UNIFORM)
        return uniform_from(bits.v + 2 * half);
    double radius = sqrt(-2 * log(uniform_from(bits.v)));
    double angle = (uniform_from(bits.v + 2) - 0.5) * G_PI / 2;
    angle = bits.v[2] & 1 ? G_PI - angle : angle;
    return radius * (half == (bits.v[2] >> 1 & 1) ? cos(angle) : sin(angle));
}

START_TEST(every_kernel_agrees_with_random123_and_libm)
{
    enum { FIRST = 4800, COUNT = 160000 };
    mc_standard_request request = {_i, {1, 2}, FIRST, COUNT};
    g_autofree double *draws = g_new(double, COUNT);
    for (const mc_kernel *const *kernel = mc_kernels; *kernel; kernel++) {
        if (!(*kernel)->supported())
            continue;
        (*kernel)->vectors->draw_standard(&request, draws);
        double worst = 0;
        for (size_t i = 0; i < COUNT; i++)
            worst = fmax(worst, fabs(draws[i] - expected_draw(_i, FIRST + i)));
        ck_assert_double_le(worst, _i == MC_STANDARD_UNIFORM ? 0 : 4e-15);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_kernel_gives_the_published_answers, 0, G_N_ELEMENTS(known));
    tcase_add_loop_test(tests, every_kernel_agrees_with_random123_and_libm, MC_STANDARD_UNIFORM,
                        MC_STANDARD_NORMAL + 1);
}
