#include "coordinator/run/deadline.h"
#include "tests/support/suite.h"

#include <glib.h>

START_TEST(durations_read_as_people_and_slurm_write_them)
{
    static const struct {
        const char *text;
        double seconds;
    } cases[] = {{"90s", 90},   {"1.5m", 90},      {"15min", 900}, {"2h", 7200},
                 {"1d", 86400}, {"1:30:00", 5400}, {"4:05", 245},  {"2-01:00:30", 176430}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        double seconds = 0;
        ck_assert(mc_duration_parse(cases[i].text, &seconds));
        ck_assert_double_eq(seconds, cases[i].seconds);
    }
}
END_TEST

START_TEST(doubtful_durations_are_refused)
{
    static const char *const cases[] = {"",     "90",      "s",     "-5s",       "1:75",
                                        "1-12", "1:2:3:4", "1:2-3", "UNLIMITED", "2 h"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        ck_assert_msg(!mc_duration_parse(cases[i], &(double){0}), "%s", cases[i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, durations_read_as_people_and_slurm_write_them);
    tcase_add_test(tests, doubtful_durations_are_refused);
}
