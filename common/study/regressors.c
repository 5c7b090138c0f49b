#include "common/study/regressors.h"

#include "common/base/limits.h"

#include <string.h>

static char *describe(const mc_scenario *scenario, const mc_method *method)
{
    enum { MOST_NAMES = 50 };
    int count = method->inputs.count;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s on %s", mc_method_target_name(method, scenario),
                    count ? "" : "a constant");
    for (int i = 0; i < MIN(count, MOST_NAMES); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", method->inputs.name[i]);
    if (count > MOST_NAMES)
        g_string_append_printf(text, " and %d more", count - MOST_NAMES);
    return g_string_free(text, FALSE);
}

/* Returns about how many bytes the study grows by. */
static size_t add(mc_node *root, const mc_scenario *scenario, const mc_method *method)
{
    enum { BYTES_OF_LAYOUT = 20 };
    const char *source = scenario->source->name;
    mc_node *of_source =
        mc_node_find_or_add(mc_node_find_or_add(root, "regressors", MC_MAP), source, MC_MAP);
    mc_node *list = mc_node_find_or_add(of_source, method->name, MC_LIST);
    g_autofree char *text = describe(scenario, method);
    for (int i = 0; i < list->count; i++)
        if (mc_node_is(list->item[i], text))
            return 0;
    mc_node_append(list, NULL, mc_node_string(list, text));
    return strlen(source) + strlen(method->name) + strlen(text) + BYTES_OF_LAYOUT;
}

void mc_regressors_write(mc_study *study)
{
    enum { MOST_BYTES = MC_MAX_STUDY_BYTES / 8 };
    mc_node_remove(study->root, "regressors");
    size_t bytes = 0;
    for (const mc_scenario *s = study->scenario; s < study->scenario + study->scenarios; s++)
        for (int m = 0; m < mc_names_count(study->methods) && bytes < MOST_BYTES; m++)
            if (mc_method_estimates(s->method[m]) && !s->method[m]->has_own_results &&
                *s->method[m]->estimand->column->text)
                bytes += add(study->root, s, s->method[m]);
}

const mc_node *mc_regressors_of(const mc_study *study, const mc_scenario *scenario,
                                const mc_method *method)
{
    const mc_node *all = mc_node_get(study->root, "regressors");
    return method ? mc_node_get(mc_node_get(all, scenario->source->name), method->name) : NULL;
}
