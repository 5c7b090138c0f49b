/* The result tables. One schema a table drives the messages, the journal, HDF5 and printing. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    /* Computed by workers: */
    MC_FITS,
    MC_TRIALS,
    MC_TESTS,
    MC_PREDICTIONS,
    MC_ARCHITECTURES,
    MC_SEARCH_PARTS,
    /* Written by the coordinator: */
    MC_RUNS,
    MC_SCENARIOS,
    MC_SUMMARY,
    MC_COMPARISONS,
    MC_RATES,
    MC_TABLES,
    MC_COMPUTED_TABLES = MC_RUNS,
} mc_table;

/* What a row belongs to. The scenario's and the replication's columns are not in its struct. */
typedef enum { MC_PER_REPLICATION, MC_PER_SCENARIO, MC_PER_SEARCH, MC_PER_RUN } mc_scope;

typedef enum { MC_INTEGER, MC_REAL, MC_TEXT } mc_type; /* int, double, const char * */

typedef struct {
    const char *name;
    mc_type type;
    size_t offset;
    bool key; /* the key columns order the rows of one replication or search, and tell them apart */
} mc_column;

typedef struct {
    const char *name;
    mc_scope scope;
    size_t row_size;
    const mc_column *column;
    int columns;
} mc_schema;

extern const mc_schema mc_schemas[MC_TABLES];

/* The first table with scenarios that has such a column, or NULL. */
const char *mc_schema_with_scenario_column(const char *name);

static inline void *mc_column_field(const mc_column *column, const void *row)
{
    return (char *)row + column->offset;
}

/* From best to worst. */
typedef enum { MC_OK, MC_COLLAPSED, MC_DIVERGED, MC_FIT_FAILED, MC_STATUSES } mc_status;

extern const char *const mc_status_names[MC_STATUSES];
mc_status mc_status_from_name(const char *name);

/* Whether a fit with this status has predictions, and so a loss. */
static inline bool mc_status_has_loss(mc_status status)
{
    return status <= MC_COLLAPSED;
}

typedef struct {
    const char *method, *status, *message, *widths, *settings;
    double mse, mae, risk, train_mse, cv_mse, cv_mae, parameters;
    int dead_units;
    double flops;
} mc_fit_row;

typedef struct {
    const char *method;
    int round, candidate;
    const char *status, *widths, *settings;
    double cv_mse, cv_mae, epoch_share, log_det, ntk_condition, patterns, flops;
} mc_trial_row;

typedef struct {
    const char *comparison, *method, *baseline, *loss;
    int lags;
    double difference, statistic, p_value;
} mc_test_row;

typedef struct {
    const char *method;
    int row;
    double observed, predicted;
} mc_prediction_row;

/* Also the row of /search_parts, where `number` is the part's. */
typedef struct {
    int inputs, size, depth;
    const char *bound, *solver, *goal, *widths, *regions;
    double log10_regions;
    int max_depth, free_depth, number;
} mc_architecture_row;

typedef struct {
    const char *started, *version, *hosts, *kernels, *libraries, *libm, *shard;
    int ranks, threads;
    double tasks, seconds, cpu_seconds;
} mc_run_row;

typedef struct {
    int input_count, train_rows, test_rows;
    const char *sampled_as;
} mc_scenario_row;

typedef struct {
    double mean, mcse, median;
} mc_loss_summary;

typedef struct {
    const char *method;
    int replications, collapsed, diverged, failed;
    mc_loss_summary loss[3]; /* by mc_loss */
    double flops_mean;
} mc_summary_row;

typedef struct {
    double rate, mcse;
} mc_rate;

typedef struct {
    const char *comparison, *method, *baseline, *loss;
    int pairs, method_unsound, baseline_unsound;
    double difference_mean, difference_mcse, ratio_median, ratio_low, ratio_high;
    mc_rate win, reject[3]; /* at 10%, 5% and 1% */
    const char *verdict;
} mc_comparison_row;

/* Its scenario has no column for the vary name that sets `train`. */
typedef struct {
    const char *method;
    double slope, slope_mcse, theory, theory_with_log, classical;
} mc_rate_row;
