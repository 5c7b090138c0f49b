#include "coordinator/summaries/stopping_rule.h"

#include "common/study/precision.h"
#include "coordinator/summaries/scenario_totals.h"
#include "worker/measures/registry.h"

#include <math.h>

enum { FEWEST_VALUES = 100 };

/* Skewed values have a small standard error just when their mean is off, since both have missed the
 * long tail. Stopping biases a mean by about its skewness over the root of the count, in standard
 * errors. The longer the tail, the more a sample understates its skewness, hence the second term.
 */
static double values_for_mean(double skewness)
{
    double square = skewness * skewness;
    return 200 * square + 10 * square * square;
}

/* A rate has no tail to miss, and one that seems skewed after 1,000 trials is too near 0 or 1 to be
 * far off. Its squared skewness is 1 / variance - 4. */
static double trials_for_rate(double variance)
{
    return fmin(50 * (1 / variance - 4), 1000);
}

/* Each is about a quarter more than the last: 100, 125, 160 and so on to 800, and then ten times
 * those. */
static int checkpoint_after(int replications)
{
    static const int steps[] = {100, 125, 160, 200, 250, 320, 400, 500, 630, 800};
    for (int scale = 1;; scale *= 10)
        for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
            if (steps[i] * scale > replications)
                return steps[i] * scale;
}

/* The largest standard error of some figures, and whether any has too few values to be judged. */
typedef struct {
    double largest; /* NaN if there is no figure */
    bool is_premature;
} errors;

/* A rate of 0 or 1 has a standard error of 0, however few its trials. So the rule adds two hits and
 * two misses, as Agresti and Coull do. A mean of only zeros, or ones, may be such a rate too. */
static void add_figure(errors *all, mc_mean figure, int values, bool is_rate)
{
    double needed = values_for_mean(figure.skewness);
    if (is_rate || (figure.mcse == 0 && (figure.mean == 0 || figure.mean == 1))) {
        double trials = figure.mcse > 0
                            ? round(figure.mean * (1 - figure.mean) / (figure.mcse * figure.mcse))
                            : values;
        double rate = (figure.mean * trials + 2) / (trials + 4), variance = rate * (1 - rate);
        figure.mcse = sqrt(variance / trials);
        needed = trials_for_rate(variance);
    }
    all->largest = fmax(all->largest, values < 2 ? INFINITY : figure.mcse);
    all->is_premature |= values < fmax(needed, FEWEST_VALUES);
}

static void add_comparisons(errors *all, const mc_node *name, const mc_rows *rows)
{
    const mc_schema *schema = &mc_schemas[MC_COMPARISONS];
    const mc_comparison_figure *column = mc_comparison_figures;
    while (column->name && !mc_node_is(name, column->name))
        column++;
    for (int i = 0; column->name && i < mc_rows_count(rows, MC_COMPARISONS); i++) {
        const mc_comparison_row *row = mc_rows_at(rows, MC_COMPARISONS, i);
        mc_mean figure = {mc_column_get(mc_schema_find(schema, column->name), row).real,
                          mc_column_get(mc_schema_find(schema, column->error_name), row).real,
                          row->difference_skewness};
        add_figure(all, figure, row->pairs, column->is_rate);
    }
}

static errors errors_of(const mc_node *name, const mc_rows *rows)
{
    errors all = {NAN};
    bool is_of_measures = false;
    for (int i = 0; i < mc_rows_count(rows, MC_SUMMARIES); i++) {
        const mc_summary_row *row = mc_rows_at(rows, MC_SUMMARIES, i);
        if (!mc_node_is(name, row->name))
            continue;
        is_of_measures |= !*row->estimand;
        add_figure(&all, row->figure, row->replications,
                   *row->estimand && mc_measure_is_rate(mc_estimate_measure(row->name)));
    }
    /* A method without a sound fit may yet turn out to have a measure of its own by that name. */
    for (int i = 0; is_of_measures && i < mc_rows_count(rows, MC_ACCURACY); i++) {
        const mc_accuracy_row *row = mc_rows_at(rows, MC_ACCURACY, i);
        all.largest = row->failed + row->diverged == row->replications ? INFINITY : all.largest;
    }
    add_comparisons(&all, name, rows);
    return all;
}

void mc_precision_add(const mc_study *study, int replications, bool has_stopped, mc_rows *summaries)
{
    for (int i = 0; i < study->targets; i++) {
        const mc_precision_target *target = &study->target[i];
        double largest = errors_of(target->key, summaries).largest;
        mc_rows_add(summaries, MC_PRECISION,
                    &(mc_precision_row){target->key->text, target->mcse, largest, replications,
                                        has_stopped && largest <= target->mcse});
    }
}

/* A target that no method of the scenario has is passed over, but one at least must be met. */
static bool meets_targets(const mc_results *results, int scenario, int replications)
{
    const mc_study *study = results->study;
    g_autoptr(mc_scenario_totals) totals = mc_scenario_totals_new(study, scenario, replications);
    for (g_auto(mc_walk) at = mc_walk_start(results, (mc_span){scenario, 1, replications});
         mc_walk_next_block(&at);)
        mc_scenario_totals_add(totals, &at);
    g_autoptr(mc_rows) summaries = mc_rows_new();
    mc_scenario_totals_finish(totals, summaries);
    int met = 0;
    for (int i = 0; i < study->targets; i++) {
        errors found = errors_of(study->target[i].key, summaries);
        if (found.is_premature || found.largest > study->target[i].mcse)
            return false;
        met += !isnan(found.largest);
    }
    return met > 0;
}

static bool is_complete(const mc_results *results, mc_span span)
{
    int missing = span.last - span.first + 1;
    for (g_auto(mc_walk) at = mc_walk_start(results, span); mc_walk_next_block(&at);)
        missing -= at.state.is_complete ? at.block.count : 0;
    return missing == 0;
}

void mc_stopping_rule_advance(mc_stopping_rule *rule, const mc_results *results, int scenario)
{
    const mc_study *study = results->study;
    while (!rule->has_stopped) {
        rule->checkpoint = MIN(checkpoint_after(rule->passed), study->replications);
        if (!is_complete(results, (mc_span){scenario, rule->passed + 1, rule->checkpoint}))
            return;
        rule->passed = rule->checkpoint;
        rule->has_stopped = rule->checkpoint == study->replications ||
                            meets_targets(results, scenario, rule->checkpoint);
    }
}
