/* Files that are replaced in one step, so that a reader or a crash finds the old or the new. */
#pragma once

#include "common/base/error.h"

/* An empty file, as from mktemp, holds nothing to lose. */
bool mc_disk_holds_something(const char *path);

/* Returns the path at which to write the next version of a file, for the caller to free. Only the
 * holder of the lock may write there. */
char *mc_disk_draft_path(const char *path);

/* Syncs the draft, renames it to `path`, and syncs the folder. */
bool mc_disk_publish(const char *draft, const char *path, GError **error);

/* Sets an error from errno, such as "cannot write FILE: No space left on device". Always false. */
bool mc_disk_refuse(GError **error, const char *verb, const char *path);
