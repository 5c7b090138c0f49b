#include "common/schema/schema.h"

#include <glib.h>
#include <string.h>

#define TYPE_OF(field)                                                                             \
    _Generic(((ROW *)0)->field, int : MC_INTEGER, double : MC_REAL, const char * : MC_TEXT)
#define NAMED(name, field)                                                                         \
    {                                                                                              \
        name, TYPE_OF(field), offsetof(ROW, field), false                                          \
    }
#define COLUMN(field) NAMED(#field, field)
#define KEY(field)                                                                                 \
    {                                                                                              \
#field, TYPE_OF(field), offsetof(ROW, field), true                                         \
    }

#define ROW mc_fit_row
static const mc_column fits[] = {
    KEY(method),    COLUMN(status),     COLUMN(message),    COLUMN(widths),    COLUMN(settings),
    COLUMN(mse),    COLUMN(mae),        COLUMN(risk),       COLUMN(train_mse), COLUMN(cv_mse),
    COLUMN(cv_mae), COLUMN(parameters), COLUMN(dead_units), COLUMN(flops),
};
#undef ROW

#define ROW mc_trial_row
static const mc_column trials[] = {
    KEY(method),           KEY(round),       KEY(candidate), COLUMN(status),      COLUMN(widths),
    COLUMN(settings),      COLUMN(cv_mse),   COLUMN(cv_mae), COLUMN(epoch_share), COLUMN(log_det),
    COLUMN(ntk_condition), COLUMN(patterns), COLUMN(flops),
};
#undef ROW

#define ROW mc_test_row
static const mc_column tests[] = {
    KEY(comparison), COLUMN(method),     COLUMN(baseline),  COLUMN(loss),
    COLUMN(lags),    COLUMN(difference), COLUMN(statistic), COLUMN(p_value),
};
#undef ROW

#define ROW mc_prediction_row
static const mc_column predictions[] = {KEY(method), KEY(row), COLUMN(observed), COLUMN(predicted)};
#undef ROW

#define ROW mc_architecture_row
static const mc_column architectures[] = {
    COLUMN(inputs),        COLUMN(size),      COLUMN(depth),      COLUMN(bound),
    COLUMN(solver),        COLUMN(goal),      COLUMN(widths),     COLUMN(regions),
    COLUMN(log10_regions), COLUMN(max_depth), COLUMN(free_depth), KEY(number),
};
#undef ROW

#define ROW mc_run_row
static const mc_column runs[] = {
    COLUMN(started), COLUMN(seconds), COLUMN(cpu_seconds), COLUMN(tasks),
    COLUMN(ranks),   COLUMN(threads), COLUMN(shard),       COLUMN(hosts),
    COLUMN(kernels), COLUMN(version), COLUMN(libraries),   COLUMN(libm),
};
#undef ROW

#define ROW mc_scenario_row
static const mc_column scenarios[] = {COLUMN(input_count), COLUMN(train_rows), COLUMN(test_rows),
                                      COLUMN(sampled_as)};
#undef ROW

#define ROW mc_summary_row
static const mc_column summary[] = {
    COLUMN(method),
    COLUMN(replications),
    COLUMN(collapsed),
    COLUMN(diverged),
    COLUMN(failed),
    NAMED("mse_mean", loss[0].mean),
    NAMED("mse_mcse", loss[0].mcse),
    NAMED("mse_median", loss[0].median),
    NAMED("mae_mean", loss[1].mean),
    NAMED("mae_mcse", loss[1].mcse),
    NAMED("mae_median", loss[1].median),
    NAMED("risk_mean", loss[2].mean),
    NAMED("risk_mcse", loss[2].mcse),
    NAMED("risk_median", loss[2].median),
    COLUMN(flops_mean),
};
#undef ROW

#define ROW mc_comparison_row
static const mc_column comparisons[] = {
    COLUMN(comparison),
    COLUMN(method),
    COLUMN(baseline),
    COLUMN(loss),
    COLUMN(pairs),
    COLUMN(method_unsound),
    COLUMN(baseline_unsound),
    COLUMN(difference_mean),
    COLUMN(difference_mcse),
    COLUMN(ratio_median),
    COLUMN(ratio_low),
    COLUMN(ratio_high),
    NAMED("win_rate", win.rate),
    NAMED("win_mcse", win.mcse),
    NAMED("reject_10", reject[0].rate),
    NAMED("reject_10_mcse", reject[0].mcse),
    NAMED("reject_05", reject[1].rate),
    NAMED("reject_05_mcse", reject[1].mcse),
    NAMED("reject_01", reject[2].rate),
    NAMED("reject_01_mcse", reject[2].mcse),
    COLUMN(verdict),
};
#undef ROW

#define ROW mc_rate_row
static const mc_column rates[] = {COLUMN(method), COLUMN(slope),           COLUMN(slope_mcse),
                                  COLUMN(theory), COLUMN(theory_with_log), COLUMN(classical)};
#undef ROW

#define ROWS(type, columns) sizeof(type), columns, G_N_ELEMENTS(columns)

const mc_schema mc_schemas[MC_TABLES] = {
    [MC_FITS] = {"fits", MC_PER_REPLICATION, ROWS(mc_fit_row, fits)},
    [MC_TRIALS] = {"trials", MC_PER_REPLICATION, ROWS(mc_trial_row, trials)},
    [MC_TESTS] = {"tests", MC_PER_REPLICATION, ROWS(mc_test_row, tests)},
    [MC_PREDICTIONS] = {"predictions", MC_PER_REPLICATION, ROWS(mc_prediction_row, predictions)},
    [MC_ARCHITECTURES] = {"architectures", MC_PER_SEARCH, ROWS(mc_architecture_row, architectures)},
    [MC_SEARCH_PARTS] = {"search_parts", MC_PER_SEARCH, ROWS(mc_architecture_row, architectures)},
    [MC_RUNS] = {"provenance/runs", MC_PER_RUN, ROWS(mc_run_row, runs)},
    [MC_SCENARIOS] = {"scenarios", MC_PER_SCENARIO, ROWS(mc_scenario_row, scenarios)},
    [MC_SUMMARY] = {"summary", MC_PER_SCENARIO, ROWS(mc_summary_row, summary)},
    [MC_COMPARISONS] = {"comparisons", MC_PER_SCENARIO, ROWS(mc_comparison_row, comparisons)},
    [MC_RATES] = {"rates", MC_PER_SCENARIO, ROWS(mc_rate_row, rates)},
};

const char *mc_schema_with_scenario_column(const char *name)
{
    if (strcmp(name, "data") == 0 || strcmp(name, "replication") == 0)
        return mc_schemas[MC_FITS].name;
    for (const mc_schema *schema = mc_schemas; schema < mc_schemas + MC_TABLES; schema++)
        for (int c = 0; schema->scope <= MC_PER_SCENARIO && c < schema->columns; c++)
            if (strcmp(schema->column[c].name, name) == 0)
                return schema->name;
    return NULL;
}

const char *const mc_status_names[MC_STATUSES] = {"ok", "collapsed", "diverged", "failed"};

mc_status mc_status_from_name(const char *name)
{
    mc_status status = MC_OK;
    while (status < MC_FIT_FAILED && strcmp(name, mc_status_names[status]) != 0)
        status++;
    return status;
}
