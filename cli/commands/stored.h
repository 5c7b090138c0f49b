/* How `run` and `plan` find a study's stored results, and what they may do to them. */
#pragma once

#include "cli/commands/command.h"
#include "coordinator/run/update.h"
#include "coordinator/store/snapshot.h"

#define MC_PERMISSION_OPTIONS(flags)                                                               \
    MC_FLAG("update", &(flags).update,                                                             \
            "Drop and redo the rows that the study's changes make stale"),                         \
        MC_FLAG("overwrite", &(flags).overwrite, "Discard the stored results"),                    \
        MC_FLAG("retry-failed", &(flags).retry_failed, "Compute failed rows again"),               \
        MC_FLAG("accept-edits", &(flags).accept_edits,                                             \
                "Keep stored rows after an edit that changes no result")

/* Returns the summaries of a large file that has all of this very study, so that a run has nothing
 * to do. Otherwise it returns all zeros. */
mc_stored mc_find_finished(const mc_study *study, const char *path, mc_permissions may);
