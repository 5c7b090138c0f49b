#include "coordinator/results/results.h"

#include "common/base/clock.h"

#include <math.h>
#include <string.h>

typedef struct {
    const mc_layer_type *type;
    void *state;
} layer;

/* What reading changes, even in results that are otherwise constant. */
struct mc_results_reader {
    mc_excerpt *searches, *replications;
    GError *failure;
};

static void clear_layer(gpointer element)
{
    const layer *own = element;
    if (own->type->free)
        own->type->free(own->state);
}

static void forget_excerpts(mc_results *results)
{
    g_clear_pointer(&results->reader->searches, mc_excerpt_free);
    g_clear_pointer(&results->reader->replications, mc_excerpt_free);
}

static size_t bytes_of_times(const mc_study *study)
{
    return sizeof(mc_method_time) * study->scenarios * mc_names_count(study->methods);
}

mc_results *mc_results_new(mc_study *study)
{
    mc_results *results = g_atomic_rc_box_new(mc_results);
    *results = (mc_results){.study = study,
                            .runs = mc_rows_new(),
                            .times = g_malloc0(bytes_of_times(study)),
                            .give_up_at = INFINITY,
                            .layers = g_array_new(FALSE, FALSE, sizeof(layer)),
                            .reader = g_new0(mc_results_reader, 1)};
    g_array_set_clear_func(results->layers, clear_layer);
    g_autofree char *generation = g_uuid_string_random();
    g_strlcpy(results->generation, generation, sizeof results->generation);
    return results;
}

mc_results *mc_results_ref(mc_results *results)
{
    return g_atomic_rc_box_acquire(results);
}

static void clear_results(gpointer data)
{
    mc_results *results = data;
    forget_excerpts(results);
    g_clear_error(&results->reader->failure);
    g_free(results->reader);
    g_array_unref(results->layers);
    mc_rows_free(results->runs);
    g_free(results->times);
    if (results->original)
        g_atomic_rc_box_release_full(results->original, clear_results);
    else
        mc_study_free(results->study);
}

void mc_results_unref(mc_results *results)
{
    if (results)
        g_atomic_rc_box_release_full(results, clear_results);
}

mc_results *mc_results_freeze(mc_results *results)
{
    mc_results *copy = g_atomic_rc_box_dup(sizeof *results, results);
    copy->original = mc_results_ref(results);
    copy->layers = g_array_ref(results->layers);
    copy->reader = g_new0(mc_results_reader, 1);
    copy->times = g_memdup2(results->times, bytes_of_times(results->study));
    copy->runs = mc_rows_new();
    for (int i = 0; i < mc_rows_count(results->runs, MC_RUNS); i++)
        mc_rows_add(copy->runs, MC_RUNS, mc_rows_at(results->runs, MC_RUNS, i));
    return copy;
}

void mc_results_add_layer(mc_results *results, const mc_layer_type *type, void *state,
                          int last_replication)
{
    g_array_append_vals(results->layers, &(layer){type, state}, 1);
    results->last_replication = MAX(results->last_replication, last_replication);
    forget_excerpts(results);
}

static bool load_excerpt(const void *state, mc_excerpt *excerpt, G_GNUC_UNUSED gint64 journaled,
                         G_GNUC_UNUSED GError **error)
{
    if (mc_spans_overlap(((const mc_excerpt *)state)->span, excerpt->span))
        mc_excerpt_add_all(excerpt, state);
    return true;
}

void mc_results_add(mc_results *results, const mc_record *record)
{
    static const mc_layer_type in_memory = {NULL, load_excerpt, (GDestroyNotify)mc_excerpt_free};
    mc_excerpt *own = mc_excerpt_new(results->study, mc_span_of(record->block));
    mc_excerpt_add(record, own);
    mc_results_add_layer(results, &in_memory, own, own->span.last);
}

void mc_results_add_time(mc_results *results, mc_method_time time)
{
    if (time.scenario < 0 || time.scenario >= results->study->scenarios || time.method < 0 ||
        time.method >= mc_names_count(results->study->methods))
        return;
    mc_method_time *total = mc_results_time(results, time.scenario, time.method);
    total->seconds += time.seconds;
    total->replications += time.replications;
}

void mc_results_clear(mc_results *results)
{
    g_array_set_size(results->layers, 0);
    results->last_replication = 0;
    forget_excerpts(results);
}

bool mc_results_check(const mc_results *results, GError **error)
{
    GError **failure = &results->reader->failure;
    if (!*failure && mc_clock_wall() > results->give_up_at)
        mc_error_set(failure, MC_STOPPED, "too little time was left to write the results file");
    if (*failure)
        g_propagate_error(error, g_error_copy(*failure));
    return !*failure;
}

double mc_results_weigh(const mc_results *results, mc_span span)
{
    double bytes = 0;
    for (guint i = 0; i < results->layers->len; i++) {
        const layer *own = &g_array_index(results->layers, layer, i);
        bytes += own->type->weigh ? own->type->weigh(own->state, span) : 0;
    }
    return bytes;
}

mc_excerpt *mc_results_load(const mc_results *results, mc_span span)
{
    mc_excerpt *excerpt = mc_excerpt_new(results->study, span);
    bool is_sound = mc_results_check(results, NULL);
    for (guint i = 0; is_sound && i < results->layers->len; i++) {
        const layer *own = &g_array_index(results->layers, layer, i);
        is_sound =
            own->type->load(own->state, excerpt, results->journaled, &results->reader->failure);
    }
    return excerpt;
}

mc_excerpt *mc_results_load_start(const mc_results *results, mc_span span)
{
    enum { MOST_REPLICATIONS = 1 << 16 };
    span.last = MIN(span.last, span.first + MOST_REPLICATIONS);
    /* Each of many shards is read a chunk at a time, however little of that is wanted. */
    double room = fmax(MC_EXCERPT_BYTES, results->layers->len * (MC_EXCERPT_BYTES / 8.0));
    while (span.last > span.first && mc_results_weigh(results, span) > room)
        span.last = span.first + (span.last - span.first) / 2;
    return mc_results_load(results, span);
}

void mc_results_read(const mc_results *results, mc_work_item item, mc_rows *rows)
{
    mc_results_reader *reader = results->reader;
    mc_span wanted = mc_span_of(mc_block_of(item));
    mc_excerpt **held = wanted.scenario == MC_SEARCHES ? &reader->searches : &reader->replications;
    if (!*held || !mc_spans_overlap((*held)->span, wanted)) {
        /* Whoever goes on to the next replication is likely to want the rest too. */
        if (*held && (*held)->span.scenario == item.index && (*held)->span.last + 1 == wanted.first)
            wanted.last = MAX(wanted.last, results->last_replication);
        mc_excerpt_free(*held);
        *held = mc_results_load_start(results, wanted);
    }
    mc_excerpt_read(*held, item, rows);
}

mc_shard mc_results_shard(const mc_results *results)
{
    const mc_run_row *run = mc_rows_at(results->runs, MC_RUNS, 0);
    int runs = mc_rows_count(results->runs, MC_RUNS), alike = 0;
    while (alike < runs && strcmp(run[alike].shard, run->shard) == 0)
        alike++;
    mc_shard shard = {0};
    return runs > 0 && alike == runs && mc_shard_parse(run->shard, &shard) ? shard
                                                                           : (mc_shard){1, 1};
}
