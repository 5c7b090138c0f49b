/* A generated source's formulas, compiled and wired to each other, to their lags and to the vary
 * values. One thread runs a program at a time. */
#pragma once

#include "common/random/stream.h"
#include "common/study/source.h"

typedef struct mc_program mc_program;

mc_program *mc_program_new(const mc_generated *source, const mc_vary_point *point, GError **error);
void mc_program_free(mc_program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_program, mc_program_free)

/* Goes back to before the first row. Each variable draws from a stream of this key, its name and
 * the row, so that no variable's draws depend on the others. */
void mc_program_restart(mc_program *program, mc_key key);

/* The next row: a value for each of the source's variables, and then y. */
const double *mc_program_next_row(mc_program *program);
