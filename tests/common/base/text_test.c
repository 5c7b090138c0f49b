#include "common/base/text.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

START_TEST(numbers_print_as_pythons_repr)
{
    ck_assert_str_eq(mc_text_from_number(0.1).text, "0.1");
    ck_assert_str_eq(mc_text_from_number(0.1 + 0.2).text, "0.30000000000000004");
    ck_assert_str_eq(mc_text_from_number(1.0 / 3).text, "0.3333333333333333");
    ck_assert_str_eq(mc_text_from_number(1e-5).text, "1e-05");
}
END_TEST

static void compare_with_printf(double value)
{
    char expected[32];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(expected, sizeof expected, "%.*g", digits, value);
        if (strtod(expected, NULL) == value)
            break;
    }
    if (strcmp(mc_text_from_number(value).text, expected) != 0)
        ck_abort_msg("%s is printed as %s", expected, mc_text_from_number(value).text);
}

static void compare_neighbours_with_printf(double value)
{
    for (int step = 0; step < 20; step++)
        value = nextafter(value, 0);
    for (int step = 0; step < 40; step++) {
        compare_with_printf(value);
        compare_with_printf(-value);
        value = nextafter(value, INFINITY);
    }
}

/* Fingerprints hold this text, so a change in one digit would change the seeds. */
START_TEST(numbers_print_as_the_c_library_prints_them)
{
    compare_with_printf(NAN);
    compare_with_printf(-INFINITY);
    compare_neighbours_with_printf(0);
    for (int exponent = -60; exponent <= 60; exponent++) {
        compare_neighbours_with_printf(pow(2, exponent));
        compare_neighbours_with_printf(pow(10, exponent));
    }
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 30000; i++) {
        double whole = g_rand_int(random) >> g_rand_int_range(random, 0, 32);
        compare_with_printf(ldexp(g_rand_double(random), g_rand_int_range(random, -60, 60)));
        compare_with_printf(whole / pow(10, g_rand_int_range(random, 0, 24)));
        compare_with_printf(ldexp(whole, g_rand_int_range(random, -30, 20))); /* Some are ties. */
    }
}
END_TEST

START_TEST(only_plain_decimals_are_numbers)
{
    static const char *const others[] = {"",      " 1",  "0x10",  "nan", "inf",
                                         "1e999", "1,5", "1.2.3", "-",   "e5"};
    double value = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        ck_assert_msg(!mc_text_to_number(others[i], &value), "%s", others[i]);
    ck_assert(mc_text_to_number("-.5E+1", &value));
    ck_assert_double_eq(value, -5);
}
END_TEST

START_TEST(clipping_keeps_characters_whole)
{
    g_autofree char *cut = mc_text_clip("a\xC3\xA9\xC3\xA9", 4);
    g_autofree char *whole = mc_text_clip("a\xC3\xA9\xC3\xA9", 5);
    ck_assert_str_eq(cut, "a\xC3\xA9");
    ck_assert_str_eq(whole, "a\xC3\xA9\xC3\xA9");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, numbers_print_as_pythons_repr);
    tcase_add_test(tests, numbers_print_as_the_c_library_prints_them);
    tcase_add_test(tests, only_plain_decimals_are_numbers);
    tcase_add_test(tests, clipping_keeps_characters_whole);
}
