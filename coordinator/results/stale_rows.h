/* A count of the stored rows that a changed study makes stale, or no longer has. */
#pragma once

#include "common/base/error.h"

typedef struct mc_stale_rows mc_stale_rows;

mc_stale_rows *mc_stale_rows_new(void);
void mc_stale_rows_free(mc_stale_rows *stale);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_stale_rows, mc_stale_rows_free)

/* `cause` names the change, as in "seed was 1, and is now 2". */
void mc_stale_rows_add(mc_stale_rows *stale, const char *cause, int replication, int rows);

gint64 mc_stale_rows_count(const mc_stale_rows *stale);
int mc_stale_rows_last_replication(const mc_stale_rows *stale);

/* Returns NULL if no row is stale. */
const char *mc_stale_rows_first_cause(const mc_stale_rows *stale);

/* Returns a line for each cause with its count, each after a line break, for the caller to free. */
char *mc_stale_rows_list(const mc_stale_rows *stale);
