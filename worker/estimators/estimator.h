/* The estimators. A new one is a file here and a line in estimator.c. */
#pragma once

#include "common/random/stream.h"
#include "common/schema/schema.h"
#include "common/study/study.h"
#include "worker/model/model.h"
#include "worker/tools/tools.h"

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
    mc_data train, test;
    mc_key key;
    const mc_tools *tools;
    bool is_trial;               /* then the training rows need no predictions, if they are dear */
    double epoch_share;          /* below 1 in a trial that is cut short */
    const mc_scenario *scenario; /* for the names */
    const int *column;           /* of each input, among the scenario's */
} mc_fit_request;

typedef struct {
    mc_status status;
    char message[MC_MAX_MESSAGE_BYTES + 1];
    char chosen[100];           /* what the fit itself chose, as members of a JSON object */
    mc_model *model;            /* if it makes one, the predictions come from that */
    double *fitted, *predicted; /* for the training rows and the test rows */
    bool skipped_training_rows;
    double parameters, flops;
    int dead_units;
} mc_fit;

/* A fit with room for its predictions, and nothing in it. */
mc_fit mc_fit_start(const mc_fit_request *request);
void mc_fit_clear(mc_fit *fit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_fit, mc_fit_clear)

void mc_fit_give_up(mc_fit *fit, mc_status status, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Says so in the message, if any member of an ensemble was unsound. */
void mc_fit_note_left_out(mc_fit *fit, int unsound, int members);

typedef struct {
    mc_member member;
    /* NULL for one plain candidate. It fails only while the study is being reviewed. */
    bool (*propose)(mc_proposal *proposal, GError **error);
    void (*fit)(const mc_fit_request *request, mc_fit *fit);
    /* The memory of a fit, besides two copies of its rows; NULL if that is little. */
    double (*own_bytes)(const mc_candidate *candidate, double rows, int inputs);
    /* Its settings start with an mc_training, and its candidates have widths. */
    bool trains_by_keys;
} mc_estimator;

const mc_member *mc_estimator_at(int index);

/* Those whose models can be saved. */
extern const mc_estimator mc_estimator_auto, mc_estimator_network, mc_estimator_ols;

static inline const mc_estimator *mc_estimator_of(const mc_method *method)
{
    return (const mc_estimator *)method->estimator;
}

/* Appends the variant's candidates to the proposal's. */
bool mc_estimator_propose(const mc_estimator *estimator, mc_proposal *proposal, GError **error);

/* The memory of this many of the candidate's networks, while one of them trains. */
double mc_candidate_network_bytes(const mc_candidate *candidate, int inputs, int networks);

/* About the memory that a fit takes, with its own copy of the rows. */
double mc_estimator_bytes(const mc_estimator *estimator, const mc_candidate *candidate, double rows,
                          int inputs);

/* Fits and predicts, and looks for collapsed and non-finite predictions. */
mc_fit mc_estimator_fit(const mc_estimator *estimator, const mc_fit_request *request);
