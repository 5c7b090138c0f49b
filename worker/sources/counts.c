#include "worker/sources/counts.h"

#include "common/base/limits.h"
#include "common/base/text.h"
#include "worker/formula/formula.h"

bool mc_count_evaluate(const char *key, const mc_node *formula, const mc_vary_point *point,
                       double *count, GError **error)
{
    if (!mc_vary_formula_evaluate(formula, point, count, error))
        return false;
    if (!mc_is_nearly_whole(*count))
        return mc_node_refuse(formula, error, "%s comes to %s; make it whole with ceil or round",
                              key, mc_text_from_number(*count).text);
    *count = round(*count);
    return true;
}

const mc_node *mc_counts_resolve(const mc_node *source, const mc_vary_point *point, GError **error)
{
    static const char *const counts[] = {"train", "test", "burn_in", "horizon",
                                         "size",  "last", "refit",   NULL};
    mc_node *resolved = mc_node_at(source, MC_MAP);
    for (int i = 0; i < source->count; i++) {
        mc_node *item = source->item[i];
        double value = 0;
        if (g_strv_contains(counts, source->key[i]->text) && *item->text &&
            !mc_node_number(item, &value)) {
            if (!mc_count_evaluate(source->key[i]->text, item, point, &value, error))
                return NULL;
            item = mc_node_scalar(item, mc_document_printf(item->document, "%.0f", value));
        }
        mc_node_append(resolved, source->key[i], item);
    }
    return resolved;
}

void mc_counts_complete(mc_node *source, bool has_predictors)
{
    if (!has_predictors && !mc_node_get(source, "test"))
        mc_node_set(source, "test", mc_node_scalar(source, "0"));
}

bool mc_counts_check(const mc_node *source, int rows, int inputs, GError **error)
{
    return (gint64)rows * (inputs + 2) <= MC_MAX_SAMPLE_VALUES ||
           mc_node_refuse(source, error, "rows times columns is more than %d",
                          MC_MAX_SAMPLE_VALUES);
}
