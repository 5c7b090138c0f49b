/* What a run may do to the results that are already stored. */
#pragma once

#include "coordinator/results/merge.h"

typedef struct {
    gboolean overwrite, update, retry_failed, accept_edits;
} mc_permissions;

static inline mc_merge_options mc_merge_options_for(mc_permissions may, mc_stale_rows *stale,
                                                    GArray *edits)
{
    return (mc_merge_options){may.retry_failed, stale, may.accept_edits, edits};
}

/* Refuses what a merge has found and the run may not do: accepted edits that change results, and
 * stale rows, for which it says what --update would cost. `results` has the other rows. */
bool mc_update_check(const mc_results *results, mc_permissions may, mc_merge_options found,
                     const char *path, GError **error);
