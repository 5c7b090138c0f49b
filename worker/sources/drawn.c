#include "worker/sources/drawn.h"

#include "worker/sources/keep.h"
#include "worker/sources/noise.h"

#include <string.h>

static bool read_means(mc_tabular_rows *rows, const mc_scenario *scenario,
                       const mc_delimited *table, GError **error)
{
    const mc_tabular *source = scenario->source->settings;
    int column = mc_delimited_find(table, "mean", NULL);
    if (column < 0 || !scenario->source->has_truth || g_str_equal(source->request.target, "mean"))
        return true;
    mc_cells cells = mc_cells_of(table, column);
    cells.rows = rows->frame->rows;
    cells.number = rows->frame->number;
    rows->mean = mc_document_alloc(rows->document, (size_t)cells.rows, sizeof(double));
    for (int row = 0; row < cells.rows; row++)
        if (mc_cell_is_missing(&cells, row))
            return mc_cells_refuse(&cells, row, error, "the true mean is missing");
    return mc_cells_read_numbers(&cells, "", rows->mean, error);
}

bool mc_drawn_read(mc_tabular_rows *rows, const mc_scenario *scenario, mc_delimited *table,
                   const mc_encoding *encoding, GError **error)
{
    return mc_tabular_make_frame(rows, scenario, table, encoding, error) &&
           read_means(rows, scenario, table, error) &&
           mc_tabular_complete(rows, scenario, table, error);
}

mc_sample *mc_drawn_sample(const mc_tabular_rows *rows, mc_sample_request request, int test,
                           mc_sample *spent)
{
    mc_sample *sample = mc_tabular_sample(rows, request, MIN(test, rows->frame->rows), spent);
    mc_keep_check_rows(request.scenario, sample);
    return sample;
}

mc_sample *mc_drawn_failure(const mc_scenario *scenario, const char *cause, mc_sample *spent)
{
    mc_shape shape = scenario->shape;
    int train = shape.train + (scenario->source->forecasting.window
                                   ? mc_forecasting_delay(&scenario->source->forecasting) - 1
                                   : 0);
    mc_sample *sample =
        mc_sample_renew(spent, train, shape.test, shape.inputs, scenario->derived.count);
    for (int row = 0; row < train + shape.test; row++)
        sample->y[row] = NAN;
    sample->problem =
        g_strconcat(g_str_has_prefix(cause, "no data: ") ? "" : "no data: ", cause, NULL);
    return sample;
}

typedef struct {
    mc_source_draw_function *draw;
    mc_context *context;
} drawer;

static mc_sample *draw_with(mc_sample_request request, void *data)
{
    const drawer *own = data;
    return own->draw(request, own->context, NULL);
}

/* Two small samples of whole numbers may be equal by chance, so this tries a few. */
static bool varies_with_seed(mc_sample_request request, const mc_sample *first, drawer *from)
{
    enum { MOST_SAMPLES = 10 };
    for (int tried = 1; tried < MOST_SAMPLES; tried++) {
        request.replication++;
        g_autoptr(mc_sample) next = draw_with(request, from);
        if (g_strcmp0(next->hash, first->hash) != 0)
            return true;
    }
    return false;
}

/* The first sample is drawn again last, so that whatever the others have left behind shows. */
static bool check_seeding(mc_sample_request request, const mc_sample *sample, const mc_node *place,
                          bool is_command, drawer *from, GError **error)
{
    if (!mc_is_first_of_its_source(request))
        return true;
    const char *code = is_command ? "command" : "function";
    bool varies = request.study->replications == 1 || varies_with_seed(request, sample, from);
    g_autoptr(mc_sample) again = draw_with(request, from);
    if (again->hash && strcmp(again->hash, sample->hash) != 0)
        return mc_node_refuse(place, error, "the %s gave two different samples for one `seed`; %s",
                              code,
                              is_command ? "seed its generator from each request"
                                         : "draw from the global generator, `rng` or `seed` alone, "
                                           "and keep nothing from one call to the next");
    return varies ||
           mc_node_refuse(place, error,
                          "the %s gave the same sample for every seed; %s, or give data that are "
                          "fixed as a `file`",
                          code,
                          is_command ? "seed its generator from each request's `seed` alone"
                                     : "set no seed of your own in it");
}

static bool check_noise(mc_sample_request request, const mc_sample *sample, const mc_node *place,
                        drawer *from, GError **error)
{
    if (sample->problem || sample->test == 0 || !mc_noise_is_suspect(sample))
        return true;
    double offset = mc_noise_offset(request, draw_with, from);
    return offset == 0 ||
           mc_node_refuse(place, error,
                          "the column `mean` is not the true mean, as y - mean averages about "
                          "%.2g; add that to it, or write no such column to do without the risk",
                          offset);
}

bool mc_drawn_review(mc_sample_request request, const mc_sample *sample, const char *key,
                     mc_source_draw_function *draw, mc_context *context, GError **error)
{
    const mc_node *place = mc_node_get(request.scenario->source->node, key);
    drawer from = {draw, context};
    return !sample->hash ||
           (check_seeding(request, sample, place, g_str_equal(key, "command"), &from, error) &&
            check_noise(request, sample, place, &from, error));
}
