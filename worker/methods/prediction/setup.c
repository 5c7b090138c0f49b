#include "worker/methods/prediction/setup.h"

#include "common/study/revisions.h"
#include "worker/measures/registry.h"

#include <string.h>

bool mc_prediction_complete(const mc_catalogue *catalogue, mc_node *node, const mc_node *training,
                            GError **error)
{
    static const char *const keys[] = {"only", "label", "inputs", "measures", "replications", NULL};
    return mc_learner_spec_complete(catalogue, node, keys, training, error);
}

static bool read_measures(const mc_node *node, mc_prediction_setup *own, GError **error)
{
    static const mc_setting choice = {"measure", .choice_at = mc_fit_measure_name_at};
    mc_node *list = mc_node_get(node, "measures");
    int count = list ? mc_node_length(list) : 0;
    own->listed_measures = mc_document_alloc(node->document, (size_t)count + 1, sizeof(char *));
    for (int i = 0; i < count; i++)
        if (!mc_read_name(&choice, mc_node_element(list, i), &own->listed_measures[i], error))
            return false;
    return true;
}

/* They are those of its objective and of its interval, and then the listed ones. */
static void list_measures(mc_method *method)
{
    static const char *const of_intervals[] = {"interval_coverage", "interval_width", NULL};
    const mc_prediction_setup *own = method->state;
    const char *const *lists[] = {mc_objective_type_of(method->scored_by)->measures,
                                  method->level > 0 ? of_intervals : of_intervals + 2,
                                  own->listed_measures};
    size_t most = 1, count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        most += g_strv_length((char **)lists[i]);
    method->measures = mc_document_alloc(method->node->document, most, sizeof(char *));
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const char *const *name = lists[i]; *name; name++)
            if (!mc_fit_measure(*name)->is_of_every_fit &&
                !g_strv_contains(method->measures, *name))
                method->measures[count++] = *name;
}

/* A learner that cannot fit its source's objective fits the mean. */
static void settle_objective(mc_method *method, const mc_source *source)
{
    const mc_learner_spec *learner = method->learner;
    mc_objective wanted = (learner->stated.place ? learner->stated : source->stated).objective;
    method->objective = mc_learner_spec_can_fit(learner, wanted) ? wanted : (mc_objective){0};
    method->scored_by = wanted.kind != MC_SQUARED ? wanted : source->stated.objective;
    list_measures(method);
}

/* A learner with formulas has those as its inputs. */
static bool read_inputs(mc_method *method, mc_scenario *scenario, GError **error)
{
    mc_node *listed = mc_node_get(method->node, "inputs"), *formulas = method->learner->formulas;
    if (formulas && listed)
        return mc_node_refuse(listed, error,
                              "a formula names its own variables, and takes no `inputs`");
    if (!mc_columns_add_names(&method->inputs, listed, "inputs", error))
        return false;
    mc_method_note_columns(method, "inputs", &method->inputs);
    if (formulas)
        method->inputs = (mc_columns){
            formulas, scenario->source->forecasting.horizon ? MC_FOR_FORECAST : MC_FOR_PREDICTION};
    mc_method_add_columns(method, &method->inputs, scenario);
    return true;
}

bool mc_prediction_read(mc_method *method, mc_method_setup setup, GError **error)
{
    mc_prediction_setup *own = method->state;
    if (!mc_learner_spec_read(&own->learner, setup.catalogue, method->node, setup.scope, error) ||
        !read_measures(method->node, own, error))
        return false;
    method->learner = &own->learner;
    method->level = own->learner.interval;
    mc_pairs_extend(method->fingerprint, own->learner.fingerprint);
    mc_method_note_learner(method, setup.catalogue, method->learner);
    mc_source_note_dependence(setup.scenario->source, "fit", method->revisions);
    if (method->level > 0 && method->learner->candidates > 1)
        mc_revisions_add(method->revisions, "interval", "after a selection", 1);
    for (const char **name = own->listed_measures; *name; name++)
        if (mc_fit_measure(*name)->counts_regions)
            mc_revisions_add(method->revisions, "measure", *name, 1);
    settle_objective(method, setup.scenario->source);
    return read_inputs(method, setup.scenario, error);
}

static bool check_measures(const mc_method *method, GError **error)
{
    const mc_prediction_setup *own = method->state;
    const mc_node *place = mc_node_get(method->node, "measures");
    for (const char **name = own->listed_measures; *name; name++) {
        if (g_str_has_prefix(*name, "interval_") && method->level == 0)
            return mc_node_refuse(place, error, "the measure %s needs an `interval`", *name);
        for (mc_objective_kind kind = MC_LOGISTIC; kind < MC_OBJECTIVES; kind++)
            if (kind != method->scored_by.kind &&
                g_strv_contains(mc_objective_types[kind].measures, *name))
                return mc_node_refuse(place, error, "the measure %s needs `objective: %s`", *name,
                                      mc_objective_types[kind].name);
    }
    return true;
}

static bool check_folds(const mc_method *method, const mc_scenario *scenario, GError **error)
{
    const mc_forecasting *forecasting = &scenario->source->forecasting;
    int delay =
        scenario->dependence == MC_ROWS_IN_TIME_ORDER ? mc_forecasting_delay(forecasting) : 0;
    int folds = method->learner->folds, rows = scenario->shape.train;
    const mc_node *place = mc_node_get(method->node, "folds");
    return folds == 0 || folds <= rows - delay ||
           mc_node_refuse(place ? place : method->node, error,
                          "%d folds need at least %s training rows, and there are %d", folds,
                          delay ? mc_text_from_number(folds + delay).text : "as many", rows);
}

bool mc_prediction_bind(mc_method *method, const mc_scenario *scenario, GError **error)
{
    settle_objective(method, scenario->source); /* The file may have turned out to have classes. */
    if (method->level > 0 && method->scored_by.kind == MC_LOGISTIC)
        return mc_node_refuse(mc_node_get(method->node, "interval"), error,
                              "an `interval` is for a number, and this method predicts classes");
    if (!check_measures(method, error))
        return false;
    if (scenario->shape.test == 0)
        return mc_node_refuse(scenario->source->node, error,
                              "%s predicts, and so this source needs at least 1 test row",
                              method->name);
    if (!method->inputs.names) {
        g_autofree bool *all = g_new(bool, scenario->shape.inputs);
        for (int i = 0; i < scenario->shape.inputs; i++)
            all[i] = true;
        mc_columns_set_inputs(&method->inputs, scenario, all);
    } else if (method->inputs.count == 0) {
        return mc_node_refuse(method->inputs.names, error, "a method needs at least one input");
    }
    return check_folds(method, scenario, error);
}

void mc_prediction_name_summaries(const mc_method *method, const mc_scenario *scenario,
                                  mc_names *names)
{
    for (const mc_measure *const *measure = mc_fit_measures; *measure; measure++)
        if ((*measure)->is_of_every_fit &&
            (scenario->source->has_truth || !(*measure)->needs_truth))
            mc_names_add(names, (*measure)->name);
    mc_names_extend(names, method->measures);
}

double mc_prediction_stored_bytes(const mc_method *method, const mc_scenario *scenario,
                                  bool keeps_predictions)
{
    double name = (double)strlen(method->name), bytes = mc_row_bytes(MC_FITS) + name;
    g_autoptr(mc_names) measures = mc_names_new();
    mc_prediction_name_summaries(method, scenario, measures);
    for (const char *const *measure = mc_names_list(measures); *measure; measure++)
        bytes += mc_row_bytes(MC_MEASURES) + name + (double)strlen(*measure);
    double a_test_row = mc_row_bytes(MC_PREDICTIONS) + name;
    for (const char *const *class = scenario->class_names; class && class[1]; class ++)
        a_test_row += mc_row_bytes(MC_PREDICTIONS) + name + (double)strlen(*class);
    return bytes + (keeps_predictions ? scenario->shape.test * a_test_row : 0);
}
