/* Measures of the errors in predicting a number. */
#include "common/statistics/loss.h"
#include "worker/measures/measure.h"

static double mse(const mc_measured_fit *fit)
{
    return mc_mean_loss(MC_LOSS_SQUARED, fit->predicted, fit->test.y, fit->test.rows);
}

static double mae(const mc_measured_fit *fit)
{
    return mc_mean_loss(MC_LOSS_ABSOLUTE, fit->predicted, fit->test.y, fit->test.rows);
}

static double risk(const mc_measured_fit *fit)
{
    return mc_mean_loss(MC_LOSS_RISK, fit->predicted, fit->true_mean, fit->test.rows);
}

static double train_mse(const mc_measured_fit *fit)
{
    return fit->fitted ? mc_mean_loss(MC_LOSS_SQUARED, fit->fitted, fit->train.y, fit->train.rows)
                       : NAN;
}

static double rmse(const mc_measured_fit *fit)
{
    return sqrt(mse(fit));
}

/* As in scikit-learn, the baseline is the mean of the test rows. */
static double r_squared(const mc_measured_fit *fit)
{
    mc_scale target = mc_scale_of(fit->test.y, 1, fit->test.rows);
    return target.constant ? NAN : 1 - pow(rmse(fit) / target.spread, 2);
}

const mc_measure mc_measure_mse = {"mse", mse};
const mc_measure mc_measure_mae = {"mae", mae};
const mc_measure mc_measure_risk = {"risk", risk};
const mc_measure mc_measure_train_mse = {"train_mse", train_mse};
const mc_measure mc_measure_rmse = {"rmse", rmse};
const mc_measure mc_measure_r_squared = {"r_squared", r_squared};
