#include "worker/procedures/procedure.h"

extern const mc_procedure_type mc_procedure_regression, mc_procedure_dml, mc_procedure_external;

static const mc_procedure_type *const types[] = {&mc_procedure_regression, &mc_procedure_dml,
                                                 &mc_procedure_external, NULL};

const mc_procedure_type *mc_procedure_type_of(const mc_procedure_spec *spec)
{
    return types[spec->kind];
}

const mc_procedure_plugin *mc_procedure_plugin_at(int index)
{
    return types[index] ? &types[index]->plugin : NULL;
}

bool mc_procedure_check_target(mc_data rows, const int *number, GError **error)
{
    if (rows.class_names && rows.class_names[2])
        return mc_refuse(error,
                         "the target has %u classes, and this method takes a number or two classes",
                         g_strv_length((char **)rows.class_names));
    int row = mc_data_unfit_target(rows);
    return row < 0 ||
           mc_refuse(error, "%s is %g in row %d, and `objective: %s` needs %s", rows.target_name,
                     rows.y[row], number[row], mc_objective_name_at((int)rows.objective.kind),
                     rows.objective.kind == MC_POISSON ? "counts that are not negative" : "0 or 1");
}

bool mc_procedure_check_clusters(mc_labels cluster, int fewest, GError **error)
{
    return cluster.count == 0 || cluster.count >= fewest ||
           mc_refuse(error, "too few clusters: the rows have %d, and this needs at least %d",
                     cluster.count, fewest);
}
