/* One model fitted to a user's rows. The command `fit` and libnetcarlo both take these steps, in
 * this order, and so they give the same bits. */
#pragma once

#include "worker/learning/candidates.h"
#include "worker/learning/cross_fit.h"
#include "worker/model_file/model_file.h"

/* The learner fitted to all rows, and cross-validated as a whole beside the linear model of its
 * objective. It owns all that it points to. */
typedef struct {
    mc_fit fit;
    mc_data_copy ordered; /* the rows, in the order of the predictions */
    /* Both are empty without folds, and `linear` also if the learner is that linear model. */
    mc_cross_fit_result own, linear;
} mc_assessment;

typedef struct {
    mc_node *keys; /* as the user gave them, and later with their defaults */
    mc_log log;
    const mc_kernel *kernel;
    int kind, folds, threads;
    guint64 seed;
    mc_frame_request request; /* which columns to use, and how to read them */
    mc_data data;
    GArray *candidates;  /* There is only one. */
    double interval;     /* its level, or 0 for none */
    mc_context *context; /* which it borrows while it runs */
    mc_assessment assessment;
    mc_model_file model; /* It borrows from the assessment, the frame and the keys. */
} mc_fitting;

/* Reads the keys. Clear the fitting even if this fails. */
bool mc_fitting_start(mc_fitting *fitting, mc_node *keys, mc_log log, GError **error);

/* Takes the rows that were read for its request, and checks that the learner suits them. `name`
 * says in messages where they came from. */
bool mc_fitting_prepare(mc_fitting *fitting, const mc_frame *frame, const char *name,
                        GError **error);

/* Does the work. The caller sets only the context's threads, progress and cancellation. Its
 * progress adds up to mc_fitting_count. */
void mc_fitting_run(mc_fitting *fitting, mc_context *context);

/* Fails if the fit gave no model, and warns of what is doubtful. */
bool mc_fitting_finish(mc_fitting *fitting, GError **error);

void mc_fitting_clear(mc_fitting *fitting);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_fitting, mc_fitting_clear)

static inline int mc_fitting_count(const mc_fitting *fitting)
{
    return fitting->folds + 1;
}

static inline const mc_learner *mc_fitting_learner(const mc_fitting *fitting)
{
    return &g_array_index(fitting->candidates, mc_candidate, 0).learner;
}
