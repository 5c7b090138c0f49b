#include "worker/methods/own_measures.h"

#include "worker/measures/registry.h"

void mc_own_measure_emit(const mc_work *work, mc_measure_row row)
{
    const mc_measure *ours = mc_fit_measure(row.measure);
    bool is_taken =
        ours && (ours->is_of_every_fit || g_strv_contains(work->method->measures, row.measure));
    g_autofree char *renamed = is_taken ? g_strconcat(row.measure, "_", NULL) : NULL;
    row.measure = is_taken ? renamed : row.measure;
    mc_work_emit(work, MC_MEASURES, &row);
}

void mc_own_measures_emit(const mc_work *work, const GArray *measures)
{
    for (guint i = 0; measures && i < measures->len; i++) {
        const mc_named_value *own = &g_array_index(measures, mc_named_value, i);
        mc_own_measure_emit(work, (mc_measure_row){work->method->name, own->name, own->value});
    }
}
