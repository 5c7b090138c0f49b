/* A compiled formula. Only this module knows muparser. One thread uses a formula at a time. */
#pragma once

#include "common/random/stream.h"
#include "common/yaml/node.h"

typedef struct mc_formula mc_formula;

/* Where a name's value will be found, or NULL with an error that leaves out the place. */
typedef double *mc_formula_binder(const char *name, void *context, GError **error);

/* Draws come from `stream`, which must be open; if it is NULL they are refused. */
mc_formula *mc_formula_new(const mc_node *text, mc_formula_binder *bind, void *context,
                           mc_stream *stream, GError **error);
void mc_formula_free(mc_formula *formula);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_formula, mc_formula_free)

double mc_formula_value(mc_formula *formula);
