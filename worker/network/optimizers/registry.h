#pragma once

#include "worker/network/optimizers/adam.h"
#include "worker/network/optimizers/rmsprop.h"
#include "worker/network/optimizers/sgd.h"

static const optimizer *const optimizers[] = {&adam, &sgd, &rmsprop, NULL};

static const char *optimizer_name(int index)
{
    return optimizers[index] ? optimizers[index]->name : NULL;
}
