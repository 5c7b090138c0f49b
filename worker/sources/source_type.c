#include "worker/sources/source_type.h"

extern const mc_source_type mc_source_file, mc_source_generated;

static const mc_source_type *const source_types[] = {&mc_source_file, &mc_source_generated, NULL};

const mc_source_reader *mc_source_reader_at(int index)
{
    return source_types[index] ? &source_types[index]->reader : NULL;
}

mc_key mc_replication_key(const mc_study *study, int scenario, int replication)
{
    mc_key key =
        mc_key_with_text(mc_key_from_seed(study->seed), study->scenario[scenario].source->name);
    return mc_key_with_number(key, (uint64_t)replication);
}

mc_sample *mc_source_draw(const mc_study *study, int scenario, int replication, mc_context *context)
{
    const mc_scenario *drawn = &study->scenario[scenario];
    return source_types[drawn->source->kind]->draw(
        drawn, replication, mc_replication_key(study, scenario, replication), context);
}

void mc_source_warn(const mc_scenario *scenario, const mc_sample *sample, mc_context *context)
{
    const mc_source_type *type = source_types[scenario->source->kind];
    if (type->warn)
        type->warn(scenario, sample, context);
}
