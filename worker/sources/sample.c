#include "worker/sources/sample.h"

#include <string.h>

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
    g_free(sample->group);
    g_free(sample->hash);
    g_free(sample->problem);
    g_free(sample);
}

static void reorder(void *rows, size_t row_size, const int *place, int count)
{
    g_autofree char *copy = g_memdup2(rows, count * row_size);
    for (size_t row = 0; row < (size_t)count; row++)
        memcpy((char *)rows + place[row] * row_size, copy + row * row_size, row_size);
}

int mc_sample_gather_groups(mc_sample *sample)
{
    int rows = sample->train, groups = 0;
    g_autoptr(GHashTable) starts = g_hash_table_new(g_double_hash, g_double_equal);
    g_autofree int *start = g_new0(int, rows);
    g_autofree int **own_start = g_new(int *, rows);
    for (int row = 0; row < rows; row++) {
        own_start[row] = g_hash_table_lookup(starts, &sample->group[row]);
        if (!own_start[row])
            g_hash_table_insert(starts, &sample->group[row], own_start[row] = &start[groups++]);
        ++*own_start[row];
    }
    for (int group = 0, before = 0; group < groups; group++) {
        int size = start[group];
        start[group] = before;
        before += size;
    }
    g_autofree int *place = g_new(int, rows);
    for (int row = 0; row < rows; row++)
        place[row] = (*own_start[row])++;
    reorder(sample->x, sample->inputs * sizeof(double), place, rows);
    reorder(sample->y, sizeof(double), place, rows);
    reorder(sample->mean, sizeof(double), place, rows);
    reorder(sample->group, sizeof(double), place, rows);
    reorder(sample->number, sizeof(int), place, rows);
    return groups;
}
