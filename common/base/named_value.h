/* A number with a name, such as a measure that a learner reports of its own fit. */
#pragma once

#include "common/base/limits.h"

typedef struct {
    char name[MC_MAX_NAME_BYTES + 1];
    double value;
} mc_named_value;
