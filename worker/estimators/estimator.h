/* The estimators. A new one is a file here and a line in estimator.c. */
#pragma once

#include "common/random/stream.h"
#include "common/study/study.h"
#include "common/table/schema.h"
#include "worker/network/tools.h"

/* One fully specified model that a selector can try. */
typedef struct {
    int number; /* from 1 */
    const mc_variant *variant;
    const char *widths;     /* "" if it has none */
    const char *settings;   /* as the tables show them */
    const char *value_name; /* of a number that the estimator works out or chooses; or NULL */
    double value;
} mc_candidate;

/* Asks for the candidates that one variant stands for. */
typedef struct {
    const mc_variant *variant;
    const mc_scenario *scenario;
    int inputs; /* that the method sees */
    mc_key key;
    const mc_tools *tools;
    GArray *candidates;
    GPtrArray *warnings; /* NULL unless the study is being reviewed */
} mc_proposal;

/* Copies the widths. */
void mc_proposal_add(mc_proposal *proposal, const char *widths);
void mc_proposal_add_value(mc_proposal *proposal, const char *widths, const char *name,
                           double value);
void mc_proposal_warn(mc_proposal *proposal, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* An array of mc_candidate that owns their text. */
GArray *mc_candidates_new(void);

/* All that a fit may know. The test rows' targets are not here. */
typedef struct {
    const mc_candidate *candidate;
    int train, test, inputs;
    const double *x; /* [row][input]: the training rows, then the test rows */
    const double *y; /* of the training rows */
    mc_key key;
    const mc_tools *tools;
    bool is_trial;               /* then the training rows need no predictions, if they are dear */
    const mc_scenario *scenario; /* for the names */
    const int *column;           /* of each input, among the scenario's */
} mc_fit_request;

typedef struct {
    mc_status status;
    char message[MC_MAX_MESSAGE_BYTES + 1];
    double *predicted; /* for every row of the request, training rows first */
    bool skipped_training_rows;
    double parameters, flops;
    int dead_units;
} mc_fit;

void mc_fit_give_up(mc_fit *fit, mc_status status, const char *format, ...) G_GNUC_PRINTF(3, 4);

typedef struct {
    mc_member member;
    /* NULL for one plain candidate. It fails only while the study is being reviewed. */
    bool (*propose)(mc_proposal *proposal, GError **error);
    /* The caller looks for collapsed and non-finite predictions. */
    void (*fit)(const mc_fit_request *request, mc_fit *fit);
} mc_estimator;

const mc_member *mc_estimator_at(int index);

static inline const mc_estimator *mc_estimator_of(const mc_method *method)
{
    return (const mc_estimator *)method->estimator;
}
