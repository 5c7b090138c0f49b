#include "coordinator/aggregate/stopping_rule.h"

#include "coordinator/aggregate/aggregator.h"

#include <math.h>

/* A standard error from fewer values than this is too rough to stop on. */
enum { FEWEST_VALUES = 10 };

/* Each is about a quarter more than the last: 20, 25, 32 and so on to 160, and then ten times
 * those.
 */
static int checkpoint_after(int replications)
{
    static const int steps[] = {20, 25, 32, 40, 50, 63, 80, 100, 125, 160};
    for (int scale = 1;; scale *= 10)
        for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
            if (steps[i] * scale > replications)
                return steps[i] * scale;
}

/* A rate of 0 or 1 has a standard error of 0, however few its trials. So the rule adds two hits and
 * two misses, as Agresti and Coull do. A mean of nothing but zeros, or ones, may be such a rate
 * too.
 */
static double cautious_error(mc_mean figure, int values, bool is_rate)
{
    if (values < FEWEST_VALUES)
        return INFINITY;
    if (!is_rate && !(figure.mcse == 0 && (figure.mean == 0 || figure.mean == 1)))
        return figure.mcse;
    double trials = figure.mcse > 0
                        ? round(figure.mean * (1 - figure.mean) / (figure.mcse * figure.mcse))
                        : values;
    double rate = (figure.mean * trials + 2) / (trials + 4);
    return sqrt(rate * (1 - rate) / trials);
}

/* These two return NaN if no row has the figure. */
static double largest_in_column(const mc_summarised_column *column, const mc_rows *aggregates)
{
    const mc_schema *schema = &mc_schemas[column->table];
    double largest = NAN;
    for (int i = 0; i < mc_rows_count(aggregates, column->table); i++) {
        const void *row = mc_rows_at(aggregates, column->table, i);
        const mc_performance_row *performance = row;
        int values = column->table == MC_COMPARISONS
                         ? ((const mc_comparison_row *)row)->pairs
                         : performance->replications - performance->failed;
        mc_mean figure = {mc_column_get(mc_schema_find(schema, column->name), row).real,
                          mc_column_get(mc_schema_find(schema, column->error_name), row).real};
        largest = fmax(largest, cautious_error(figure, values, column->is_rate));
    }
    return largest;
}

static double largest_among_measures(const mc_node *name, const mc_rows *aggregates)
{
    double largest = NAN;
    for (int i = 0; i < mc_rows_count(aggregates, MC_MEASURE_SUMMARY); i++) {
        const mc_measure_summary_row *row = mc_rows_at(aggregates, MC_MEASURE_SUMMARY, i);
        if (mc_node_is(name, row->measure))
            largest = fmax(largest, cautious_error((mc_mean){row->value.mean, row->value.mcse},
                                                   row->replications, false));
    }
    /* A method without a sound fit has no measures yet. */
    for (int i = 0; !isnan(largest) && i < mc_rows_count(aggregates, MC_SUMMARY); i++) {
        const mc_summary_row *row = mc_rows_at(aggregates, MC_SUMMARY, i);
        largest = row->failed + row->diverged == row->replications ? INFINITY : largest;
    }
    return largest;
}

void mc_precision_add(const mc_study *study, int replications, bool has_stopped,
                      mc_rows *aggregates)
{
    for (int i = 0; i < study->targets; i++) {
        const mc_precision_target *target = &study->target[i];
        double largest = fmax(largest_among_measures(target->key, aggregates),
                              target->column ? largest_in_column(target->column, aggregates) : NAN);
        mc_rows_add(aggregates, MC_PRECISION,
                    &(mc_precision_row){target->key->text, target->mcse, largest, replications,
                                        has_stopped && largest <= target->mcse});
    }
}

/* A target that no method of the scenario has is passed over, but one at least must be met. */
static bool meets_targets(const mc_results *results, int scenario, int replications, mc_rows *rows)
{
    g_autoptr(mc_aggregator) aggregator = mc_aggregator_new(results->study, scenario);
    for (int r = 1; r <= replications; r++) {
        mc_results_read(results, (mc_work_item){scenario, r}, rows);
        mc_show_measures_of_fits(results->study->methods, rows);
        mc_aggregator_add(aggregator, r, rows);
    }
    g_autoptr(mc_rows) aggregates = mc_aggregator_finish(aggregator);
    mc_precision_add(results->study, replications, true, aggregates);
    int met = 0, missed = 0;
    for (int i = 0; i < mc_rows_count(aggregates, MC_PRECISION); i++) {
        const mc_precision_row *row = mc_rows_at(aggregates, MC_PRECISION, i);
        met += row->met;
        missed += !row->met && !isnan(row->mcse);
    }
    return met > 0 && missed == 0;
}

void mc_stopping_rule_advance(mc_stopping_rule *rule, const mc_results *results, int scenario)
{
    const mc_study *study = results->study;
    g_autoptr(mc_rows) rows = mc_rows_new();
    while (!rule->has_stopped) {
        rule->checkpoint = MIN(checkpoint_after(rule->complete), study->replications);
        for (; rule->complete < rule->checkpoint; rule->complete++) {
            mc_work_item next = {scenario, rule->complete + 1};
            mc_results_read(results, next, rows);
            if (!mc_results_has(results, next) || !mc_item_is_complete(study, next, rows))
                return;
        }
        rule->has_stopped = rule->checkpoint == study->replications ||
                            meets_targets(results, scenario, rule->checkpoint, rows);
    }
}
