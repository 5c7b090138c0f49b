/* A predictor is what a learner makes of its training rows. It predicts the targets of any rows. */
#pragma once

#include "common/base/named_value.h"
#include "common/base/pairs.h"
#include "common/base/status.h"
#include "common/data/dataset.h"
#include "worker/context/context.h"
#include "worker/model/model.h"

/* When a predictor is also asked for its own training rows, which show its training error and
 * whether it has collapsed. */
typedef enum {
    MC_TRAINING_ROWS_ALWAYS,
    MC_TRAINING_ROWS_EXCEPT_IN_TRIALS, /* for one whose predictions are slow */
    MC_TRAINING_ROWS_NEVER,
} mc_training_rows;

typedef struct {
    /* Fills `predicted` with a value for each row, and then for each further output in turn. The
     * rows come without their targets. It returns false, with an error, only if it cannot run. */
    bool (*predict)(const void *state, mc_data rows, mc_context *context, double *predicted,
                    GError **error);
    void (*free)(void *state);
    mc_training_rows training_rows;
} mc_predictor_type;

/* A learner sets `type` and `state`, or else calls mc_predictor_give_up. The other fields describe
 * the fit for /fits, and it may leave them as they start. */
typedef struct {
    const mc_predictor_type *type;
    void *state;  /* The predictor owns it. It must not point into the training rows. */
    double *fill; /* mc_learner_fit sets it to what stands in for each missing input, or NULL */
    mc_status status;
    char message[MC_MAX_MESSAGE_BYTES + 1];
    mc_pairs *chosen;  /* what the fit itself chose, with the values as JSON; or NULL */
    GArray *measures;  /* of mc_named_value: any that it takes of itself; or NULL */
    double parameters; /* starts as NaN */
    int dead_units;
    long double fit_flops; /* It is wide, so that the total is rounded only once. */
    double flops_a_row;    /* to predict */
} mc_predictor;

/* It starts with the status ok, and cannot predict yet. */
mc_predictor *mc_predictor_new(void);
void mc_predictor_free(mc_predictor *predictor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_predictor, mc_predictor_free)

/* Sets the status and the message. An unsound fit is a recorded outcome, and not an error. */
void mc_predictor_give_up(mc_predictor *predictor, mc_status status, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Makes a model the predictor's state, and takes the model over. */
void mc_predictor_set_model(mc_predictor *predictor, mc_model *model);

/* Returns the model that the predictor owns, or NULL if it predicts in another way. */
mc_model *mc_predictor_model(const mc_predictor *predictor);

/* Says in the message how many networks of an ensemble were unsound, if any were. */
void mc_predictor_note_left_out(mc_predictor *predictor, int unsound, int members);

/* Fails if the fit left no way to predict, or if a user's command fails. */
bool mc_predictor_predict(const mc_predictor *predictor, mc_data rows, mc_context *context,
                          double *predicted, GError **error);
