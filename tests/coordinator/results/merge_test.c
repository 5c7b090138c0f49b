#include "coordinator/results/merge.h"
#include "tests/support/results.h"
#include "tests/support/suite.h"

static const char study_text[] =
    "replications: 2\n"
    "vary: {z: [1, 2]}\n"
    "data: {d: {train: 20, test: 4, inputs: {x: 'normal(0, z)'}, mean: abs(x)}}\n"
    "methods:\n"
    "  smooth: {kind: kernel, tune: {bandwidth: [0.5, auto]}}\n"
    "  ols: {kind: ols, measures: [rmse]}\n";

static mc_results *results_of(const char *old, const char *new)
{
    g_autoptr(GString) text = g_string_new(study_text);
    ck_assert(!*old || g_string_replace(text, old, new, 1) == 1);
    return mc_results_new(study_from(text->str));
}

static mc_results *computed(void)
{
    mc_results *results = results_of("", "");
    for (int s = 0; s < 2; s++)
        compute_block(results, mc_block_of((mc_work_item){s, 1}));
    return results;
}

START_TEST(rows_follow_their_scenario_to_its_new_place)
{
    g_autoptr(mc_results) stored = computed();
    g_autoptr(mc_rows) rows = mc_rows_new();
    mc_results_read(stored, (mc_work_item){1, 1}, rows);
    int total = mc_rows_total(rows);
    double mse = mc_rows_measure(rows, "ols", "mse");
    g_autoptr(mc_results) now = results_of("[1, 2]", "[2, 3, 1]");
    ck_assert(mc_results_merge(now, stored, (mc_merge_options){0}, NULL));
    ck_assert(!count_rows(now, (mc_work_item){1, 1}) && count_rows(now, (mc_work_item){2, 1}));
    mc_results_read(now, (mc_work_item){0, 1}, rows);
    ck_assert_int_eq(mc_rows_total(rows), total);
    ck_assert_double_eq(mc_rows_measure(rows, "ols", "mse"), mse);
}
END_TEST

START_TEST(more_candidates_renumber_the_trials_and_drop_what_rests_on_the_winner)
{
    g_autoptr(mc_results) stored = computed();
    g_autoptr(mc_results) now = results_of("[0.5, auto]", "[auto, 0.2, 0.5]");
    ck_assert(mc_results_merge(now, stored, (mc_merge_options){0}, NULL));
    g_autoptr(mc_rows) rows = mc_rows_new();
    mc_results_read(now, (mc_work_item){0, 1}, rows);
    int count = 0;
    const mc_trial_row *trial = mc_rows_of(rows, MC_TRIALS, "smooth", &count);
    ck_assert(count == 14 && trial[12].candidate == 13 && trial[13].candidate == 15);
    /* The ninth of the thirteen is Scott's 20^(-1/5). */
    ck_assert_str_eq(trial[8].settings, "{\"bandwidth\": 0.549}");
    ck_assert_str_eq(trial[13].settings, "{\"bandwidth\": 0.5}");
    ck_assert(!mc_rows_of(rows, MC_FITS, "smooth", NULL) &&
              !mc_rows_of(rows, MC_PREDICTIONS, "smooth", NULL));
    ck_assert(mc_rows_count(rows, MC_TESTS) == 0 && mc_rows_find_measure(rows, "ols", "rmse"));
}
END_TEST

START_TEST(equal_repeats_collapse_and_unequal_ones_are_refused)
{
    g_autoptr(mc_results) now = computed();
    g_autoptr(mc_results) same = computed();
    g_autoptr(mc_rows) rows = mc_rows_new();
    ck_assert(mc_results_merge(now, same, (mc_merge_options){0}, NULL));
    mc_results_read(now, (mc_work_item){0, 1}, rows);
    ck_assert_int_eq(mc_rows_count(rows, MC_FITS), 2);

    g_autoptr(mc_results) other = results_of("", "");
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    mc_row_encode(bytes, MC_MEASURES, &(mc_measure_row){"ols", "rmse", -1});
    mc_record record = mc_record_of((mc_work_item){1, 1}, bytes);
    mc_results_add(other, &record);
    g_autoptr(GError) error = NULL;
    ck_assert(mc_results_check_repeats(now, NULL) &&
              mc_results_merge(now, other, (mc_merge_options){0}, NULL));
    ck_assert(!mc_results_check_repeats(now, &error));
    ck_assert_str_eq(error->message,
                     "/measures has two different results for replication 1 of d, z=2");
}
END_TEST

static const struct {
    const char *old, *new, *message;
} conflicts[] = {
    {"abs(x)", "x^2", "data.d.mean was abs(x), and is now x^2"},
    {"{x:", "{w: row, x:", "data.d.inputs.w was absent, and is now row"},
    {"[1, 2]", "[1]", "vary.z no longer has the value 2"},
    {"[0.5, auto]", "[0.6, auto]",
     "methods.smooth.tune no longer has the stored candidate {\"bandwidth\": 0.5}"},
    {"kind: ols", "kind: splines", "methods.ols.kind was ols, and is now splines"},
    {"[rmse]", "[r_squared]", "methods.ols.measures no longer has rmse"},
};

START_TEST(a_change_to_stored_rows_is_refused_by_its_key)
{
    g_autoptr(mc_results) stored = computed();
    g_autoptr(mc_results) now = results_of(conflicts[_i].old, conflicts[_i].new);
    g_autoptr(GError) error = NULL;
    ck_assert(!mc_results_merge(now, stored, (mc_merge_options){0}, &error));
    ck_assert_str_eq(error->message, conflicts[_i].message);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, rows_follow_their_scenario_to_its_new_place);
    tcase_add_test(tests, more_candidates_renumber_the_trials_and_drop_what_rests_on_the_winner);
    tcase_add_test(tests, equal_repeats_collapse_and_unequal_ones_are_refused);
    tcase_add_loop_test(tests, a_change_to_stored_rows_is_refused_by_its_key, 0,
                        G_N_ELEMENTS(conflicts));
}
