/* The numbers of one model, as the datasets of an HDF5 group. */
#pragma once

#include "common/hdf5/arrays.h"
#include "worker/model/model.h"

bool mc_model_arrays_write(mc_handle group, const mc_model *model);

/* Returns NULL if a dataset is absent or has the wrong shape. Format 1 has no intercepts. */
mc_model *mc_model_arrays_read(mc_handle group, int inputs, mc_objective objective,
                               bool has_intercepts);
