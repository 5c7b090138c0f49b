#include "worker/network/network_scores.h"

#include "common/base/gsl.h"

#include <gsl/gsl_eigen.h>
#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_eigen_symm_workspace, gsl_eigen_symm_free)

/* A row's values are its inputs, and then each padded unit's. */
static int units_at(const mc_network *network, int l)
{
    return l < 0 ? 0 : network->layer[0].inputs + network->layer[l].unit_at;
}

static size_t row_length(const mc_network *network)
{
    return (size_t)units_at(network, network->depth) + 1;
}

static void activate(const mc_network *network, const float *inputs, double *values)
{
    for (int i = 0; i < network->layer[0].inputs; i++)
        values[i] = inputs[i];
    for (int l = 0; l < network->depth; l++)
        for (int unit = 0; unit < network->layer[l].units; unit++) {
            double sum = *mc_network_bias(network, l, unit);
            for (int i = 0; i < network->layer[l].inputs; i++)
                sum +=
                    *mc_network_weight(network, l, unit, i) * values[units_at(network, l - 1) + i];
            values[units_at(network, l) + unit] = fmax(sum, 0);
        }
}

static gsl_matrix *activations_of(const mc_network *network, const mc_examples *examples)
{
    gsl_matrix *values = gsl_matrix_calloc((size_t)examples->count, row_length(network));
    for (int row = 0; row < examples->count; row++)
        activate(network, mc_examples_row(examples, row), gsl_matrix_ptr(values, row, 0));
    return values;
}

static gsl_vector *eigenvalues_of(gsl_matrix *symmetric)
{
    gsl_vector *eigenvalues = gsl_vector_alloc(symmetric->size1);
    g_autoptr(gsl_eigen_symm_workspace) workspace = gsl_eigen_symm_alloc(symmetric->size1);
    gsl_eigen_symm(symmetric, eigenvalues, workspace);
    return eigenvalues;
}

static int count_agreements(const mc_network *network, const double *a, const double *b)
{
    int count = 0;
    for (int l = 0; l < network->depth; l++)
        for (int at = units_at(network, l), end = at + network->layer[l].units; at < end; at++)
            count += (a[at] > 0) == (b[at] > 0);
    return count;
}

double mc_network_log_det(const mc_network *network, const mc_examples *examples)
{
    size_t rows = (size_t)examples->count;
    g_autoptr(gsl_matrix) values = activations_of(network, examples);
    g_autoptr(gsl_matrix) kernel = gsl_matrix_calloc(rows, rows);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j <= i; j++)
            gsl_matrix_set(kernel, i, j,
                           count_agreements(network, gsl_matrix_ptr(values, i, 0),
                                            gsl_matrix_ptr(values, j, 0)));
    g_autoptr(gsl_vector) eigenvalues = eigenvalues_of(kernel);
    double sum = 0;
    for (size_t i = 0; i < rows; i++)
        sum += log(eigenvalues->data[i] + 1e-6);
    return sum;
}

/* The derivatives of the output by each unit's sum. */
static void differentiate(const mc_network *network, const double *values, double *deltas)
{
    deltas[units_at(network, network->depth)] = 1;
    for (int l = network->depth; l > 0; l--)
        for (int i = 0, at = units_at(network, l - 1); i < network->layer[l].inputs; i++, at++)
            for (int unit = 0; values[at] > 0 && unit < network->layer[l].units; unit++)
                deltas[at] +=
                    *mc_network_weight(network, l, unit, i) * deltas[units_at(network, l) + unit];
}

static double dot(const gsl_matrix *rows, size_t i, size_t j, int at, int count)
{
    const double *a = gsl_matrix_const_ptr(rows, i, at), *b = gsl_matrix_const_ptr(rows, j, at);
    double sum = 0;
    for (int k = 0; k < count; k++)
        sum += a[k] * b[k];
    return sum;
}

/* A layer's gradient is an outer product, so two rows' have a product of two dot products. */
double mc_network_ntk_condition(const mc_network *network, const mc_examples *examples)
{
    static const double singular = 1e15;
    size_t rows = (size_t)examples->count;
    g_autoptr(gsl_matrix) values = activations_of(network, examples);
    g_autoptr(gsl_matrix) deltas = gsl_matrix_calloc(rows, row_length(network));
    g_autoptr(gsl_matrix) kernel = gsl_matrix_calloc(rows, rows);
    for (size_t i = 0; i < rows; i++) {
        differentiate(network, gsl_matrix_ptr(values, i, 0), gsl_matrix_ptr(deltas, i, 0));
        for (size_t j = 0; j <= i; j++)
            for (int l = 0; l <= network->depth; l++)
                *gsl_matrix_ptr(kernel, i, j) +=
                    dot(deltas, i, j, units_at(network, l), network->layer[l].units) *
                    (1 + dot(values, i, j, units_at(network, l - 1), network->layer[l].inputs));
        if (!isfinite(gsl_matrix_get(kernel, i, i)) || gsl_matrix_get(kernel, i, i) > 1e150)
            return singular;
    }
    g_autoptr(gsl_vector) eigenvalues = eigenvalues_of(kernel);
    double least = gsl_vector_min(eigenvalues), most = gsl_vector_max(eigenvalues);
    return least * singular > most ? most / least : singular;
}

int mc_network_patterns(const mc_network *network, const mc_examples *examples)
{
    size_t first = (size_t)units_at(network, 0), length = row_length(network);
    g_autofree double *values = g_new0(double, length);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int row = 0; row < examples->count; row++) {
        activate(network, mc_examples_row(examples, row), values);
        char *pattern = g_strnfill(length - first, '0');
        for (size_t at = first; at < length; at++)
            pattern[at - first] = values[at] > 0 ? '1' : '0';
        g_hash_table_add(seen, pattern);
    }
    return (int)g_hash_table_size(seen);
}
