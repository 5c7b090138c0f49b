#include "common/study/source.h"

#include "common/base/limits.h"
#include "common/base/text.h"
#include "common/study/program.h"

#include <string.h>

static const mc_setting row_counts[] = {
    {"train", mc_read_integer, offsetof(mc_generated, train), .required = true, .least = 2,
     .most = MC_MAX_ROWS},
    {"test", mc_read_integer, offsetof(mc_generated, test), .required = true, .least = 1,
     .most = MC_MAX_ROWS},
    {"burn_in", mc_read_integer, offsetof(mc_generated, burn_in), "0", .most = MC_MAX_ROWS},
    {0},
};

static bool complete_file_source(mc_node *node, GError **error)
{
    if (!mc_settings_check_keys(mc_file_source_settings, node, "a data source", error))
        return false;
    mc_settings_complete(mc_file_source_settings, node);
    if (!mc_node_get(node, "split")) {
        mc_node *split = mc_node_at(node, MC_MAP);
        mc_node_set(split, "test", mc_node_scalar(node, "0.2"));
        mc_node_set(node, "split", split);
    }
    return true;
}

bool mc_source_complete(const mc_node *name, mc_node *node, GError **error)
{
    static const char *const keys[] = {"train", "test",  "burn_in",   "let",  "inputs",
                                       "mean",  "noise", "structure", "file", NULL};
    if (!mc_name_check_label(name, error))
        return false;
    if (mc_node_get(node, "file") || mc_node_get(node, "target"))
        return complete_file_source(node, error);
    if (!mc_node_check_map(node, "a data source", keys, error))
        return false;
    mc_settings_complete(row_counts, node);
    if (!mc_node_get(node, "noise"))
        mc_node_set(node, "noise", mc_node_scalar(node, "0"));
    return true;
}

static void add_variable(GArray *variables, GString *facts, const char *section,
                         mc_variable variable)
{
    g_array_append_val(variables, variable);
    g_autofree char *formula = mc_text_without_spaces(variable.formula->text);
    g_string_append_printf(facts, "%s%s%s: %s\n", section, *section ? "." : "", variable.name,
                           formula);
}

static bool add_section(const mc_node *source, const char *section, GArray *variables,
                        GString *facts, GError **error)
{
    const mc_node *map = mc_node_get(source, section);
    if (!map)
        return true;
    if (!mc_node_check_map(map, section, NULL, error))
        return false;
    int first = (int)variables->len;
    for (int i = 0; i < map->count; i++) {
        const mc_node *names = mc_name_expand(map->key[i], error);
        if (!names)
            return false;
        if ((int)variables->len + names->count - first > MC_MAX_INPUTS)
            return mc_node_refuse(names, error, "%s has more than %d names", section,
                                  MC_MAX_INPUTS);
        for (int n = 0; n < names->count; n++) {
            if (!mc_name_check_variable(names->item[n], error))
                return false;
            int before = (int)variables->len - 1;
            add_variable(variables, facts, section,
                         (mc_variable){names->item[n]->text, names->item[n], map->item[i],
                                       before >= first ? before : -1});
        }
    }
    return true;
}

static bool read_generated(mc_generated *generated, const mc_node *node, GString *facts,
                           GError **error)
{
    g_autoptr(GArray) variables = g_array_new(FALSE, FALSE, sizeof(mc_variable));
    if (!mc_settings_read(row_counts, node, NULL, generated, facts, error) ||
        !add_section(node, "let", variables, facts, error))
        return false;
    generated->first_input = (int)variables->len;
    if (!add_section(node, "inputs", variables, facts, error))
        return false;
    generated->inputs = (int)variables->len - generated->first_input;
    if (generated->inputs == 0)
        return mc_node_refuse(node, error, "this source needs `inputs`, such as x1: normal(0, 1)");
    const mc_node *mean = mc_node_get(node, "mean"), *noise = mc_node_get(node, "noise");
    if (!mean)
        return mc_node_refuse(node, error, "the key `mean` is missing");
    add_variable(variables, facts, "", (mc_variable){"mean", mean, mean, -1});
    add_variable(variables, facts, "", (mc_variable){"noise", noise, noise, -1});

    if ((gint64)(generated->train + generated->test) * (generated->inputs + 2) >
        MC_MAX_SAMPLE_VALUES)
        return mc_node_refuse(node, error, "rows times columns is more than %d",
                              MC_MAX_SAMPLE_VALUES);
    generated->variables = (int)variables->len;
    generated->variable = mc_document_alloc(node->document, variables->len, sizeof(mc_variable));
    memcpy(generated->variable, variables->data, variables->len * sizeof(mc_variable));
    return true;
}

const mc_source *mc_source_read(const char *name, const mc_node *node, const mc_vary_point *point,
                                GError **error)
{
    g_autoptr(GString) facts = g_string_new(NULL);
    mc_source *source = mc_document_alloc(node->document, 1, sizeof *source);
    *source = (mc_source){.name = name, .node = node};
    if (mc_node_get(node, "split")) {
        source->file = mc_document_alloc(node->document, 1, sizeof *source->file);
        if (!mc_file_source_read(source->file, node, facts, error))
            return NULL;
    } else {
        mc_generated *generated = mc_document_alloc(node->document, 1, sizeof *generated);
        source->generated = generated;
        g_autoptr(mc_program) program = read_generated(generated, node, facts, error)
                                            ? mc_program_new(generated, point, error)
                                            : NULL;
        mc_node *structure = mc_node_get(node, "structure");
        if (!program || (structure && !mc_structure_read(&source->structure, structure, error)))
            return NULL;
    }
    source->facts = mc_document_keep(node->document, facts->str);
    return source;
}
