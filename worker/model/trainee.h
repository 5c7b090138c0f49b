/* Networks that are trained from start to finish, and how each turned out. */
#pragma once

#include "common/schema/schema.h"
#include "worker/network/pruning.h"
#include "worker/network/trainer.h"
#include "worker/tools/tools.h"

typedef struct {
    const mc_widths *widths;
    const mc_examples *examples;
    mc_training training;
    const mc_sparsity *sparsity; /* NULL for a dense network */
    mc_key key;
    /* The outcome: */
    mc_network *network;
    mc_status status;
    int epochs, dead_units;
    double mse; /* on the examples */
    double flops;
} mc_trainee;

/* An array of mc_trainee that frees the networks which are not taken from it. */
GArray *mc_trainees_new(void);

static inline mc_trainee *mc_trainee_at(const GArray *trainees, guint index)
{
    return &g_array_index(trainees, mc_trainee, index);
}

/* Trains them all, and returns the flops. They are this share of the work of a fit. */
double mc_trainees_train(GArray *trainees, const mc_tools *tools, double share_of_fit);
