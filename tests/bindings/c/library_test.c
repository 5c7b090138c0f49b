/* libnetcarlo, through its public header alone. */
#include "bindings/c/netcarlo.h"
#include "tests/support/suite.h"

#include <glib.h>
#include <hdf5.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

enum { ROWS = 60, COLUMNS = 3 };

static const char *const colours[] = {"red", "unused", "blue", NULL};
static const char network[] =
    "{target: y, kind: network, architecture: [6, 5], epochs: 9, folds: 2}";

static double cells[ROWS][COLUMNS];
static netcarlo_context *context;
static netcarlo_table *table;
static netcarlo_model *model;

static netcarlo_table *table_of(const double *first, ptrdiff_t row_stride, ptrdiff_t column_stride)
{
    netcarlo_table *made = netcarlo_table_new(ROWS);
    netcarlo_table_add(made, "x", first, row_stride, NULL);
    netcarlo_table_add(made, "colour", first + column_stride, row_stride, colours);
    netcarlo_table_add(made, "y", first + 2 * column_stride, row_stride, NULL);
    return made;
}

/* y = 1 + 2 x + 3 [blue] */
static void set_up(void)
{
    for (int row = 0; row < ROWS; row++) {
        cells[row][0] = sin(row);
        cells[row][1] = row % 3 ? 0 : 2;
        cells[row][2] = 1 + 2 * cells[row][0] + 1.5 * cells[row][1];
    }
    context = netcarlo_context_new();
    table = table_of(cells[0], COLUMNS, 1);
    model = NULL;
}

static void tear_down(void)
{
    netcarlo_model_free(model);
    netcarlo_table_free(table);
    netcarlo_context_free(context);
}

static void expect(netcarlo_status status, netcarlo_status wanted, const char *message)
{
    ck_assert_msg(status == wanted && strstr(netcarlo_message(context), message), "status %d: %s",
                  status, netcarlo_message(context));
}

static void succeed(netcarlo_status status)
{
    expect(status, NETCARLO_OK, "");
    ck_assert_str_eq(netcarlo_message(context), "");
}

START_TEST(least_squares_finds_an_exact_line)
{
    double predicted[ROWS];
    succeed(netcarlo_fit(context, table, "{\"target\": \"y\", \"kind\": \"ols\"}", &model));
    succeed(netcarlo_predict(context, model, table, NULL, predicted));
    for (int row = 0; row < ROWS; row++)
        ck_assert_double_eq_tol(predicted[row], cells[row][2], 1e-12);
    ck_assert(strstr(netcarlo_model_describe(model), "\"levels\": [\"blue\", \"red\"]"));
}

START_TEST(the_layout_changes_nothing)
{
    double backwards[COLUMNS][ROWS], first[ROWS], second[ROWS];
    for (int row = 0; row < ROWS; row++)
        for (int c = 0; c < COLUMNS; c++)
            backwards[c][ROWS - 1 - row] = cells[row][c];
    netcarlo_table *by_columns = table_of(&backwards[0][ROWS - 1], -1, ROWS);
    succeed(netcarlo_fit(context, table, network, &model));
    succeed(netcarlo_predict(context, model, table, NULL, first));
    netcarlo_model_free(model);
    succeed(netcarlo_fit(context, by_columns, network, &model));
    succeed(netcarlo_predict(context, model, by_columns, NULL, second));
    netcarlo_table_free(by_columns);
    ck_assert_mem_eq(first, second, sizeof first);
}

static const struct {
    const char *settings;
    int column;
    double value; /* for row 4 */
    const char *message;
} mistakes[] = {
    {NULL, 0, 0, "need a `target`"},
    {"{target: y", 0, 0, "settings:"},
    {"[1, 2]", 0, 0, "the settings"},
    {"{target: z}", 0, 0, "no column \"z\""},
    {"{target: y, kind: network, epoch: 3}", 0, 0, "did you mean epochs"},
    {"{target: y, kind: network, architecture: [[1]], size: {}}", 0, 0, "size"},
    {"{target: y, kind: network, architecture: random, size: 9, depth: 2}", 0, 0,
     "one architecture"},
    {"{target: y, kind: kernel}", 0, 0, "unknown kind"},
    {"{target: y, lines: 1}", 0, 0, "is for reading a file"},
    {"{target: y, inputs: [x]}", 0, 0, "no setting `inputs`"},
    {"{target: y, categorical: [color]}", 0, 0, "did you mean colour"},
    {"{target: y, folds: 61}", 0, 0, "has 60 usable rows"},
    {"{target: y}", 0, NAN, "row 4 of \"x\": the value is missing"},
    {"{target: y, missing_values: [-99]}", 0, -99, "row 4 of \"x\": the value is missing"},
    {"{target: y}", 2, -INFINITY, "row 4 of \"y\": values must stay within 1e100"},
    {"{target: y}", 1, 3, "3 is not the position of one of its 3 categories"},
    {"{target: y}", 1, 0.5, "0.5 is not the position"},
    {"{target: y, objective: poisson}", 0, 0, "a count cannot be negative"},
    {"{target: y, objective: logistic}", 0, 0, "is no class"},
    {"{target: colour, objective: squared}", 0, 0, "this target has classes"},
};

START_TEST(a_mistake_is_named)
{
    cells[3][mistakes[_i].column] = mistakes[_i].value;
    expect(netcarlo_fit(context, table, mistakes[_i].settings, &model), NETCARLO_BAD_INPUT,
           mistakes[_i].message);
    ck_assert_ptr_null(model);
}

START_TEST(a_bad_table_is_refused)
{
    static const struct {
        size_t rows;
        const char *name, *category, *message;
    } cases[] = {{1, NULL, "a", "needs a name"}, {1, "\xff", "a", "needs a name"},
                 {1, "y", "a", "two columns"},   {1, "x", "\xff", "is not UTF-8"},
                 {0, "x", "a", "no row"},        {(size_t)-1, "x", "a", "at most 10000000 rows"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        netcarlo_table *bad = netcarlo_table_new(cases[i].rows);
        netcarlo_table_add(bad, "y", cells[0], 1, NULL);
        netcarlo_table_add(bad, cases[i].name, cells[0], 1,
                           (const char *[]){cases[i].category, NULL});
        expect(netcarlo_fit(context, bad, "target: y", &model), NETCARLO_BAD_INPUT,
               cases[i].message);
        netcarlo_table_free(bad);
    }
    expect(netcarlo_fit(context, NULL, "target: y", &model), NETCARLO_BAD_INPUT, "no table");
    expect(netcarlo_predict(context, NULL, table, NULL, cells[0]), NETCARLO_BAD_INPUT, "no model");
}

START_TEST(a_divergence_is_a_failure)
{
    expect(netcarlo_fit(context, table,
                        "{target: y, kind: network, optimizer: sgd, learning_rate: 1e30}", &model),
           NETCARLO_FAILED, "diverged");
}

typedef struct {
    pthread_t caller;
    int calls;
    double share;
} watcher;

static int stop_at_the_third(double share, void *data)
{
    watcher *seen = data;
    ck_assert(pthread_equal(pthread_self(), seen->caller));
    ck_assert(share >= seen->share && share < 1);
    seen->share = share;
    seen->calls += share > 0;
    return seen->calls == 3;
}

START_TEST(the_caller_can_interrupt)
{
    watcher seen = {pthread_self()};
    netcarlo_on_progress(context, stop_at_the_third, &seen);
    expect(
        netcarlo_fit(context, table, "{target: y, kind: network, epochs: 1e8, threads: 3}", &model),
        NETCARLO_INTERRUPTED, "interrupted");
    ck_assert_int_eq(seen.calls, 3);
}

static void append_warning(const char *message, void *text)
{
    g_string_append(text, message);
}

START_TEST(a_dropped_row_warns_and_keeps_its_place)
{
    g_autoptr(GString) warnings = g_string_new(NULL);
    double predicted[ROWS];
    cells[3][0] = NAN;
    netcarlo_on_warning(context, append_warning, warnings);
    succeed(netcarlo_fit(context, table, "{target: y, kind: ols, missing: drop}", &model));
    ck_assert_str_eq(warnings->str, "1 of 60 rows have a missing value, and are left out");
    succeed(netcarlo_predict(context, model, table, NULL, predicted));
    ck_assert(isnan(predicted[3]));
    ck_assert_double_eq_tol(predicted[4], cells[4][2], 1e-12);
}

static herr_t count_error(G_GNUC_UNUSED hid_t stack, void *count)
{
    ++*(int *)count;
    return 0;
}

START_TEST(bytes_restore_a_model_and_leave_the_hosts_handler)
{
    int errors = 0;
    H5Eset_auto2(H5E_DEFAULT, count_error, &errors);
    double before[2 * ROWS], after[2 * ROWS];
    const void *bytes = NULL;
    size_t size = 0;
    netcarlo_model *copy = NULL;
    succeed(netcarlo_fit(context, table, "{target: colour, kind: network, size: 8, epochs: 5}",
                         &model));
    succeed(netcarlo_predict(context, model, table, NULL, before));
    succeed(netcarlo_to_bytes(context, model, &bytes, &size));
    for (size_t cut = 0; cut < size / 2; cut += size / 7)
        expect(netcarlo_from_bytes(context, bytes, cut, &copy), NETCARLO_BAD_INPUT,
               "block of bytes");
    expect(netcarlo_load(context, "/no/such.h5", &copy), NETCARLO_BAD_INPUT, "No such file");
    succeed(netcarlo_from_bytes(context, bytes, size, &copy));
    succeed(netcarlo_predict(context, copy, table, NULL, after));
    ck_assert_int_eq(netcarlo_model_find_class(copy, "red"), 1);
    ck_assert_int_eq(netcarlo_model_find_class(copy, "unused"), -1);
    netcarlo_model_free(copy);
    ck_assert_mem_eq(before, after, sizeof before);
    ck_assert_int_eq(errors, 0);
    H5Fclose(-1);
    ck_assert_int_eq(errors, 1);
    ck_assert_int_eq(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_FILE), 0);
}

/* 30 hyperplanes cut 4 dimensions into 31931 regions (Zaslavsky 1975). */
START_TEST(the_architect_counts_exactly)
{
    const char *answer = NULL;
    succeed(netcarlo_architect(context, "{inputs: 4, size: 30, depth: 1}", &answer));
    ck_assert(g_str_has_prefix(answer, "{\"widths\": [30], \"regions\": \"31931\""));
    expect(netcarlo_architect(context, "{inputs: 4}", &answer), NETCARLO_BAD_INPUT, "size");
    ck_assert_ptr_null(answer);
}

/* The sizes and the cells are those that h5dump shows. */
START_TEST(stored_rows_come_without_gaps)
{
    const char *path = MC_TESTS_FOLDER "/formats/results-1/finished.h5", *answer = NULL;
    succeed(netcarlo_results_describe(context, path, &answer));
    ck_assert(strstr(answer,
                     "\"fits\": {\"rows\": 24, \"columns\": [{\"name\": \"data\", \"type\": "
                     "\"text\", \"size\": 5}"));
    char row[200];
    succeed(netcarlo_results_read(context, path, "fits", 1, 1, row, sizeof row));
    ck_assert_mem_eq(row, "drawn", 5);
    ck_assert_mem_eq(row + 5, &(double){6}, sizeof(double));
    ck_assert_mem_eq(row + 21, "olsok", 6);
    expect(netcarlo_results_read(context, path, "fits", 0, 2, row, sizeof row), NETCARLO_BAD_INPUT,
           "into 200 bytes");
    expect(netcarlo_results_read(context, path, "fits", 24, 1, row, sizeof row), NETCARLO_BAD_INPUT,
           "rows 25 to 25");
    expect(netcarlo_results_describe(context, MC_TESTS_FOLDER "/CMakeLists.txt", &answer),
           NETCARLO_BAD_INPUT, "not a netcarlo results file");
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, least_squares_finds_an_exact_line);
    tcase_add_test(tests, the_layout_changes_nothing);
    tcase_add_loop_test(tests, a_mistake_is_named, 0, G_N_ELEMENTS(mistakes));
    tcase_add_test(tests, a_bad_table_is_refused);
    tcase_add_test(tests, a_divergence_is_a_failure);
    tcase_add_test(tests, the_caller_can_interrupt);
    tcase_add_test(tests, a_dropped_row_warns_and_keeps_its_place);
    tcase_add_test(tests, bytes_restore_a_model_and_leave_the_hosts_handler);
    tcase_add_test(tests, the_architect_counts_exactly);
    tcase_add_test(tests, stored_rows_come_without_gaps);
}
