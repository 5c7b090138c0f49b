/* What rank 0 broadcasts before the work starts, so that no other rank reads a file. */
#pragma once

#include "common/link/link.h"
#include "common/study/study.h"

typedef struct {
    mc_study *study;
    char *host;       /* rank 0's */
    char **endpoints; /* where the sink may be reached */
    mc_link_key sink_key;
} mc_briefing;

GBytes *mc_briefing_encode(const mc_briefing *briefing);

/* Loads and binds the study. Release with mc_briefing_clear, even after a failure. */
bool mc_briefing_decode(const mc_catalogue *catalogue, GBytes *bytes, mc_briefing *briefing,
                        GError **error);
void mc_briefing_clear(mc_briefing *briefing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_briefing, mc_briefing_clear)
