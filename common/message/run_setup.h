/* What rank 0 broadcasts before the work starts, so that no other rank reads a file. */
#pragma once

#include "common/link/link.h"
#include "common/study/study.h"

typedef struct {
    mc_study *study;
    char *host;       /* rank 0's */
    char **endpoints; /* where the sink may be reached */
    mc_link_key sink_key;
} mc_run_setup;

GBytes *mc_run_setup_encode(const mc_run_setup *setup);

/* Loads and binds the study. Release with mc_run_setup_clear, even after a failure. */
bool mc_run_setup_decode(const mc_catalogue *catalogue, GBytes *bytes, mc_run_setup *setup,
                         GError **error);
void mc_run_setup_clear(mc_run_setup *setup);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_run_setup, mc_run_setup_clear)
