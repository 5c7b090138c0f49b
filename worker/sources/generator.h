/* A generated source's formulas, compiled and wired to each other, to their lags and to the vary
 * values. */
#pragma once

#include "common/study/source.h"
#include "worker/formula/bytecode.h"

typedef struct {
    const char *name;
    const mc_node *key, *formula;
    int previous; /* the variable that `previous` means, or -1 */
    bool in_range;
} mc_variable;

typedef struct {
    int train, test, burn_in;
    /* In the order in which they run: `let`, the inputs, the mean, and the noise or y. */
    mc_variable *variable;
    int variables, first_input, inputs;
    int mean, group; /* positions among them, or -1 */
    int y;           /* It is just past them where it is the sum of the mean and the noise. */
    /* Binding sets these. */
    mc_derived_columns derived;
    int keep;      /* the position of `keep` among the derived columns, or -1 */
    double offset; /* the average of y - mean, if that is clearly not 0 */
} mc_generated;

/* The bytecode's variables start with the source's and y, and end with the derived columns. */
mc_bytecode *mc_generator_compile(const mc_generated *source, const mc_vary_point *point,
                                  GError **error);
