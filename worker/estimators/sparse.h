/* Schmidt-Hieber's sparse networks with bounded parameters. */
#pragma once

#include "common/study/study.h"

typedef struct {
    int depth, width, active;
} mc_prescription;

/* What `sparse` takes by default in a scenario whose source declares its structure. */
mc_prescription mc_sparse_prescription(const mc_scenario *scenario);
