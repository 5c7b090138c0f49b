/* The kinds of data source. A new one is a file here and a line in source_type.c. */
#pragma once

#include "common/random/stream.h"
#include "common/study/study.h"
#include "worker/context/context.h"
#include "worker/sources/sample.h"

typedef struct {
    mc_source_reader reader;
    /* Makes the sample of a bound scenario. All that is random must come from the key. Data that
     * cannot be used are a sample with a `problem`, and never NULL. */
    mc_sample *(*draw)(const mc_scenario *scenario, int replication, mc_key key,
                       mc_context *context);
    /* Warns of what the user may not have meant, given a usable sample. It may be NULL. */
    void (*warn)(const mc_scenario *scenario, const mc_sample *sample, mc_context *context);
} mc_source_type;

const mc_source_reader *mc_source_reader_at(int index);

/* The root of all that is random in a replication. The vary values are not in it, so that all of
 * them see the same draws. */
mc_key mc_replication_key(const mc_study *study, int scenario, int replication);

/* The caller frees the sample. */
mc_sample *mc_source_draw(const mc_study *study, int scenario, int replication,
                          mc_context *context);

void mc_source_warn(const mc_scenario *scenario, const mc_sample *sample, mc_context *context);
