#include "worker/sources/source_type.h"

extern const mc_source_type mc_source_file, mc_source_function, mc_source_generated,
    mc_source_program;

static const mc_source_type *const source_types[] = {&mc_source_function, &mc_source_program,
                                                     &mc_source_file, &mc_source_generated, NULL};

const mc_source_reader *mc_source_reader_at(int index)
{
    return source_types[index] ? &source_types[index]->reader : NULL;
}

mc_sample *mc_source_draw(mc_sample_request request, mc_context *context, mc_sample *spent)
{
    return source_types[request.scenario->source->kind]->draw(request, context, spent);
}

bool mc_source_review(mc_sample_request request, const mc_sample *sample, mc_context *context,
                      GError **error)
{
    const mc_source_type *type = source_types[request.scenario->source->kind];
    if (sample->problem_place)
        return mc_node_refuse(sample->problem_place, error, "%s", sample->problem);
    return type->review(request, sample, context, error);
}
