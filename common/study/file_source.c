#include "common/study/file_source.h"

#include "common/base/limits.h"

#include <math.h>

static bool read_path(const mc_setting *setting, const mc_node *value, void *field, GError **error)
{
    return mc_read_text(setting, value, &(const char *){NULL}, error) &&
           mc_read_node(setting, value, field, error);
}

static bool read_split(const mc_setting *setting, const mc_node *value, void *field, GError **error)
{
    static const char *const kinds[] = {"test", "last", "rows", NULL};
    mc_split *split = field;
    if (value->kind != MC_MAP || value->count != 1)
        return mc_node_refuse(value, error,
                              "split is one of {test: 0.2}, {last: 100} and {rows: FILE}");
    const mc_setting choice = {setting->key, .choices = kinds};
    int kind = 0;
    if (!mc_read_choice(&choice, value->key[0], &kind, error))
        return false;
    *split = (mc_split){.kind = kind, .node = value->item[0]};
    if (kind == MC_SPLIT_LISTED)
        return read_path(&(mc_setting){.key = "rows"}, split->node, &split->node, error);
    return (mc_node_number(split->node, &split->test) && split->test > 0 &&
            split->test <= MC_MAX_ROWS && (split->test < 1 || split->test == floor(split->test))) ||
           mc_node_refuse(split->node, error,
                          "%s must be a share below 1 or a number of rows, not %s", kinds[kind],
                          mc_node_describe(split->node));
}

static const char *const missing[] = {"refuse", "drop", NULL};

#define FIELD(name) offsetof(mc_file_source, name)

const mc_setting mc_column_settings[] = {
    {"target", mc_read_text, FIELD(request.target), .required = true},
    {"inputs", mc_read_node, FIELD(request.inputs)},
    {"exclude", mc_read_node, FIELD(request.exclude)},
    {"categorical", mc_read_node, FIELD(request.categorical)},
    {"missing", mc_read_choice, FIELD(request.drop_missing), "refuse", .choices = missing},
    {"decimal", mc_read_choice, FIELD(request.decimal), "auto", .choices = mc_decimal_names},
    {0},
};

const mc_setting mc_file_source_settings[] = {
    {"file", read_path, FIELD(path), .required = true},
    {"split", read_split, FIELD(split), .required = true},
    {.more = mc_column_settings},
};

bool mc_file_source_read(mc_file_source *source, const mc_node *node, GString *facts,
                         GError **error)
{
    if (!mc_settings_read(mc_file_source_settings, node, NULL, source, NULL, error) ||
        !mc_settings_read(mc_column_settings, node, NULL, source, facts, error))
        return false;
    if (source->request.inputs && source->request.inputs->kind == MC_MAP)
        return mc_node_refuse(source->request.inputs, error,
                              "with a `file`, `inputs` is a list of its columns");
    bool listed = source->split.kind == MC_SPLIT_LISTED;
    g_string_append_printf(facts, "split: %s\n",
                           listed ? "listed rows" : mc_node_json(mc_node_get(node, "split")));
    return true;
}
