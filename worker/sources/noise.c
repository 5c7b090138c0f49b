#include "worker/sources/noise.h"

#include "common/statistics/monte_carlo.h"
#include "common/statistics/scale.h"

static mc_mean mean_noise(const mc_sample *sample)
{
    int rows = sample->train + sample->test;
    g_autofree double *noise = g_new(double, rows + 1);
    for (int row = 0; row < rows; row++)
        noise[row] = sample->y[row] - sample->mean[row];
    return mc_estimate_mean(noise, rows);
}

/* Rows may depend on each other, but replications do not, so this is a t test on their sums.
 * Centred normal noise fails it about once in a million studies. */
double mc_noise_offset(mc_sample_request request, mc_noise_sampler *draw, void *data)
{
    enum { REPLICATIONS = 20, CRITICAL_T = 7 };
    double sum[REPLICATIONS] = {0}, mean_rows = 0, spread = 0;
    for (int r = 0; r < REPLICATIONS; r++) {
        request.replication = r + 1;
        g_autoptr(mc_sample) drawn = draw(request, data);
        int rows = drawn->train + drawn->test;
        if (rows == 0 || drawn->problem)
            continue;
        sum[r] = rows * mean_noise(drawn).mean;
        mean_rows += (double)rows / REPLICATIONS;
        spread += mc_scale_of(drawn->y, 1, rows).spread / REPLICATIONS;
    }
    mc_mean total = mc_estimate_mean(sum, REPLICATIONS);
    double offset = total.mean / mean_rows;
    /* Noise that is made of rare events may have shown none, and then has a tiny offset. */
    return fabs(total.mean) > CRITICAL_T * total.mcse && fabs(offset) > 1e-3 * spread ? offset : 0;
}

bool mc_noise_is_suspect(const mc_sample *sample)
{
    mc_mean noise = mean_noise(sample);
    return fabs(noise.mean) > mc_critical_value(1) * noise.mcse;
}
