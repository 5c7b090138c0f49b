#include "tests/support/suite.h"
#include "worker/architecture/bound.h"

static const char *const names[] = {"montufar",    "remainder",      "serra",
                                    "serra_upper", "montufar_upper", "raghu_upper"};

/* Computed independently from the papers' formulas; "" where a bound does not apply. The montufar
 * values of size 30 are also in section 2.2 of Calvo-Pardo, Mancini and Olmo. */
static const struct {
    int inputs;
    const char *widths, *regions[6];
} expected[] = {
    {1, "3-4-5", {"72", "72", "120", "120", "120", "120"}},
    {2, "30-30", {"104850", "104850", "119296", "217156", "217156", "217156"}},
    {2, "3-57", {"1654", "3308", "", "6790", "11578", "11578"}},
    {4, "6-5", {"31", "124", "", "1442", "1767", "1767"}},
    {4, "30", {"31931", "31931", "31931", "31931", "31931", "31931"}},
    {4, "7-23", {"10903", "87224", "", "769472", "1079397", "1079397"}},
    {4, "8-22", {"145744", "145744", "", "1484767", "1484767", "1484767"}},
    {4, "8-8-14", {"376576", "376576", "", "39082999", "39082999", "39082999"}},
    {4, "7-7-16", {"2517", "161088", "", "13432192", "24669117", "24669117"}},
    {4, "8-8-8-6", {"233472", "233472", "", "246852579", "246852579", "246852579"}},
    {4, "7-7-7-9", {"256", "131072", "", "123019264", "248396544", "248396544"}},
    {4,
     "12-12-12-12-12",
     {"34179096474", "34179096474", "3410204033024", "315574942776224", "315574942776224",
      "315574942776224"}},
    {6,
     "18-18-24",
     {"101000893491", "101000893491", "3188526678016", "184766137812400", "184766137812400",
      "184766137812400"}},
    {13,
     "52-39-39",
     {"1566142433485765566529536", "1566142433485765566529536", "1199126502440960000000000000",
      "197595824231759863955859773075456", "197595824231759863955859773075456",
      "197595824231759863955859773075456"}},
};

START_TEST(bounds_have_their_check_values)
{
    mc_widths widths;
    ck_assert(mc_widths_from_text(expected[_i].widths, &widths));
    for (int b = 0; b < 6; b++) {
        const mc_bound *bound = mc_bound_find(names[b]);
        ck_assert(mc_bound_applies(bound, &widths, expected[_i].inputs) ==
                  (*expected[_i].regions[b] != 0));
        if (!*expected[_i].regions[b])
            continue;
        g_auto(mc_integer) regions = mc_integer_zero();
        mc_bound_value(regions.z, bound, &widths, expected[_i].inputs);
        g_autofree char *text = mc_integer_to_text(regions.z);
        ck_assert_str_eq(text, expected[_i].regions[b]);
    }
}
END_TEST

/* With one hidden layer, each is Zaslavsky's count: 2^n until there are more units than inputs. */
START_TEST(upper_bounds_are_exact_for_one_narrow_layer)
{
    for (const mc_bound *const *bound = mc_bounds; *bound; bound++) {
        g_auto(mc_integer) regions = mc_integer_zero();
        mc_bound_value(regions.z, *bound, &(mc_widths){1, {5}}, 9);
        ck_assert_uint_eq(mpz_get_ui(regions.z), 32);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, bounds_have_their_check_values, 0, G_N_ELEMENTS(expected));
    tcase_add_test(tests, upper_bounds_are_exact_for_one_narrow_layer);
}
