#include "worker/sources/sample.h"

mc_sample *mc_sample_new(int train, int test, int inputs)
{
    size_t rows = (size_t)train + test;
    mc_sample *sample = g_new(mc_sample, 1);
    *sample = (mc_sample){.train = train,
                          .test = test,
                          .inputs = inputs,
                          .x = g_malloc_n(rows, inputs * sizeof(double)),
                          .y = g_new(double, rows),
                          .mean = g_new(double, rows),
                          .number = g_new(int, rows)};
    return sample;
}

void mc_sample_free(mc_sample *sample)
{
    if (!sample)
        return;
    g_free(sample->x);
    g_free(sample->y);
    g_free(sample->mean);
    g_free(sample->number);
    g_free(sample->problem);
    g_free(sample);
}
