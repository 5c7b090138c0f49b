/* A test that one method is more accurate than another. */
#pragma once

#include "common/names/names.h"

typedef enum { MC_LOSS_SQUARED, MC_LOSS_ABSOLUTE, MC_LOSS_RISK, MC_LOSSES } mc_loss;

extern const char *const mc_loss_names[];

enum { MC_LAGS_AUTO = -1 };

typedef struct {
    const char *name;
    const mc_node *node;
    int method, baseline; /* positions among the study's methods */
    int loss;             /* mc_loss */
    int lags;
    bool small_sample;
    const char *facts;
} mc_comparison;

/* The default: the first method against each other one. */
mc_node *mc_comparisons_default(const mc_node *place, const mc_names *methods);

/* Checks the keys and the methods, writes in the defaults, and adds the name to `names`. */
bool mc_comparison_complete(mc_node *node, const mc_names *methods, mc_names *names,
                            GError **error);

/* Reads a completed comparison whose vary values are filled in. */
const mc_comparison *mc_comparison_read(const mc_node *node, const mc_names *methods,
                                        GError **error);
