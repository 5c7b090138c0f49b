#include "coordinator/fit/assessment.h"

#include "common/base/text.h"
#include "coordinator/run/progress.h"

#include <math.h>
#include <string.h>

enum { POLL_US = 50000 };

typedef struct {
    const mc_assignment *assignment;
    mc_data shuffled;
    mc_tools tools;
    mc_assessment *assessment;
    atomic_int unsound_folds;
    GAsyncQueue *finished;
} work;

static mc_fit fit_without(const work *w, const mc_estimator *estimator, int index, mc_fold held)
{
    g_auto(mc_division) rows = mc_data_divide(w->shuffled, held, NULL, w->shuffled.inputs);
    return mc_estimator_fit(
        estimator, &(mc_fit_request){.candidate = w->assignment->candidate,
                                     .train = rows.train,
                                     .test = rows.test,
                                     .key = mc_key_with_number(w->assignment->key, (uint64_t)index),
                                     .tools = &w->tools,
                                     .epoch_share = 1});
}

static void predict_fold(work *w, int index)
{
    mc_fold held = mc_fold_at(w->shuffled.rows, w->assignment->folds, index - 1);
    g_auto(mc_fit) fit = fit_without(w, w->assignment->estimator, index, held);
    bool is_ols = w->assignment->estimator == &mc_estimator_ols;
    g_auto(mc_fit) ols = is_ols ? (mc_fit){0} : fit_without(w, &mc_estimator_ols, index, held);
    w->unsound_folds += fit.status != MC_OK;
    for (int row = held.first; row < held.end; row++) {
        w->assessment->predicted[row] =
            mc_status_has_loss(fit.status) ? fit.predicted[row - held.first] : NAN;
        w->assessment->by_ols[row] = (is_ols ? fit : ols).predicted[row - held.first];
    }
}

/* Fit 0 has all the rows, and the others each lack a fold. */
static void make_fit(gpointer number, gpointer context)
{
    work *w = context;
    int index = GPOINTER_TO_INT(number) - 1;
    if (index == 0)
        w->assessment->fit = fit_without(w, w->assignment->estimator, 0, (mc_fold){0});
    else
        predict_fold(w, index);
    g_async_queue_push(w->finished, w);
}

static void watch(work *w, int fits)
{
    mc_progress progress = mc_progress_start(0);
    for (int heard = 0; heard < fits;) {
        heard += g_async_queue_timeout_pop(w->finished, POLL_US) != NULL;
        if (!mc_progress_is_due(&progress))
            continue;
        g_autofree char *counts = g_strdup_printf("%d of %d fit%s", heard, fits, mc_plural(fits));
        double share = fmax((double)*w->tools.progress / MC_WHOLE_FIT, heard) / fits;
        mc_progress_show(&progress, fmin(share, 1), counts);
    }
    mc_progress_hide(&progress);
}

/* Files are often sorted, and both these folds and an estimator's own are contiguous. */
static void shuffle_rows(mc_data data, mc_key key, double *x, double *y)
{
    size_t inputs = (size_t)data.inputs;
    g_autofree int *order = g_new(int, data.rows);
    for (int row = 0; row < data.rows; row++)
        order[row] = row;
    mc_stream stream;
    mc_stream_open(&stream, mc_key_with_text(key, "rows"), 0);
    mc_stream_shuffle(&stream, order, data.rows);
    for (int row = 0; row < data.rows; row++) {
        memcpy(x + row * inputs, data.x + order[row] * inputs, inputs * sizeof *x);
        y[row] = data.y[order[row]];
    }
}

mc_assessment mc_assess(const mc_assignment *assignment)
{
    mc_data data = assignment->data;
    mc_assessment assessment = {.observed = g_new(double, data.rows),
                                .predicted = g_new(double, data.rows),
                                .by_ols = g_new(double, data.rows)};
    g_autofree double *x = g_malloc_n((size_t)data.rows, data.inputs * sizeof *x);
    shuffle_rows(data, assignment->key, x, assessment.observed);

    atomic_llong progress = 0;
    g_autoptr(mc_crew) crew = mc_crew_new(assignment->threads);
    g_autoptr(GAsyncQueue) finished = g_async_queue_new();
    work w = {.assignment = assignment,
              .shuffled = {data.rows, data.inputs, x, assessment.observed},
              .tools = *assignment->tools,
              .assessment = &assessment,
              .finished = finished};
    w.tools.crew = crew;
    w.tools.progress = &progress;
    /* These threads mostly wait for the crew. */
    int fits = assignment->folds + 1;
    GThreadPool *leaders =
        g_thread_pool_new(make_fit, &w, MIN(fits, assignment->threads), TRUE, NULL);
    for (int index = 0; index < fits; index++)
        g_thread_pool_push(leaders, GINT_TO_POINTER(index + 1), NULL);
    watch(&w, fits);
    g_thread_pool_free(leaders, FALSE, TRUE);
    assessment.unsound_folds = w.unsound_folds;
    return assessment;
}

void mc_assessment_clear(mc_assessment *assessment)
{
    mc_fit_clear(&assessment->fit);
    g_free(assessment->observed);
    g_free(assessment->predicted);
    g_free(assessment->by_ols);
}
