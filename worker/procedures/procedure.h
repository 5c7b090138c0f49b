/* A procedure turns named columns into estimates with standard errors. It knows nothing of studies.
 * A new kind is a file here and a line in procedure.c. */
#pragma once

#include "common/data/dataset.h"
#include "common/data/labels.h"
#include "common/random/stream.h"
#include "common/settings/procedure_spec.h"
#include "common/table/schema.h"
#include "worker/context/context.h"

/* All its parts have the same rows, in the order of time, and none has a missing value. */
typedef struct {
    mc_data rows;              /* the inputs and the target, with its objective */
    const int *number;         /* of each row, rising */
    const bool *is_endogenous; /* for each input */
    mc_data instruments;       /* without a target */
    mc_labels cluster, absorbed, group;
    mc_data formulas[MC_ROLES][MC_ARMS]; /* the inputs of the learners that are formulas */
} mc_procedure_data;

/* One procedure on one sample. It borrows its parts. */
typedef struct {
    const mc_procedure_spec *spec;
    mc_procedure_data data;
    const int *estimated;     /* the input of each estimand, or MC_NO_COLUMN for the intercept */
    const double *hypothesis; /* of each estimand */
    /* Fits draw from the first key. Splits and resamples draw from the second, which all the
     * procedures of a sample share, so that their results are paired. */
    mc_key key, shared_key;
    mc_context *context;
    GArray *nuisances; /* of mc_nuisance_row: those of all its parts, once they are fitted */
} mc_estimation;

typedef struct {
    mc_estimate *estimate; /* for each estimand, whose truth is left as it is */
    GString *note;         /* what the user should know of sound estimates */
    GArray *measures;      /* of mc_named_value: any that it takes of itself */
} mc_estimates;

typedef struct {
    mc_procedure_plugin plugin;
    /* Refuses data whose kind does not suit the settings, whatever the draw. `before_run` asks for
     * warnings and for checks that are slow. The other two are given only data that have passed. */
    bool (*check)(const mc_estimation *job, bool before_run, GError **error);
    /* Appends the rows of one of the specification's parts, from 1, to an array of
     * mc_nuisance_row, and leaves their method unset. A kind without parts has none. */
    bool (*fit_part)(const mc_estimation *job, int part, GArray *nuisances, GError **error);
    /* A failure is that of this sample, and its message becomes that of the estimates. */
    bool (*estimate)(const mc_estimation *job, mc_estimates *result, GError **error);
} mc_procedure_type;

const mc_procedure_type *mc_procedure_type_of(const mc_procedure_spec *spec);
const mc_procedure_plugin *mc_procedure_plugin_at(int index);

/* Refuses a target that is no number, or that the objective cannot have. */
bool mc_procedure_check_target(mc_data rows, const int *number, GError **error);

/* Refuses fewer clusters than these, where there are clusters. */
bool mc_procedure_check_clusters(mc_labels cluster, int fewest, GError **error);
