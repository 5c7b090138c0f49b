/* A network together with the standardisation of its data: doubles in, doubles out. */
#pragma once

#include "worker/data/scale.h"
#include "worker/network/pruning.h"
#include "worker/network/tools.h"
#include "worker/network/trainer.h"

typedef struct {
    int inputs;
    mc_scale *scale; /* of each input, then of the target */
    mc_network *network;
} mc_model;

/* Takes the scales from the training rows, and draws the first weights. `x` is [row][input]. */
mc_model *mc_model_new(const mc_widths *widths, const mc_training *training, const double *x,
                       const double *y, int rows, int inputs, mc_key key);
void mc_model_free(mc_model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_model, mc_model_free)

/* Standardised rows. `y` may be NULL. */
mc_examples *mc_standardised_examples(const mc_scale *scale, int inputs, const double *x,
                                      const double *y, int rows);

/* Returns the epochs that it ran: fewer than asked if it diverged or was cancelled. `sparsity` may
 * be NULL. */
int mc_model_train(mc_model *model, const mc_tools *tools, const mc_examples *examples,
                   const mc_training *training, const mc_sparsity *sparsity, mc_key key,
                   bool *diverged);

/* `dead_units` may be NULL. */
void mc_model_predict(const mc_model *model, const mc_kernel *kernel, const mc_examples *examples,
                      double *predicted, int *dead_units);
