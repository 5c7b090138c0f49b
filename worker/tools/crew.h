/* Threads that share the networks of one fit. A study has no need of them: it has other
 * replications to give its threads. */
#pragma once

#include <glib.h>

typedef struct mc_crew mc_crew;

mc_crew *mc_crew_new(int threads);
void mc_crew_free(mc_crew *crew);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_crew, mc_crew_free)

typedef void mc_chore(int index, void *context);

/* Does the chore for each index below `count`, and returns when all are done. Several threads may
 * call it at once. Without a crew, the caller does them in turn. */
void mc_crew_do(mc_crew *crew, int count, mc_chore *chore, void *context);
