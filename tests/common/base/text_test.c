#include "common/base/text.h"
#include "tests/support/suite.h"

START_TEST(numbers_print_as_pythons_repr)
{
    ck_assert_str_eq(mc_text_from_number(0.1).text, "0.1");
    ck_assert_str_eq(mc_text_from_number(0.1 + 0.2).text, "0.30000000000000004");
    ck_assert_str_eq(mc_text_from_number(1.0 / 3).text, "0.3333333333333333");
    ck_assert_str_eq(mc_text_from_number(1e-5).text, "1e-05");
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
    tcase_add_test(tests, only_plain_decimals_are_numbers);
    tcase_add_test(tests, clipping_keeps_characters_whole);
}
