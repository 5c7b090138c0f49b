#include "common/study/source.h"

static int kind_of(const mc_catalogue *catalogue, const mc_node *node)
{
    int kind = 0;
    while (catalogue->source_at(kind + 1) && !catalogue->source_at(kind)->recognises(node))
        kind++;
    return kind;
}

bool mc_source_complete(const mc_catalogue *catalogue, const mc_node *name, mc_node *node,
                        GError **error)
{
    return mc_node_check_label(name, error) &&
           catalogue->source_at(kind_of(catalogue, node))->complete(node, error);
}

const mc_source *mc_source_read(const mc_catalogue *catalogue, const char *name,
                                const mc_node *node, const mc_vary_point *point, GError **error)
{
    int kind = kind_of(catalogue, node);
    const mc_source_reader *reader = catalogue->source_at(kind);
    mc_source *source = mc_document_alloc(node->document, 1, sizeof *source);
    *source = (mc_source){.name = name,
                          .node = node,
                          .kind = kind,
                          .settings = mc_document_alloc(node->document, 1, reader->settings_size),
                          .fingerprint = mc_document_pairs(node->document),
                          .files = mc_node_at(node, MC_MAP)};
    return mc_objective_read(node, &source->stated, error) && reader->read(source, point, error)
               ? source
               : NULL;
}
