#include "common/settings/structure.h"

#include "common/base/limits.h"
#include "common/settings/setting.h"

#include <math.h>

static bool read_smoothness(const mc_setting *setting, const mc_node *value, void *field,
                            GError **error)
{
    *(double *)field = INFINITY;
    return g_ascii_strcasecmp(value->text + (value->text[0] == '.'), "inf") == 0 ||
           mc_read_number(setting, value, field, error);
}

static const mc_setting settings[] = {
    {"smoothness", read_smoothness, offsetof(mc_stage, smoothness), .required = true,
     .above_least = true, .most = INFINITY},
    {"variables", mc_read_integer, offsetof(mc_stage, variables), .required = true, .least = 1,
     .most = MC_MAX_INPUTS},
    {0},
};

bool mc_structure_read(mc_structure *structure, mc_node *node, GError **error)
{
    int count = mc_node_length(node);
    mc_stage *stage = mc_document_alloc(node->document, (size_t)count, sizeof *stage);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < count; i++) {
        const mc_node *item = mc_node_element(node, i);
        if (!mc_settings_check_keys(settings, item, "a stage of `structure`", error) ||
            !mc_settings_read(settings, item, NULL, &stage[i], NULL, error))
            return false;
        g_string_append_printf(text, "(%.17g, %d)", stage[i].smoothness, stage[i].variables);
    }
    double roughness = 1;
    for (int i = count - 1; i >= 0; i--) {
        stage[i].effective = stage[i].smoothness * roughness;
        roughness *= fmin(stage[i].smoothness, 1);
    }
    *structure = (mc_structure){count, stage, mc_document_keep(node->document, text->str)};
    return count > 0 ||
           mc_node_refuse(
               node, error,
               "list the stages from the inputs outward, each like {smoothness: 2, variables: 1}");
}

/* -2 beta / (2 beta + t), in a form that gives -1 for infinite smoothness. */
static double exponent(double smoothness, int variables)
{
    return -1 / (1 + variables / (2 * smoothness));
}

double mc_structure_exponent(const mc_structure *structure)
{
    double slowest = NAN;
    for (int i = 0; i < structure->stages; i++)
        slowest =
            fmax(slowest, exponent(structure->stage[i].effective, structure->stage[i].variables));
    return slowest;
}

double mc_structure_classical_exponent(const mc_structure *structure, int inputs)
{
    double least = NAN;
    for (int i = 0; i < structure->stages; i++)
        least = fmin(least, structure->stage[i].effective);
    return exponent(least, inputs);
}
