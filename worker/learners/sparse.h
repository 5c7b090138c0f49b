/* Schmidt-Hieber's sparse networks with bounded parameters. */
#pragma once

#include "common/settings/learner_spec.h"

typedef struct {
    int depth, width, active;
} mc_prescription;

/* What `sparse` takes by default, for data of this structure and size. */
mc_prescription mc_sparse_prescription(const mc_structure *structure, int rows, int inputs);
