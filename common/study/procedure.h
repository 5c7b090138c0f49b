/* A method of a study that estimates: a named procedure, with its true values and its columns. */
#pragma once

#include "common/settings/procedure_spec.h"
#include "common/study/source.h"

/* Positions count through the source's inputs, and go on through its derived columns. */
typedef struct {
    int count;
    int *position;
    const char **name; /* up to a NULL */
} mc_column_list;

typedef struct {
    const char *name;
    const mc_node *column; /* that estimates it */
    const mc_node *truth;  /* its formula, or NULL if it is unknown */
} mc_estimand;

typedef struct {
    const char *name;
    mc_procedure_spec spec;
    int estimands;
    mc_estimand *estimand;
    /* Binding sets the rest. These are among the derived columns, or are MC_NO_COLUMN. */
    int cluster, absorb;
    int *truth; /* of each estimand */
    mc_column_list inputs, instruments;
    mc_column_list formulas[MC_ROLES][MC_ARMS]; /* for the learners that are formulas */
    int *estimated;      /* each estimand's place in `inputs`, or MC_NO_COLUMN for the intercept */
    bool *is_endogenous; /* for each of `inputs` */
} mc_procedure;

/* Reads a completed method whose vary values are filled in. The node's document owns the result. */
mc_procedure *mc_procedure_read(const mc_catalogue *catalogue, const char *name,
                                const mc_node *node, const mc_source *source,
                                mc_setting_scope scope, GError **error);

static inline mc_objective mc_procedure_objective(const mc_procedure *procedure,
                                                  const mc_source *source)
{
    return (procedure->spec.stated.place ? procedure->spec.stated : source->stated).objective;
}

/* Binding has two steps. The first asks the source for columns, before that is bound itself. */
void mc_procedure_derive(mc_procedure *procedure, mc_derived_columns *derived);
bool mc_procedure_bind(mc_procedure *procedure, const mc_scenario *scenario, GError **error);
