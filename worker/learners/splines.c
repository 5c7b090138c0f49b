/* An additive model: least squares on cubic B-splines of each input, with knots at its quantiles.
 * Beyond the training range an input counts as at its end. */
#include "common/base/gsl.h"
#include "worker/learning/candidates.h"
#include "worker/linear/cholesky.h"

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

static const mc_setting table[] = {
    {"knots", mc_read_integer, offsetof(settings, knots), "auto", .most = MOST_COEFFICIENTS,
     .word = "auto", .word_value = CHOOSE_KNOTS},
    {0},
};

static int count_candidates(const void *chosen, G_GNUC_UNUSED const mc_structure *structure)
{
    return ((const settings *)chosen)->knots == CHOOSE_KNOTS ? (int)G_N_ELEMENTS(knots_to_try) : 1;
}

static bool propose(mc_proposal *proposal, GError **error)
{
    const settings *s = proposal->settings;
    for (int i = 0; i < proposal->most_candidates; i++) {
        int knots = s->knots == CHOOSE_KNOTS ? knots_to_try[i] : s->knots;
        int coefficients = proposal->request.inputs * (knots + ORDER);
        if (i > 0 && coefficients > MIN(proposal->request.rows / 2, MOST_TO_CHOOSE))
            break;
        if (coefficients > MOST_COEFFICIENTS)
            return mc_refuse(error,
                             "%d knots on %d inputs make %d coefficients, and the limit is %d",
                             knots, proposal->request.inputs, coefficients, MOST_COEFFICIENTS);
        mc_proposal_add_value(proposal, NULL, "knots", knots);
    }
    return true;
}

/* The normal equations take the most memory. */
static double own_bytes(const mc_learner *learner, G_GNUC_UNUSED double rows, int inputs)
{
    double coefficients = inputs * (learner->value + ORDER);
    return coefficients * coefficients * sizeof(double);
}

typedef struct {
    int input;
    size_t first; /* of its coefficients */
    double least, most;
    gsl_bspline_workspace *basis; /* on 0 to 1 */
    size_t freedom; /* besides the constant: a dummy has 1, however many its coefficients */
} term;

typedef struct {
    GArray *terms;
    gsl_vector *coefficients;
    mc_scale target;
} additive_model;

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
static size_t make_terms(mc_data data, int knots, GArray *terms)
{
    size_t train = (size_t)data.rows, coefficients = 0;
    g_autofree double *sorted = g_new(double, train);
    g_autofree double *breaks = g_new0(double, knots + 2);
    for (int input = 0; input < data.inputs; input++) {
        for (size_t row = 0; row < train; row++)
            sorted[row] = data.x[row * data.inputs + input];
        gsl_sort(sorted, 1, train);
        term made = {
            .input = input, .first = coefficients, .least = sorted[0], .most = sorted[train - 1]};
        if (mc_range_is_rounding(made.least, made.most))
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
static bool solve(const additive_model *model, mc_data data, const mc_context *context)
{
    const GArray *terms = model->terms;
    gsl_vector *coefficients = model->coefficients;
    size_t count = coefficients->size, entries = (size_t)ORDER * terms->len;
    g_autoptr(gsl_matrix) gram = gsl_matrix_calloc(count, count);
    g_autofree size_t *column = g_new0(size_t, entries);
    g_autofree double *value = g_new0(double, entries);
    for (size_t row = 0; row < (size_t)data.rows && !mc_is_cancelled(context); row++) {
        expand_row(terms, data.x + row * data.inputs, column, value);
        double y = mc_scale_apply(model->target, data.y[row]);
        for (size_t i = 0; i < entries; i++) {
            coefficients->data[column[i]] += value[i] * y;
            for (size_t j = 0; j <= i; j++)
                gram->data[column[i] * count + column[j]] += value[i] * value[j];
        }
    }
    gsl_matrix_add_diagonal(gram, 1e-12 * data.rows);
    return mc_cholesky_factor(gram->data, gram->size1) &&
           gsl_linalg_cholesky_svx(gram, coefficients) == GSL_SUCCESS;
}

static bool predict(const void *state, mc_data data, G_GNUC_UNUSED mc_context *context,
                    double *predicted, G_GNUC_UNUSED GError **error)
{
    const additive_model *model = state;
    size_t entries = (size_t)ORDER * model->terms->len;
    g_autofree size_t *column = g_new0(size_t, entries + 1);
    g_autofree double *value = g_new0(double, entries + 1);
    for (size_t row = 0; row < (size_t)data.rows; row++) {
        expand_row(model->terms, data.x + row * data.inputs, column, value);
        double sum = 0;
        for (size_t i = 0; i < entries; i++)
            sum += value[i] * model->coefficients->data[column[i]];
        predicted[row] = mc_scale_undo(model->target, sum);
    }
    return true;
}

static void free_model(void *state)
{
    additive_model *model = state;
    g_array_unref(model->terms);
    gsl_vector_free(model->coefficients);
    g_free(model);
}

static const mc_predictor_type additive_type = {predict, free_model};

static void fit(const mc_learner *learner, mc_data train, G_GNUC_UNUSED mc_key key,
                mc_context *context, mc_predictor *predictor)
{
    GArray *terms = g_array_new(FALSE, FALSE, sizeof(term));
    g_array_set_clear_func(terms, clear_term);
    size_t count = make_terms(train, (int)learner->value, terms);
    additive_model *model = g_new(additive_model, 1);
    *model = (additive_model){terms, gsl_vector_calloc(MAX(count, 1)),
                              mc_scale_of(train.y, 1, train.rows)};
    if (count > 0 && !solve(model, train, context)) {
        free_model(model);
        mc_predictor_give_up(predictor, MC_FIT_FAILED,
                             "the splines' normal equations cannot be solved; use fewer knots");
        return;
    }
    predictor->type = &additive_type;
    predictor->state = model;
    predictor->parameters = 1;
    for (guint t = 0; t < terms->len; t++)
        predictor->parameters += (double)g_array_index(terms, term, t).freedom;
    double entries = (double)ORDER * terms->len;
    predictor->fit_flops = train.rows * entries * (entries + 3);
    predictor->fit_flops += pow((double)count, 3) / 3;
    predictor->flops_a_row = 2 * entries;
}

const mc_learner_type mc_learner_splines = {
    .plugin = {"splines", table, sizeof(settings), count_candidates},
    .propose = propose,
    .fit = fit,
    .own_bytes = own_bytes,
    .ignores_keys = true};
