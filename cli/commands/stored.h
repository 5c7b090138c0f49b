/* How `run` and `plan` find a study's stored results, and what they may do to them. */
#pragma once

#include "cli/commands/command.h"
#include "coordinator/aggregate/tables.h"
#include "coordinator/run/update.h"

typedef struct {
    gboolean overwrite, update, retry_failed, mix_numerics;
} mc_permission_flags;

#define MC_PERMISSION_OPTIONS(flags)                                                               \
    MC_FLAG("update", &(flags).update,                                                             \
            "Drop and redo the rows that the study's changes make stale"),                         \
        MC_FLAG("overwrite", &(flags).overwrite, "Discard the stored results"),                    \
        MC_FLAG("retry-failed", &(flags).retry_failed, "Compute failed rows again"),               \
        MC_FLAG("mix-numerics", &(flags).mix_numerics,                                             \
                "Extend results of another numerics version")

static inline mc_permissions mc_permissions_from(mc_permission_flags flags)
{
    return (mc_permissions){flags.overwrite, flags.update, flags.retry_failed, flags.mix_numerics};
}

/* Returns the aggregates of a large file that has all of this very study, so that a run has nothing
 * to do. Otherwise it returns NULL. */
mc_tables *mc_find_finished(const mc_study *study, const char *path, mc_permissions may);
