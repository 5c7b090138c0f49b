/* The kinds of data source. A new one is a file here and a line in source_type.c. */
#pragma once

#include "common/study/study.h"
#include "worker/context/context.h"
#include "worker/random/stream.h"
#include "worker/sources/sample.h"

typedef struct {
    const mc_study *study;
    const mc_scenario *scenario; /* which is bound */
    int replication;
} mc_sample_request;

/* All that is random must come from the request's key. Data that cannot be used are a sample with a
 * `problem`, and never NULL. */
typedef mc_sample *mc_source_draw_function(mc_sample_request request, mc_context *context,
                                           mc_sample *spent);

typedef struct {
    mc_source_reader reader;
    mc_source_draw_function *draw;
    /* Given the first replication's sample, refuses what is wrong, and warns of what the user may
     * not have meant. */
    bool (*review)(mc_sample_request request, const mc_sample *sample, mc_context *context,
                   GError **error);
} mc_source_type;

const mc_source_reader *mc_source_reader_at(int index);

static inline mc_key mc_source_key(const mc_study *study, const mc_source *source)
{
    return mc_key_with_text(mc_key_from_seed(study->seed), source->name);
}

/* The root of all that is random in a replication. The vary values are not in it, so that all of
 * them see the same draws. Replication 0 stands for what all replications share. */
static inline mc_key mc_replication_key(mc_sample_request request)
{
    return mc_key_with_number(mc_source_key(request.study, request.scenario->source),
                              (uint64_t)request.replication);
}

/* The root of all that is random in a method's fits. */
static inline mc_key mc_method_key(mc_sample_request request, const mc_method *method)
{
    return mc_key_with_text(mc_key_with_text(mc_replication_key(request), "method"), method->name);
}

static inline bool mc_is_first_of_its_source(mc_sample_request request)
{
    const mc_scenario *scenario = request.scenario;
    return scenario == request.study->scenario ||
           !g_str_equal(scenario[-1].source->name, scenario->source->name);
}

/* The caller frees the sample, or gives it up as `spent` to a later draw, which can then use its
 * memory again. `spent` may be NULL. */
mc_sample *mc_source_draw(mc_sample_request request, mc_context *context, mc_sample *spent);

/* Also refuses a sample whose problem lies in the study. */
bool mc_source_review(mc_sample_request request, const mc_sample *sample, mc_context *context,
                      GError **error);
