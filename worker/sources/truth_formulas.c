#include "worker/sources/truth_formulas.h"

#include "common/base/limits.h"
#include "worker/formula/formula.h"

#include <string.h>

/* Summing the differences from the first row keeps a nearly constant truth accurate. Most truths
 * are constant, and then equal themselves when shifted by a row. */
static double average(const double *values, const size_t *order, size_t rows)
{
    double first = rows ? values[order ? order[0] : 0] : NAN, sum = 0;
    bool is_constant =
        isfinite(first) && memcmp(values, values + 1, (rows - 1) * sizeof first) == 0;
    for (size_t row = 0; !is_constant && row < rows; row++)
        sum += values[order ? order[row] : row] - first;
    return isfinite(sum) ? first + sum / (double)rows : NAN;
}

/* Returns whether a row counts, and sets its own truth. A row without a `by` is of no point, and
 * one whose condition is missing leaves the truth unknown. */
static bool truth_of_row(const mc_truth_rule *rule, mc_truth_columns columns, size_t row,
                         mc_truth *own)
{
    const double *where = columns.of[MC_TRUTH_WHERE], *by = columns.of[MC_TRUTH_BY];
    *own = (mc_truth){rule->estimand, by ? by[row] + 0.0 : rule->index,
                      where && isnan(where[row]) ? NAN : columns.of[MC_TRUTH_MEAN][row]};
    return (!where || where[row] != 0) && (!by || isfinite(by[row]));
}

static int by_index(gconstpointer left, gconstpointer right)
{
    return mc_index_compare(((const mc_truth *)left)->index, ((const mc_truth *)right)->index);
}

void mc_truths_add(GArray *truths, const mc_truth_rule *rule, mc_truth_columns columns)
{
    g_assert(columns.of[MC_TRUTH_MEAN]);
    mc_truth own = {rule->estimand, rule->index};
    if (!columns.of[MC_TRUTH_WHERE] && !columns.of[MC_TRUTH_BY]) {
        own.value = average(columns.of[MC_TRUTH_MEAN], columns.order, columns.rows);
        g_array_append_val(truths, own);
        return;
    }
    g_autoptr(GArray) rows = mc_truths_new();
    for (size_t i = 0; i < columns.rows; i++)
        if (truth_of_row(rule, columns, columns.order ? columns.order[i] : i, &own))
            g_array_append_val(rows, own);
    if (columns.of[MC_TRUTH_BY])
        g_array_sort(rows, by_index); /* The sort is stable. */
    g_autofree double *values = g_new(double, rows->len);
    for (guint row = 0; row < rows->len;) {
        size_t count = 0;
        own = g_array_index(rows, mc_truth, row);
        while (row < rows->len && by_index(&own, &g_array_index(rows, mc_truth, row)) == 0)
            values[count++] = g_array_index(rows, mc_truth, row++).value;
        own.value = average(values, NULL, count);
        g_array_append_val(truths, own);
    }
}

GArray *mc_truths_of_constants(const mc_source *source, const mc_vary_point *point)
{
    g_autoptr(GArray) truths = mc_truths_new();
    for (int r = 0; r < source->truth_rules; r++) {
        const mc_truth_rule *rule = &source->truth_rule[r];
        double value[MC_TRUTH_PARTS];
        mc_truth_columns columns = {.rows = 1};
        for (int part = 0; part < MC_TRUTH_PARTS; part++) {
            if (!rule->formula[part])
                continue;
            if (!mc_vary_formula_evaluate(rule->formula[part], point, &value[part], NULL))
                return NULL;
            columns.of[part] = &value[part];
        }
        mc_truths_add(truths, rule, columns);
    }
    return mc_document_adopt(source->node->document, g_steal_pointer(&truths),
                             (GDestroyNotify)g_array_unref);
}

static bool is_wanted(const mc_truth_rule *rule, const mc_method *method, const mc_source *source)
{
    return mc_method_estimand(method, source->estimands->key[rule->estimand]->text);
}

void mc_truths_request(const mc_method *method, mc_scenario *scenario)
{
    const mc_source *source = scenario->source;
    for (int r = 0; r < source->truth_rules; r++) {
        mc_truth_rule *rule = &source->truth_rule[r];
        for (int part = 0; part < MC_TRUTH_PARTS && is_wanted(rule, method, source); part++)
            if (rule->formula[part])
                rule->derived[part] = mc_derived_add(
                    &scenario->derived, (mc_derived_column){rule->formula[part], MC_FOR_TRUTH});
    }
}

static bool check_rows(const mc_truth_rule *rule, mc_truth_columns columns, const mc_sample *sample,
                       GError **error)
{
    for (size_t row = 0; row < columns.rows; row++) {
        mc_truth own;
        if (!truth_of_row(rule, columns, row, &own) || fabs(own.value) <= MC_MAX_MAGNITUDE)
            continue;
        const double *where = columns.of[MC_TRUTH_WHERE];
        int part = where && isnan(where[row]) ? MC_TRUTH_WHERE : MC_TRUTH_MEAN;
        return mc_fail(error,
                       "%.60s has no finite value in row %d; look for a missing value, or a "
                       "function outside its domain",
                       rule->formula[part]->text, mc_sample_place(sample, sample->number[row]));
    }
    return true;
}

bool mc_truths_add_derived(GArray *truths, const mc_method *method, const mc_source *source,
                           const mc_sample *sample, GError **error)
{
    if (source->truth_rules == 0)
        return true;
    size_t rows = (size_t)mc_sample_procedure_rows(sample, source);
    size_t stride = (size_t)sample->train + (size_t)sample->test;
    g_autofree size_t *order = mc_sample_own_order(sample, rows);
    bool are_finite = true;
    for (int r = 0; r < source->truth_rules; r++) {
        const mc_truth_rule *rule = &source->truth_rule[r];
        if (!is_wanted(rule, method, source))
            continue;
        mc_truth_columns columns = {.rows = rows, .order = order};
        for (int part = 0; part < MC_TRUTH_PARTS; part++)
            if (rule->formula[part])
                columns.of[part] = sample->derived + (size_t)rule->derived[part] * stride;
        guint first = truths->len;
        mc_truths_add(truths, rule, columns);
        for (guint t = first; t < truths->len && are_finite; t++)
            are_finite = fabs(g_array_index(truths, mc_truth, t).value) <= MC_MAX_MAGNITUDE ||
                         check_rows(rule, columns, sample, error);
    }
    return are_finite;
}
