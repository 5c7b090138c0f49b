/* A fitted model, from doubles to doubles. In standardised units it is a linear part plus a
 * weighted sum of networks that have the same widths. Either may be absent. */
#pragma once

#include "common/data/dataset.h"
#include "common/statistics/scale.h"
#include "worker/network/trainer.h"

typedef struct {
    int inputs;
    mc_scale *scale; /* of each input, then of the target */
    double *slopes;
    GPtrArray *networks;
    GArray *shares; /* a double for each network */
} mc_model;

/* A new model predicts the target's center. The first function takes the scales over, and the
 * second works them out from the rows. */
mc_model *mc_model_new(int inputs, mc_scale *scale);
mc_model *mc_model_for(mc_data train, mc_standardize standardize);
void mc_model_free(mc_model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_model, mc_model_free)

/* Takes the network over. */
void mc_model_add(mc_model *model, mc_network *network, double share);

void mc_model_predict(const mc_model *model, const mc_kernel *kernel, mc_data data,
                      double *predicted);

/* These two count only the values that are not zero. */
int mc_model_slopes(const mc_model *model);
double mc_model_parameters(const mc_model *model);

/* Counts the flops to predict one row. */
double mc_model_flops_to_predict(const mc_model *model);

/* Returns the rows in standardised units, for the caller to free. Absent targets become 0. */
mc_examples *mc_standardised_examples(const mc_scale *scale, mc_data data);

/* The scale of each input, and then that of the target. Release them with g_free. */
mc_scale *mc_scales_of(mc_data data);
