/* A generated source's formulas, compiled and wired to each other, to their lags and to the vary
 * values. One thread runs a generator at a time. */
#pragma once

#include "common/random/stream.h"
#include "common/study/vary.h"

typedef struct {
    const char *name;
    const mc_node *key, *formula;
    int previous; /* the variable that `previous` means, or -1 */
} mc_variable;

typedef struct {
    int train, test, burn_in;
    /* In the order in which they run: `let`, the inputs, the mean, the noise. */
    mc_variable *variable;
    int variables, first_input, inputs;
} mc_generated;

typedef struct mc_generator mc_generator;

mc_generator *mc_generator_new(const mc_generated *source, const mc_vary_point *point,
                               GError **error);
void mc_generator_free(mc_generator *generator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_generator, mc_generator_free)

/* Goes back to before the first row. Each variable draws from a stream of this key, its name and
 * the row, so that no variable's draws depend on the others. */
void mc_generator_restart(mc_generator *generator, mc_key key);

/* The next row: a value for each of the source's variables, and then y. */
const double *mc_generator_next_row(mc_generator *generator);
