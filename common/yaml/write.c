#include "common/yaml/yaml.h"

#include <yaml.h>

static int append_output(void *text, unsigned char *bytes, size_t count)
{
    g_string_append_len(text, (const char *)bytes, (gssize)count);
    return 1;
}

static int add_node(yaml_document_t *yaml, const mc_node *node)
{
    if (node->kind == MC_SCALAR)
        return yaml_document_add_scalar(yaml, NULL, (const yaml_char_t *)node->text, -1,
                                        node->quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE
                                                     : YAML_PLAIN_SCALAR_STYLE);
    if (node->kind == MC_MAP) {
        int map = yaml_document_add_mapping(yaml, NULL, YAML_BLOCK_MAPPING_STYLE);
        for (int i = 0; i < node->count; i++) {
            int key = add_node(yaml, node->key[i]);
            yaml_document_append_mapping_pair(yaml, map, key, add_node(yaml, node->item[i]));
        }
        return map;
    }
    double number = 0;
    bool of_numbers = node->count > 0 && mc_node_number(node->item[0], &number);
    int list = yaml_document_add_sequence(
        yaml, NULL, of_numbers ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE);
    for (int i = 0; i < node->count; i++)
        yaml_document_append_sequence_item(yaml, list, add_node(yaml, node->item[i]));
    return list;
}

char *mc_yaml_write(const mc_node *root)
{
    yaml_document_t yaml;
    yaml_document_initialize(&yaml, NULL, NULL, NULL, 1, 1);
    add_node(&yaml, root);

    GString *text = g_string_new(NULL);
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, append_output, text);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, -1);
    yaml_emitter_dump(&emitter, &yaml); /* which frees the document */
    yaml_emitter_delete(&emitter);
    return g_string_free(text, FALSE);
}
