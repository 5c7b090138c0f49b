#include "worker/data/sample.h"

#include "common/base/limits.h"
#include "common/base/text.h"
#include "common/study/program.h"

#include <math.h>
#include <string.h>

struct mc_sampler {
    const mc_study *study;
    GHashTable *programs; /* by scenario */
    int formulas;
};

mc_sampler *mc_sampler_new(const mc_study *study)
{
    mc_sampler *sampler = g_new(mc_sampler, 1);
    *sampler = (mc_sampler){
        study, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)mc_program_free), 0};
    return sampler;
}

void mc_sampler_free(mc_sampler *sampler)
{
    if (!sampler)
        return;
    g_hash_table_unref(sampler->programs);
    g_free(sampler);
}

mc_key mc_replication_key(const mc_study *study, int scenario, int replication)
{
    mc_key key =
        mc_key_with_text(mc_key_from_seed(study->seed), study->scenario[scenario].source->name);
    return mc_key_with_number(key, (uint64_t)replication);
}

static mc_program *program_for(mc_sampler *sampler, const mc_scenario *scenario)
{
    enum { MOST_FORMULAS_KEPT = 1000 };
    mc_program *program = g_hash_table_lookup(sampler->programs, scenario);
    if (program)
        return program;
    if (sampler->formulas > MOST_FORMULAS_KEPT) {
        g_hash_table_remove_all(sampler->programs);
        sampler->formulas = 0;
    }
    program = mc_program_new(scenario->source->generated, &scenario->point, NULL);
    g_assert(program); /* it compiled when the study was loaded */
    sampler->formulas += scenario->source->generated->variables;
    g_hash_table_insert(sampler->programs, (gpointer)scenario, program);
    return program;
}

static mc_sample *sample_new(int train, int test, int inputs)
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

static bool is_usable(double value)
{
    return fabs(value) <= MC_MAX_MAGNITUDE; /* false for NaN */
}

/* A `let` value may be anything, as long as it spoils nothing that the methods see. */
static void check_row(mc_sample *sample, const mc_generated *source, const double *value, int row)
{
    int spoilt = source->first_input;
    while (spoilt < source->variables && is_usable(value[spoilt]))
        spoilt++;
    if (spoilt == source->variables)
        return;
    int first = 0;
    while (is_usable(value[first]))
        first++;
    sample->culprit = source->variable[first].formula;
    sample->problem =
        g_strdup_printf("%s is %s in row %d; %s", source->variable[first].name,
                        isnan(value[first]) ? "NaN" : mc_text_from_number(value[first]).text, row,
                        isnan(value[first]) ? "look for a function or a draw outside its domain"
                                            : "values must stay within 1e100");
}

static mc_sample *generate(mc_program *program, const mc_generated *source, mc_key key)
{
    mc_sample *sample = sample_new(source->train, source->test, source->inputs);
    mc_program_restart(program, mc_key_with_text(key, "data"));
    for (int row = 0; row < source->burn_in; row++)
        mc_program_next_row(program);
    for (int row = 0; row < source->train + source->test; row++) {
        const double *value = mc_program_next_row(program);
        memcpy(sample->x + (size_t)row * source->inputs, value + source->first_input,
               source->inputs * sizeof(double));
        sample->mean[row] = value[source->variables - 2];
        sample->y[row] = value[source->variables];
        sample->number[row] = row + 1;
        if (!sample->problem)
            check_row(sample, source, value, row + 1);
    }
    return sample;
}

static const mc_test_rows *listed_rows(const mc_file_source *source, int replication)
{
    return &source->listed->line[source->listed->lines == 1 ? 0 : replication - 1];
}

/* The frame's rows in the sample's order. Test rows keep the file's. */
static int *split_rows(const mc_file_source *source, int test, int replication, mc_key key)
{
    int rows = source->frame->rows, *order = g_new(int, rows);
    for (int row = 0; row < rows; row++)
        order[row] = row;
    if (source->split.kind == MC_SPLIT_LAST)
        return order;
    mc_stream stream;
    mc_stream_open(&stream, mc_key_with_text(key, "split"), 0);
    mc_stream_shuffle(&stream, order, rows);
    const int *tested =
        source->listed ? listed_rows(source, replication)->row : order + rows - test;
    g_autofree bool *is_test = g_new0(bool, rows);
    for (int i = 0; i < test; i++)
        is_test[tested[i]] = true;
    int next = 0;
    for (int i = 0; i < rows; i++)
        if (!is_test[order[i]])
            order[next++] = order[i];
    for (int row = 0; row < rows; row++)
        if (is_test[row])
            order[next++] = row;
    return order;
}

static mc_sample *split(const mc_scenario *scenario, int replication, mc_key key)
{
    const mc_file_source *source = scenario->source->file;
    const mc_frame *frame = source->frame;
    int test = source->listed ? listed_rows(source, replication)->count : scenario->shape.test;
    mc_sample *sample = sample_new(frame->rows - test, test, frame->inputs);
    g_autofree int *order = split_rows(source, test, replication, key);
    size_t inputs = (size_t)frame->inputs;
    for (int row = 0; row < frame->rows; row++) {
        memcpy(sample->x + row * inputs, frame->x + order[row] * inputs, inputs * sizeof(double));
        sample->y[row] = frame->y[order[row]];
        sample->mean[row] = NAN;
        sample->number[row] = frame->number[order[row]];
    }
    return sample;
}

mc_sample *mc_sampler_draw(mc_sampler *sampler, int scenario, int replication)
{
    const mc_scenario *drawn = &sampler->study->scenario[scenario];
    mc_key key = mc_replication_key(sampler->study, scenario, replication);
    if (drawn->source->file)
        return split(drawn, replication, key);
    return generate(program_for(sampler, drawn), drawn->source->generated, key);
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
