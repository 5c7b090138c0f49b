/* A predictor is what a learner makes of its training rows. It predicts the targets of any rows. */
#pragma once

#include "common/base/named_value.h"
#include "common/base/pairs.h"
#include "common/base/status.h"
#include "worker/context/context.h"
#include "worker/data/dataset.h"
#include "worker/model/model.h"

/* When a predictor is also asked for its own training rows, which show its training error and
 * whether it has collapsed. */
typedef enum {
    MC_TRAINING_ROWS_ALWAYS,
    MC_TRAINING_ROWS_EXCEPT_IN_TRIALS, /* for one whose predictions are slow */
    MC_TRAINING_ROWS_NEVER,
} mc_training_rows;

typedef struct {
    /* Fills `predicted` with a value for each row, for each output in turn. The
     * rows come without their targets. It returns false, with an error, only if it cannot run. */
    bool (*predict)(const void *state, mc_data rows, mc_context *context, double *predicted,
                    GError **error);
    void (*free)(void *state);
    mc_training_rows training_rows;
} mc_predictor_type;

typedef struct mc_predictor mc_predictor;

/* A prediction interval runs from center + below * spread to center + above * spread. */
typedef struct {
    double level;
    mc_predictor *center, *spread; /* which it owns. Without a spread, that is 1. */
    double below, above;
} mc_interval_rule;

typedef struct {
    double low, high;
} mc_interval_ends;

/* All that it takes to draw a network's first weights again. */
typedef struct {
    mc_init init;
    mc_key key;
} mc_network_start;

/* The model as it would have been, had training stopped after this many epochs. */
typedef struct {
    int epoch;
    mc_model *model;
} mc_past_model;

/* A learner sets `type` and `state`, or else calls mc_predictor_give_up. The other fields describe
 * the fit for /fits, and it may leave them as they start. */
struct mc_predictor {
    const mc_predictor_type *type;
    void *state; /* The predictor owns it. It must not point into the training rows. */
    /* mc_learner_fit sets `objective` and `fill`. */
    mc_objective objective;
    double *fill;               /* what stands in for each missing input, or NULL */
    mc_interval_rule *interval; /* from mc_interval_learner, or NULL */
    bool may_be_constant;       /* One value for all rows is then no sign of a collapse. */
    mc_status status;
    char message[MC_MAX_MESSAGE_BYTES + 1];
    mc_pairs *chosen;      /* what the fit itself chose, with the values as JSON; or NULL */
    GArray *measures;      /* of mc_named_value: any that it takes of itself; or NULL */
    GArray *own_intervals; /* of mc_interval_ends: any that its last predictions had; or NULL */
    GArray *starts;        /* of mc_network_start, for the networks of a plain ensemble; or NULL */
    GArray *history;   /* of mc_past_model, if the context asks and there are networks; or NULL */
    double parameters; /* starts as NaN */
    int dead_units;
    long double fit_flops; /* It is wide, so that the total is rounded only once. */
    double flops_a_row;    /* to predict */
};

/* It starts with the status ok, and cannot predict yet. */
mc_predictor *mc_predictor_new(void);
void mc_predictor_free(mc_predictor *predictor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_predictor, mc_predictor_free)

/* Sets the status and the message. An unsound fit is a recorded outcome, and not an error. */
void mc_predictor_give_up(mc_predictor *predictor, mc_status status, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Sets the message of a sound fit. */
void mc_predictor_note(mc_predictor *predictor, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Makes a model the predictor's state, and takes the model over. */
void mc_predictor_set_model(mc_predictor *predictor, mc_model *model);

/* Appends to the history, and takes the model over. */
void mc_predictor_remember(mc_predictor *predictor, int epoch, mc_model *model);

/* For a search among models: the outputs are the links of each in turn. It takes the array over. */
void mc_predictor_set_links_of(mc_predictor *predictor, GPtrArray *models);

/* Returns the model that the predictor owns, or NULL if it predicts in another way. */
mc_model *mc_predictor_model(const mc_predictor *predictor);

/* Returns rows as its model's networks get them, for the caller to free. */
mc_examples *mc_predictor_examples(const mc_predictor *predictor, mc_data rows);

/* Says in the message how many networks of an ensemble were unsound, if any were. */
void mc_predictor_note_left_out(mc_predictor *predictor, int unsound, int members);

/* Says in the message how many directions of the inputs a linear fit left out, if any. */
void mc_predictor_note_dropped(mc_predictor *predictor, int dropped, int inputs);

static inline int mc_predictor_outputs(const mc_predictor *predictor)
{
    return mc_objective_outputs(predictor->objective) + (predictor->interval ? 2 : 0);
}

/* Fills [output][row], where an interval adds its low and its high end as two more outputs. It
 * fails if the fit left no way to predict, or if a user's command fails. */
bool mc_predictor_predict(const mc_predictor *predictor, mc_data rows, mc_context *context,
                          double *predicted, GError **error);

/* Fills in the center and the spread of each row's interval. */
bool mc_interval_rule_locate(const mc_interval_rule *rule, mc_data rows, mc_context *context,
                             double *center, double *spread, GError **error);

/* For predictions that a user has made: fails unless they are probabilities, or means of counts,
 * where the objective asks for those. */
bool mc_predictions_check(mc_objective objective, const double *predicted, int rows,
                          GError **error);
