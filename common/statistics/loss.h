/* The losses by which predictions are scored. Each is defined here and nowhere else. */
#pragma once

#include <math.h>
#include <stddef.h>

/* The risk is the squared loss against the true mean, and not against the observed target. */
typedef enum { MC_LOSS_SQUARED, MC_LOSS_ABSOLUTE, MC_LOSS_RISK, MC_LOSSES } mc_loss;

static const char *const mc_loss_names[] = {"squared", "absolute", "risk", NULL};

static inline double mc_loss_of(mc_loss loss, double predicted, double actual)
{
    double error = predicted - actual;
    return loss == MC_LOSS_ABSOLUTE ? fabs(error) : error * error;
}

static inline double mc_mean_loss(mc_loss loss, const double *predicted, const double *actual,
                                  int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += mc_loss_of(loss, predicted[i], actual[i]);
    return sum / count;
}
