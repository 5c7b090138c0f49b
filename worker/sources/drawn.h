/* What the sources share whose tables the user's own code draws: a command and a function. All the
 * samples of a scenario must give its methods the same inputs. */
#pragma once

#include "worker/sources/tabular.h"

/* Reads the rows of a table that has been extended. A column `mean` has their true means. */
bool mc_drawn_read(mc_tabular_rows *rows, const mc_scenario *scenario, mc_delimited *table,
                   const mc_encoding *encoding, GError **error);

/* Splits the rows, and sets a problem if they are too few. */
mc_sample *mc_drawn_sample(const mc_tabular_rows *rows, mc_sample_request request, int test,
                           mc_sample *spent);

/* Returns a sample whose values are all missing, and whose problem is that cause. */
mc_sample *mc_drawn_failure(const mc_scenario *scenario, const char *cause, mc_sample *spent);

/* Given the first sample, refuses code that ignores its seed, or whose `mean` is not the true one.
 * The stored hashes would show the first too late. `key` is the source's key that names the code.
 */
bool mc_drawn_review(mc_sample_request request, const mc_sample *sample, const char *key,
                     mc_source_draw_function *draw, mc_context *context, GError **error);
