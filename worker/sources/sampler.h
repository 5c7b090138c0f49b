/* Runs a generated source's formulas, and makes samples of their values. The rows are not yet
 * paired for forecasts, and none is left out by `keep`. */
#pragma once

#include "worker/sources/generator.h"
#include "worker/sources/source_type.h"

typedef struct mc_sampler mc_sampler;

/* It takes the code over, and borrows the rest. `source` has the scenario's formulas, and says how
 * many rows to draw. It draws `width` replications at once, which is 1 or MC_DOUBLE_LANES, and
 * holds the later ones until they are asked for. */
mc_sampler *mc_sampler_new(mc_sample_request request, const mc_generated *source, mc_bytecode *code,
                           const mc_vector_kernel *vectors, int width);
void mc_sampler_free(mc_sampler *sampler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_sampler, mc_sampler_free)

/* It counts the samples that the sampler may hold. */
size_t mc_sampler_bytes(const mc_sampler *sampler);

/* Whether this sampler of width 1 would be faster as a wide one, and still take little memory. */
bool mc_sampler_gains_from_width(const mc_sampler *sampler);

/* `step` is a guess at how far apart the next replications will be. The sample depends neither on
 * that, nor on the width, nor on earlier calls. `spent` is as for mc_source_draw. */
mc_sample *mc_sampler_draw(mc_sampler *sampler, int replication, int step, mc_sample *spent);
