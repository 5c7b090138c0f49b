/* An additive model: least squares on cubic B-splines of each input, with knots at its quantiles.
 * Beyond the training range an input counts as at its end. */
#include "common/base/gsl.h"
#include "worker/estimators/estimator.h"

#include <gsl/gsl_bspline.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <gsl/gsl_version.h>
#include <math.h>

enum { ORDER = 4, CHOOSE_KNOTS = -1, MOST_COEFFICIENTS = 4000, MOST_TO_CHOOSE = 1000 };

static const int knots_to_try[] = {0, 1, 2, 3, 5, 8, 12, 18, 27};

typedef struct {
    int knots; /* inside the range, for each input */
} settings;

static bool read_knots(const mc_setting *setting, const mc_node *value, void *field, GError **error)
{
    *(int *)field = CHOOSE_KNOTS;
    return mc_node_is(value, setting->zero_word) || mc_read_integer(setting, value, field, error);
}

static const mc_setting table[] = {
    {"knots", read_knots, offsetof(settings, knots), "auto", .most = MOST_COEFFICIENTS,
     .zero_word = "auto"},
    {0},
};

static int count_candidates(const void *chosen, G_GNUC_UNUSED const mc_structure *structure)
{
    return ((const settings *)chosen)->knots == CHOOSE_KNOTS ? (int)G_N_ELEMENTS(knots_to_try) : 1;
}

static bool propose(mc_proposal *proposal, GError **error)
{
    const settings *s = proposal->variant->settings;
    for (int i = 0; i < proposal->variant->candidates; i++) {
        int knots = s->knots == CHOOSE_KNOTS ? knots_to_try[i] : s->knots;
        int coefficients = proposal->inputs * (knots + ORDER);
        if (i > 0 && coefficients > MIN(proposal->scenario->shape.train / 2, MOST_TO_CHOOSE))
            break;
        if (coefficients > MOST_COEFFICIENTS)
            return mc_refuse(error,
                             "%d knots on %d inputs make %d coefficients, and the limit is %d",
                             knots, proposal->inputs, coefficients, MOST_COEFFICIENTS);
        mc_proposal_add_value(proposal, "", "knots", knots);
    }
    return true;
}

/* The normal equations. */
static double own_bytes(const mc_candidate *candidate, G_GNUC_UNUSED double rows, int inputs)
{
    double coefficients = inputs * (candidate->value + ORDER);
    return coefficients * coefficients * sizeof(double);
}

typedef struct {
    int input;
    size_t first; /* of its coefficients */
    double least, most;
    gsl_bspline_workspace *basis; /* on 0 to 1 */
    size_t freedom; /* besides the constant: a dummy has 1, however many its coefficients */
} term;

static void clear_term(gpointer data)
{
    gsl_bspline_free(((term *)data)->basis);
}

static size_t count_distinct(const double *sorted, size_t count)
{
    size_t distinct = 1;
    for (size_t i = 1; i < count; i++)
        distinct += sorted[i] != sorted[i - 1];
    return distinct;
}

/* Returns the number of coefficients. Tied quantiles make one knot, and a constant no term. */
static size_t make_terms(const mc_fit_request *request, int knots, GArray *terms)
{
    size_t train = (size_t)request->train.rows, coefficients = 0;
    g_autofree double *sorted = g_new(double, train);
    g_autofree double *breaks = g_new0(double, knots + 2);
    for (int input = 0; input < request->train.inputs; input++) {
        for (size_t row = 0; row < train; row++)
            sorted[row] = request->train.x[row * request->train.inputs + input];
        gsl_sort(sorted, 1, train);
        term made = {
            .input = input, .first = coefficients, .least = sorted[0], .most = sorted[train - 1]};
        if (made.least == made.most)
            continue;
        size_t count = 1;
        for (int k = 1; k <= knots + 1; k++) {
            double quantile =
                gsl_stats_quantile_from_sorted_data(sorted, 1, train, k / (knots + 1.0));
            double place = (quantile - made.least) / (made.most - made.least);
            if (k > knots || (place > breaks[count - 1] + 1e-12 && place < 1 - 1e-12))
                breaks[count++] = k > knots ? 1 : place;
        }
        made.basis = gsl_bspline_alloc(ORDER, count);
        gsl_vector_view view = gsl_vector_view_array(breaks, count);
        gsl_bspline_knots(&view.vector, made.basis);
        coefficients += count + ORDER - 2;
        made.freedom = MIN(count + ORDER - 2, count_distinct(sorted, train)) - 1;
        g_array_append_val(terms, made);
    }
    return coefficients;
}

/* The four splines of each term that are not zero on a row, by rising column. */
static void expand_row(const GArray *terms, const double *x, size_t *column, double *value)
{
    for (size_t t = 0; t < terms->len; t++) {
        const term *own = &g_array_index(terms, term, t);
        double place = (x[own->input] - own->least) / (own->most - own->least);
        gsl_vector_view view = gsl_vector_view_array(value + ORDER * t, ORDER);
        size_t first = 0;
#if GSL_MAJOR_VERSION > 2 || GSL_MINOR_VERSION >= 8
        gsl_bspline_basis(CLAMP(place, 0, 1), &view.vector, &first, own->basis);
#else
        gsl_bspline_eval_nonzero(CLAMP(place, 0, 1), &view.vector, &first, &(size_t){0},
                                 own->basis);
#endif
        for (size_t k = 0; k < ORDER; k++)
            column[ORDER * t + k] = own->first + first + k;
    }
}

/* By the normal equations, which the rows' few entries make cheap. Every term holds the constant,
 * so they are singular; a ridge far below the data's scale picks the solution of least norm. */
static bool solve(const mc_fit_request *request, const GArray *terms, mc_scale target,
                  gsl_vector *coefficients)
{
    size_t count = coefficients->size, entries = (size_t)ORDER * terms->len;
    g_autoptr(gsl_matrix) gram = gsl_matrix_calloc(count, count);
    g_autofree size_t *column = g_new0(size_t, entries);
    g_autofree double *value = g_new0(double, entries);
    for (size_t row = 0; row < (size_t)request->train.rows && !*request->tools->cancelled; row++) {
        expand_row(terms, request->train.x + row * request->train.inputs, column, value);
        double y = mc_scale_apply(target, request->train.y[row]);
        for (size_t i = 0; i < entries; i++) {
            coefficients->data[column[i]] += value[i] * y;
            for (size_t j = 0; j <= i; j++)
                gram->data[column[i] * count + column[j]] += value[i] * value[j];
        }
    }
    gsl_matrix_add_diagonal(gram, 1e-12 * request->train.rows);
    return gsl_linalg_cholesky_decomp1(gram) == GSL_SUCCESS &&
           gsl_linalg_cholesky_svx(gram, coefficients) == GSL_SUCCESS;
}

static void predict(const GArray *terms, const gsl_vector *coefficients, mc_scale target,
                    mc_data data, double *predicted)
{
    size_t entries = (size_t)ORDER * terms->len;
    g_autofree size_t *column = g_new0(size_t, entries + 1);
    g_autofree double *value = g_new0(double, entries + 1);
    for (size_t row = 0; row < (size_t)data.rows; row++) {
        expand_row(terms, data.x + row * data.inputs, column, value);
        double sum = 0;
        for (size_t i = 0; i < entries; i++)
            sum += value[i] * coefficients->data[column[i]];
        predicted[row] = mc_scale_undo(target, sum);
    }
}

static void fit(const mc_fit_request *request, mc_fit *result)
{
    g_autoptr(GArray) terms = g_array_new(FALSE, FALSE, sizeof(term));
    g_array_set_clear_func(terms, clear_term);
    size_t count = make_terms(request, (int)request->candidate->value, terms),
           entries = (size_t)ORDER * terms->len;
    mc_scale target = mc_scale_of(request->train.y, 1, request->train.rows);
    g_autoptr(gsl_vector) coefficients = gsl_vector_calloc(MAX(count, 1));
    if (count > 0 && !solve(request, terms, target, coefficients)) {
        mc_fit_give_up(result, MC_FIT_FAILED,
                       "the splines' normal equations cannot be solved; use fewer knots");
        return;
    }
    predict(terms, coefficients, target, request->train, result->fitted);
    predict(terms, coefficients, target, request->test, result->predicted);
    size_t rows = (size_t)request->train.rows + request->test.rows;
    result->parameters = 1;
    for (guint t = 0; t < terms->len; t++)
        result->parameters += (double)g_array_index(terms, term, t).freedom;
    result->flops = (double)(request->train.rows * entries * (entries + 3) + 2 * rows * entries) +
                    pow((double)count, 3) / 3;
}

const mc_estimator mc_estimator_splines = {
    .member = {"splines", table, sizeof(settings), count_candidates},
    .propose = propose,
    .fit = fit,
    .own_bytes = own_bytes};
