/* An architecture: the widths of the hidden layers, from the inputs to the output. */
#pragma once

#include "common/base/limits.h"

#include <glib.h>
#include <stdbool.h>

typedef struct {
    int depth;
    int width[MC_MAX_DEPTH];
} mc_widths;

int mc_widths_size(const mc_widths *widths);

/* Counts the weights of the dense network, with those of the output unit. */
gint64 mc_widths_weights(const mc_widths *widths, int inputs);

/* Counts the weights and the biases. */
gint64 mc_widths_parameters(const mc_widths *widths, int inputs);

/* Returns text like "12-12-8-8", for the caller to free. */
char *mc_widths_to_text(const mc_widths *widths);

/* Reads positive widths separated by "-" or ",", within the limits on depth and size. */
bool mc_widths_from_text(const char *text, mc_widths *widths);

/* The same widths in no more room than they need, for long lists of candidates. */
typedef struct {
    int depth;
    int width[];
} mc_packed_widths;

/* Release the result with g_free. */
mc_packed_widths *mc_widths_pack(const mc_widths *widths);
mc_widths mc_widths_unpack(const mc_packed_widths *packed);
