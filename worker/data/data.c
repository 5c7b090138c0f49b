#include "worker/data/data.h"

#include <math.h>

mc_fold mc_fold_at(int rows, int folds, int index)
{
    int first = index * (rows / folds) + MIN(index, rows % folds);
    return (mc_fold){first, first + rows / folds + (index < rows % folds)};
}

mc_division mc_data_divide(mc_data data, mc_fold held, const int *column, int inputs)
{
    int test = held.end - held.first, train = data.rows - test;
    double *x = g_malloc_n((size_t)data.rows, inputs * sizeof *x), *y = g_new(double, train);
    for (int position = 0; position < data.rows; position++) {
        size_t row = (size_t)(position >= train       ? held.first + position - train
                              : position < held.first ? position
                                                      : position + test);
        for (int i = 0; i < inputs; i++)
            x[(size_t)position * inputs + i] = data.x[row * data.inputs + (column ? column[i] : i)];
        if (position < train)
            y[position] = data.y[row];
    }
    return (mc_division){
        {train, inputs, x, y}, {test, inputs, x + (size_t)train * inputs, NULL}, x, y};
}

void mc_division_clear(mc_division *division)
{
    g_free(division->x);
    g_free(division->y);
}

double mc_mean_squared_error(const double *a, const double *b, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum / count;
}

double mc_mean_absolute_error(const double *a, const double *b, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += fabs(a[i] - b[i]);
    return sum / count;
}
