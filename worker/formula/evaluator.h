/* Runs bytecode over a block of rows at a time, so that its columns stay in the cache. No value
 * depends on the length of a block, or on the width. One thread uses an evaluator at a time.
 *
 * Its width is the number of replications that it runs side by side. A row of a column has a cell
 * for each of them, so that even a recursion runs in vectors. */
#pragma once

#include "worker/formula/bytecode.h"
#include "worker/vector/vector_kernel.h"

typedef struct mc_evaluator mc_evaluator;

/* It takes the bytecode over. The width is 1, or else MC_DOUBLE_LANES for code that reads no
 * column. */
mc_evaluator *mc_evaluator_new(mc_bytecode *code, const mc_vector_kernel *vectors, int width);
void mc_evaluator_free(mc_evaluator *evaluator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_evaluator, mc_evaluator_free)

size_t mc_evaluator_bytes(const mc_evaluator *evaluator);

/* The share of the instructions that must run row by row. */
double mc_evaluator_recursive_share(const mc_evaluator *evaluator);

/* Goes back to before the first of this many rows. Each replication has a key, and the draws inside
 * fixed() come from `fixed_key`. */
void mc_evaluator_restart(mc_evaluator *evaluator, int rows, const mc_key *key, mc_key fixed_key);

/* Computes the next block, and returns its number of rows, which is 0 after the last. */
int mc_evaluator_next(mc_evaluator *evaluator);

const mc_bytecode *mc_evaluator_code(const mc_evaluator *evaluator);

/* A variable's values in the latest block, as [row][replication]. The address stays the same. */
const double *mc_evaluator_column(const mc_evaluator *evaluator, int variable);
