#include "tests/support/suite.h"
#include "worker/architecture/draw.h"

#include <string.h>

/* Two spare units in three layers make six architectures. */
static const mc_space small = {.size = 14, .depth = 3, .least_width = 4};
static const char *const all[] = {"6-4-4", "5-5-4", "5-4-5", "4-6-4", "4-5-5", "4-4-6"};

static GPtrArray *draw_as_text(mc_draw draw, int count, mc_key key)
{
    GPtrArray *drawn = mc_draw_architectures(small, draw, count, key);
    for (guint i = 0; i < drawn->len; i++) {
        g_autofree mc_packed_widths *packed = drawn->pdata[i];
        mc_widths widths = mc_widths_unpack(packed);
        drawn->pdata[i] = mc_widths_to_text(&widths);
    }
    return drawn;
}

START_TEST(draws_have_their_chances)
{
    /* Sequentially, the first layer takes 2, 1 or 0 of them, and leaves 1, 2 or 3 ways. */
    static const double one_in[2][6] = {{6, 6, 6, 6, 6, 6}, {3, 6, 6, 9, 9, 9}};
    enum { DRAWS = 20000 };
    int counts[6] = {0};
    for (int i = 0; i < DRAWS; i++) {
        g_autoptr(GPtrArray) drawn = draw_as_text(_i, 1, mc_key_from_seed(i));
        for (int a = 0; a < 6; a++)
            counts[a] += strcmp(drawn->pdata[0], all[a]) == 0;
    }
    for (int a = 0; a < 6; a++)
        ck_assert_double_eq_tol((double)counts[a] / DRAWS, 1 / one_in[_i][a],
                                0.013); /* 4 standard errors */
}
END_TEST

START_TEST(more_draws_extend_fewer_until_all_are_drawn)
{
    g_autoptr(GPtrArray) few = draw_as_text(_i, 3, mc_key_from_seed(5));
    g_autoptr(GPtrArray) many = draw_as_text(_i, 100, mc_key_from_seed(5));
    ck_assert_uint_eq(few->len, 3);
    ck_assert_uint_eq(many->len, 6);
    for (guint i = 0; i < few->len; i++)
        ck_assert_str_eq(few->pdata[i], many->pdata[i]);
    for (int a = 0; a < 6; a++)
        ck_assert(g_ptr_array_find_with_equal_func(many, all[a], g_str_equal, NULL));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, draws_have_their_chances, MC_DRAW_UNIFORM, MC_DRAW_SEQUENTIAL + 1);
    tcase_add_loop_test(tests, more_draws_extend_fewer_until_all_are_drawn, MC_DRAW_UNIFORM,
                        MC_DRAW_SEQUENTIAL + 1);
}
