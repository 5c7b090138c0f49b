#include "worker/planning/footprint.h"

#include <math.h>

/* A regression has up to six copies of its columns, and each prediction of a nuisance is a row. */
static double procedure_bytes(const mc_procedure *procedure, double rows)
{
    enum { COPIES = 6 };
    double columns = 2.0 + procedure->inputs.count + procedure->instruments.count;
    return COPIES * rows * columns * sizeof(double) +
           2 * rows * procedure->spec.nuisances_a_row * sizeof(mc_nuisance_row);
}

double mc_footprint_of_scenario(mc_workspace *workspace, int s)
{
    const mc_scenario *scenario = &workspace->study->scenario[s];
    double rows = (double)scenario->shape.train + scenario->shape.test;
    double kept = rows * (scenario->shape.inputs + scenario->derived.count + 3) * sizeof(double),
           largest_fit = 0;
    for (int m = 0; m < mc_names_count(workspace->study->methods); m++) {
        const mc_method *method = scenario->method[m];
        if (scenario->procedure[m])
            largest_fit =
                fmax(largest_fit, procedure_bytes(scenario->procedure[m], scenario->shape.train));
        if (!method)
            continue;
        kept += rows * sizeof(double); /* its predictions, for the tests */
        const GArray *candidates =
            mc_workspace_candidates(workspace, (mc_work_item){s, 1}, m)->candidates;
        for (guint c = 0; c < candidates->len; c++)
            largest_fit = fmax(largest_fit,
                               mc_learner_bytes(&g_array_index(candidates, mc_candidate, c).learner,
                                                rows, method->inputs));
    }
    return kept + largest_fit;
}

double mc_footprint_of_study(const mc_study *study)
{
    g_autoptr(mc_workspace) workspace = mc_workspace_new(study, NULL, NULL);
    double largest = 0;
    for (int s = 0; s < study->scenarios; s++)
        largest = fmax(largest, mc_footprint_of_scenario(workspace, s));
    return largest;
}
