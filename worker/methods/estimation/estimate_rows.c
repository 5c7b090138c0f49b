#include "worker/methods/estimation/estimate_rows.h"

#include "worker/measures/registry.h"

#include <string.h>

void mc_estimates_name_summaries(G_GNUC_UNUSED const mc_method *method,
                                 G_GNUC_UNUSED const mc_scenario *scenario, mc_names *names)
{
    for (const mc_measure *const *measure = mc_estimate_measures; *measure; measure++)
        mc_names_add(names, (*measure)->name);
}

double mc_method_row_bytes(const mc_method *method, mc_table table)
{
    enum { BYTES_OF_OTHER_TEXT = 12 };
    return mc_row_bytes(table) + (double)strlen(method->name) + BYTES_OF_OTHER_TEXT;
}

double mc_estimates_bytes(const mc_method *method)
{
    return MAX(method->estimands, 1) * mc_method_row_bytes(method, MC_ESTIMATES);
}
