/* What a source adds to its file before the inputs are chosen: the columns of `let`, the lags, the
 * later target of a horizon, and the marks of `keep`. */
#pragma once

#include "common/study/study.h"
#include "worker/data/frame.h"

/* Checks the source's `let`, and adds it to the fingerprint. */
bool mc_extension_read_let(mc_source *source, GError **error);

/* Adds the columns of `let` to the file, and marks the rows of `keep`. Under a horizon it adds the
 * later target too, and makes that the request's. */
bool mc_extension_apply(const mc_scenario *scenario, mc_delimited *file, mc_frame_request *request,
                        GError **error);

/* Adds the lags among the request's inputs to the file. The default inputs lose the columns that
 * give the target away. */
bool mc_extension_settle_inputs(const mc_source *source, mc_delimited *file,
                                mc_frame_request *request, GError **error);

/* Adds a warning to the frame for each listed input that `let` makes from the target. */
void mc_extension_warn_of_leaks(const mc_delimited *file, const mc_frame *frame,
                                const char *target);
