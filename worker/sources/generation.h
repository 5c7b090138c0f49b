/* Runs a generated source's formulas. These are its mc_source_type's `draw` and `review`. */
#pragma once

#include "worker/sources/generator.h"
#include "worker/sources/source_type.h"

mc_sample *mc_generate_sample(mc_sample_request request, mc_context *context);

/* Warns if the target is not centred on the stated mean, or if `train` ends inside a group. */
bool mc_generate_review(mc_sample_request request, const mc_sample *sample, mc_context *context,
                        GError **error);
