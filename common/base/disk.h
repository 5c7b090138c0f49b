/* Files that are replaced in one step, so that a reader or a crash finds the old or the new. */
#pragma once

#include "common/base/error.h"

#include <stdio.h>

/* An empty file, as from mktemp, holds nothing to lose. */
bool mc_disk_holds_something(const char *path);

/* No file of the user's own has a name that ends like this. */
#define MC_DRAFT_SUFFIX ".netcarlo-draft"

/* Returns the path at which to write the next version of a file, for the caller to free. Only the
 * holder of the lock may write there. */
char *mc_disk_draft_path(const char *path);

/* Syncs the draft, renames it to `path`, and syncs the folder. */
bool mc_disk_publish(const char *draft, const char *path, GError **error);

/* Returns the file that a symbolic link leads to, or else the path itself. The caller frees it. */
char *mc_disk_follow_link(const char *path);

/* Writes the rest of a stream as a whole file, or leaves the old one as it was. A device or a pipe
 * is simply written to. */
bool mc_disk_write(const char *path, FILE *source, GError **error);

/* Replaces `to` in one step too. */
bool mc_disk_copy(const char *from, const char *to, GError **error);

/* Sets an error from errno, such as "cannot write FILE: No space left on device". Always false. */
bool mc_disk_refuse(GError **error, const char *verb, const char *path);
