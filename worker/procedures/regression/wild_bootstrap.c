/* A hypothesis that lies t standard errors below the estimate leaves the residuals e + t * shift,
 * where `shift` is one standard error times the part of the input that the others do not explain.
 * So in each draw the coefficient is linear in t, and its variance quadratic. Five numbers a draw
 * then test any hypothesis (Roodman et al. 2019). */
#include "worker/procedures/regression/bootstrap.h"

typedef struct {
    double error[2], variance[3]; /* the coefficients of two polynomials in t */
} draw;

/* Signs alone have too few patterns among few clusters, and Webb's six values take their place. */
static void draw_multipliers(mc_stream *stream, int count, double *multiplier)
{
    enum { FEWEST_FOR_SIGNS = 12 };
    uint64_t bits = 0;
    for (int u = 0; u < count; u++, bits >>= 1) {
        if (u % 64 == 0)
            bits = mc_stream_bits(stream);
        double size = count < FEWEST_FOR_SIGNS ? sqrt((1 + mc_stream_below(stream, 3)) / 2.0) : 1;
        multiplier[u] = bits & 1 ? size : -size;
    }
}

/* `room` holds two values for each row. */
static draw measure_draw(mc_regression *regression, const double *shift, const double *multiplier,
                         double *room)
{
    const mc_equation *equation = &regression->equation;
    const mc_vector_kernel *vectors = equation->basis.q.vectors;
    const int *cluster = equation->data->cluster.of_row;
    size_t rows = (size_t)equation->rows;
    const double *term[] = {equation->residual, shift};
    draw made;
    for (size_t power = 0; power < 2; power++) {
        double *target = room + power * rows;
        for (size_t row = 0; row < rows; row++)
            target[row] = multiplier[cluster ? (size_t)cluster[row] : row] * term[power][row];
        made.error[power] = vectors->dot(regression->weights, target, rows);
        mc_equation_residuals_of(equation, target);
        made.variance[2 * power] = mc_regression_variance(regression, target);
    }
    vectors->add_multiple(1, room + rows, room, rows);
    made.variance[1] =
        mc_regression_variance(regression, room) - made.variance[0] - made.variance[2];
    return made;
}

static int count_exceeding(const draw *made, int draws, double t)
{
    int count = 0;
    for (const draw *d = made; d < made + draws; d++)
        count += mc_bootstrap_exceeds(
            (d->error[0] + t * d->error[1]) /
                sqrt(d->variance[0] + t * (d->variance[1] + t * d->variance[2])),
            t);
    return count;
}

/* Among few clusters the count can rise again as t grows, so the hypotheses that it accepts need
 * not be an interval. An end is therefore found by halving, always over the same points, which
 * makes the intervals of all levels nested. The p-value is that of the level whose end is at t. */
enum { HALVINGS = 42, FURTHEST = 1 << 20 };

/* The shares from 0 to 1 stand for all distances. */
static double distance_at(double share)
{
    return share / (1 - share);
}

/* Returns the t in one direction at which the test starts to reject, which may be infinite. */
static double find_end(const draw *made, int draws, double level, double direction)
{
    int tail = mc_bootstrap_tail(draws, level);
    double inside = 0, outside = 1;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (inside + outside) / 2;
        int count = count_exceeding(made, draws, direction * distance_at(middle));
        *(count >= tail ? &inside : &outside) = middle;
    }
    return direction * (distance_at(inside) < FURTHEST ? distance_at(inside) : INFINITY);
}

/* Halving towards t narrows down the largest tail for which find_end would reach t. */
static double find_p_value(const draw *made, int draws, double t)
{
    int least = 0, most = draws;
    double nearer = 0, further = 1;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (nearer + further) / 2;
        int count = count_exceeding(made, draws, copysign(distance_at(middle), t));
        bool is_nearer = distance_at(middle) < fmin(fabs(t), FURTHEST);
        *(is_nearer ? &most : &least) = CLAMP(count, least, most);
        *(is_nearer ? &nearer : &further) = middle;
    }
    return (least + 1.0) / (draws + 1);
}

static void bootstrap_coefficient(const mc_estimation *job, mc_regression *regression, int draws,
                                  mc_estimate *value)
{
    size_t rows = (size_t)regression->equation.rows;
    g_autofree double *shift = g_new0(double, 4 * rows);
    double *multiplier = shift + rows, *room = shift + 2 * rows;
    const mc_vector_kernel *vectors = job->context->kernel->vectors;
    vectors->add_multiple(value->se / vectors->dot(regression->weights, regression->weights, rows),
                          regression->weights, shift, rows);
    g_autofree draw *made = g_new0(draw, draws);
    g_autofree double *coefficient = g_new0(double, draws);
    int clusters = regression->equation.data->cluster.count;
    mc_key key = mc_key_with_text(mc_estimation_shared_key(job), "wild");
    for (int b = 0; b < draws && !mc_is_cancelled(job->context); b++) {
        mc_stream stream;
        mc_stream_open(&stream, key, (uint64_t)b);
        draw_multipliers(&stream, clusters ? clusters : (int)rows, multiplier);
        made[b] = measure_draw(regression, shift, multiplier, room);
        coefficient[b] = made[b].error[0];
    }
    value->p_value = find_p_value(made, draws, value->statistic);
    value->low = value->estimate - value->se * find_end(made, draws, job->method->level, 1);
    value->high = value->estimate - value->se * find_end(made, draws, job->method->level, -1);
    value->se = mc_statistic_sd(coefficient, draws).mean;
}

void mc_bootstrap_wild(const mc_estimation *job, mc_regression *regression, int draws,
                       mc_estimates *result)
{
    for (int e = 0; e < job->method->estimands; e++)
        if (result->estimate[e].se > 0 &&
            mc_regression_coefficient(regression, job->estimated[e], &result->estimate[e], NULL))
            bootstrap_coefficient(job, regression, draws, &result->estimate[e]);
}
