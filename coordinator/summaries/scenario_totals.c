#include "coordinator/summaries/scenario_totals.h"

#include "coordinator/summaries/method_totals.h"
#include "coordinator/summaries/pairs.h"
#include "coordinator/summaries/pivots.h"

#include <string.h>

struct mc_scenario_totals {
    const mc_scenario *scenario;
    GPtrArray *methods, *pairs; /* the totals of those that run in the scenario */
    mc_rows *failures;
};

mc_scenario_totals *mc_scenario_totals_new(const mc_study *study, int s, int expected)
{
    const mc_scenario *scenario = &study->scenario[s];
    mc_scenario_totals *totals = g_new(mc_scenario_totals, 1);
    *totals = (mc_scenario_totals){
        scenario, g_ptr_array_new_with_free_func((GDestroyNotify)mc_method_totals_free),
        g_ptr_array_new_with_free_func((GDestroyNotify)mc_pair_totals_free), mc_rows_new()};
    for (int m = 0; m < mc_names_count(study->methods); m++)
        if (scenario->method[m])
            g_ptr_array_add(totals->methods,
                            mc_method_totals_new(scenario->method[m], scenario, expected));
    for (int c = 0; c < mc_names_count(study->comparisons); c++)
        if (scenario->comparison[c])
            g_ptr_array_add(totals->pairs, mc_pair_totals_new(scenario->comparison[c], scenario));
    return totals;
}

void mc_scenario_totals_free(mc_scenario_totals *totals)
{
    if (!totals)
        return;
    g_ptr_array_unref(totals->methods);
    g_ptr_array_unref(totals->pairs);
    mc_rows_free(totals->failures);
    g_free(totals);
}

static void add_failure(mc_scenario_totals *totals, mc_failure_row failure)
{
    const mc_failure_row *known = mc_rows_at(totals->failures, MC_FAILURES, 0);
    int count = mc_rows_count(totals->failures, MC_FAILURES);
    for (int i = 0; i < count; i++)
        if (strcmp(known[i].message, failure.message) == 0)
            return;
    if (count < MC_MOST_FAILURES_LISTED)
        mc_rows_add(totals->failures, MC_FAILURES, &failure);
}

void mc_scenario_totals_add(mc_scenario_totals *totals, mc_walk *at)
{
    const mc_rows *rows = at->rows;
    int replication = at->item.replication;
    for (int i = 0; i < mc_rows_count(rows, MC_ESTIMATES); i++) {
        const mc_estimate_row *row = mc_rows_at(rows, MC_ESTIMATES, i);
        if (row->status == MC_FIT_FAILED)
            add_failure(totals, (mc_failure_row){row->method, replication, row->message});
    }
    for (int i = 0; i < mc_rows_count(rows, MC_FITS); i++) {
        const mc_fit_row *row = mc_rows_at(rows, MC_FITS, i);
        if (row->status == MC_FIT_FAILED)
            add_failure(totals, (mc_failure_row){row->method, replication, row->message});
    }
    for (guint m = 0; m < totals->methods->len; m++)
        mc_method_totals_find(totals->methods->pdata[m], rows, at->block.count);
    do {
        for (guint m = 0; m < totals->methods->len; m++)
            mc_method_totals_add(totals->methods->pdata[m]);
        for (guint c = 0; c < totals->pairs->len; c++)
            mc_pair_totals_add(totals->pairs->pdata[c], rows);
    } while (mc_walk_next_item(at));
}

void mc_scenario_totals_finish(mc_scenario_totals *totals, mc_rows *rows)
{
    const mc_shape *shape = &totals->scenario->shape;
    mc_rows_add(rows, MC_SCENARIOS,
                &(mc_scenario_row){shape->inputs, shape->train, shape->test, shape->sampling});
    for (guint m = 0; m < totals->methods->len; m++)
        mc_method_totals_finish(totals->methods->pdata[m], rows);
    mc_pivots_fill(rows);
    for (guint c = 0; c < totals->pairs->len; c++) {
        mc_comparison_row row = mc_pair_totals_finish(totals->pairs->pdata[c]);
        mc_rows_add(rows, MC_COMPARISONS, &row);
    }
    for (int i = 0; i < mc_rows_count(totals->failures, MC_FAILURES); i++)
        mc_rows_add(rows, MC_FAILURES, mc_rows_at(totals->failures, MC_FAILURES, i));
}
