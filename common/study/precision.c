#include "common/study/study.h"

static const mc_summarised_column columns[] = {
    {"bias", "bias_mcse", MC_PERFORMANCE},
    {"median_bias", "median_bias_mcse", MC_PERFORMANCE},
    {"mean", "mean_mcse", MC_PERFORMANCE},
    {"empirical_se", "empirical_se_mcse", MC_PERFORMANCE},
    {"model_se", "model_se_mcse", MC_PERFORMANCE},
    {"rmse", "rmse_mcse", MC_PERFORMANCE},
    {"length", "length_mcse", MC_PERFORMANCE},
    {"coverage", "coverage_mcse", MC_PERFORMANCE, .is_rate = true},
    {"rejection", "rejection_mcse", MC_PERFORMANCE, .is_rate = true},
    {"difference_mean", "difference_mcse", MC_COMPARISONS},
    {"win_rate", "win_mcse", MC_COMPARISONS, .is_rate = true},
    {"reject_10", "reject_10_mcse", MC_COMPARISONS, .is_rate = true},
    {"reject_05", "reject_05_mcse", MC_COMPARISONS, .is_rate = true},
    {"reject_01", "reject_01_mcse", MC_COMPARISONS, .is_rate = true},
    {0},
};

bool mc_study_read_precision(mc_study *study, const mc_node *map, GError **error)
{
    if (!map)
        return true;
    if (!mc_node_check_map(map, "`precision`", NULL, error))
        return false;
    study->target = mc_document_alloc(study->document, (size_t)map->count, sizeof *study->target);
    for (int i = 0; i < map->count; i++) {
        mc_precision_target *target = &study->target[study->targets++];
        target->key = map->key[i];
        for (const mc_summarised_column *column = columns; column->name; column++)
            target->column = mc_node_is(target->key, column->name) ? column : target->column;
        if (!mc_node_number(map->item[i], &target->mcse) || !(target->mcse > 0))
            return mc_node_refuse(map->item[i], error,
                                  "a precision is a standard error above 0, such as 0.005, not %s",
                                  mc_node_describe(map->item[i]));
    }
    return true;
}

static void add_columns_of(mc_table table, mc_names *known)
{
    for (const mc_summarised_column *column = columns; column->name; column++)
        if (column->table == table)
            mc_names_add(known, column->name);
}

static void add_measures_of(const mc_method *method, const mc_source *source, mc_names *known)
{
    static const char *const of_every_fit[] = {"mse", "mae", "train_mse"};
    for (size_t i = 0; i < G_N_ELEMENTS(of_every_fit); i++)
        mc_names_add(known, of_every_fit[i]);
    if (source->has_truth)
        mc_names_add(known, "risk");
    for (const char **measure = method->measures; *measure; measure++)
        mc_names_add(known, *measure);
}

bool mc_study_check_precision(const mc_study *study, GError **error)
{
    g_autoptr(mc_names) known = mc_names_new();
    bool runs_commands = false; /* They may answer with measures of any name. */
    for (const mc_scenario *s = study->scenario; s < study->scenario + study->scenarios; s++)
        for (int m = 0; study->targets > 0 && m < mc_names_count(study->methods); m++) {
            if (s->method[m])
                add_measures_of(s->method[m], s->source, known);
            runs_commands |= (s->method[m] && s->method[m]->spec.possible_files) ||
                             (s->procedure[m] && s->procedure[m]->spec.possible_files);
        }
    if (mc_study_has_procedures(study))
        add_columns_of(MC_PERFORMANCE, known);
    if (mc_names_count(study->comparisons) > 0)
        add_columns_of(MC_COMPARISONS, known);
    for (int i = 0; i < study->targets; i++) {
        const mc_precision_target *target = &study->target[i];
        if (mc_names_find(known, target->key->text) < 0 && (target->column || !runs_commands))
            return mc_node_unknown(target->key, "measure of this study", mc_names_list(known),
                                   error);
    }
    return true;
}
