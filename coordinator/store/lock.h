/* One writer for each results file. The lock is a file, FILE.lock, as flock fails on some cluster
 * filesystems. It names its holder, who touches it every few seconds. */
#pragma once

#include "common/base/error.h"

typedef struct mc_lock mc_lock;

/* Takes over from a dead holder: at once on the same host, and after a silence on another. */
mc_lock *mc_lock_take(const char *results_path, GError **error);
void mc_lock_free(mc_lock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_lock, mc_lock_free)

/* Fails if another run took the lock over, as it may when this one was suspended. */
bool mc_lock_confirm(const mc_lock *lock, GError **error);

/* Returns text to free, such as "process 12 on node3", if a run seems to hold the lock, and
 * otherwise NULL. It changes nothing. */
char *mc_lock_holder(const char *results_path);
