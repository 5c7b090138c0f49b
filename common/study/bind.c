/* The part of loading a study that depends on its data. */
#include "common/base/limits.h"
#include "common/formula/variable.h"
#include "common/study/study.h"

#include <string.h>

static bool mark_columns(const mc_scenario *scenario, const mc_node *name, bool *chosen,
                         GError **error)
{
    bool found = false;
    for (int i = 0; i < scenario->shape.inputs; i++) {
        if (strcmp(scenario->input_names[i], name->text) == 0 ||
            strcmp(scenario->input_origins[i], name->text) == 0)
            found = chosen[i] = true;
    }
    if (found)
        return true;
    const mc_node *range = strstr(name->text, "..") ? mc_name_expand(name, error) : name;
    if (range == name)
        return mc_node_unknown(name, "input", scenario->input_names, error);
    for (int i = 0; range && i < range->count; i++)
        if (!mark_columns(scenario, range->item[i], chosen, error))
            return false;
    return range;
}

static void gather_derived(const mc_study *study, mc_scenario *scenario)
{
    scenario->derived = (mc_derived_columns){0};
    for (int m = 0; m < mc_names_count(study->methods); m++) {
        if (scenario->procedure[m])
            mc_procedure_derive(scenario->procedure[m], &scenario->derived);
        mc_method *method = scenario->method[m];
        const mc_node *formulas = method ? method->spec.formulas : NULL;
        if (!formulas)
            continue;
        method->inputs = formulas->count;
        int *column = mc_document_alloc(study->document, (size_t)formulas->count, sizeof *column);
        method->column = column;
        method->input_names =
            mc_document_alloc(study->document, (size_t)formulas->count + 1, sizeof(char *));
        for (int i = 0; i < formulas->count; i++) {
            column[i] = mc_derived_add(
                &scenario->derived,
                (mc_derived_column){formulas->item[i], scenario->source->forecasting.horizon
                                                           ? MC_FOR_FORECAST
                                                           : MC_FOR_PREDICTION});
            method->input_names[i] = formulas->item[i]->text;
        }
    }
}

static bool bind_inputs(const mc_scenario *scenario, mc_method *method, GError **error)
{
    const mc_shape *shape = &scenario->shape;
    mc_node *names = method->listed_inputs;
    g_autofree bool *chosen = g_new0(bool, shape->inputs);
    for (int i = 0; names && i < mc_node_length(names); i++)
        if (!mark_columns(scenario, mc_node_element(names, i), chosen, error))
            return false;
    int *column = mc_document_alloc(method->node->document, (size_t)shape->inputs, sizeof *column);
    method->column = column;
    method->input_names =
        mc_document_alloc(method->node->document, (size_t)shape->inputs + 1, sizeof(char *));
    method->inputs = 0;
    for (int i = 0; i < shape->inputs; i++) {
        if (names && !chosen[i])
            continue;
        method->input_names[method->inputs] = scenario->input_names[i];
        column[method->inputs++] = i;
    }
    return !names || method->inputs > 0 ||
           mc_node_refuse(names, error, "a method needs at least one input");
}

static bool bind_method(const mc_scenario *scenario, mc_method *method, GError **error)
{
    const mc_shape *shape = &scenario->shape;
    if (shape->test == 0)
        return mc_node_refuse(scenario->source->node, error,
                              "%s predicts, and so this source needs at least 1 test row",
                              method->name);
    if (method->spec.formulas && method->listed_inputs)
        return mc_node_refuse(method->listed_inputs, error,
                              "a formula names its own variables, and takes no `inputs`");
    if (!method->spec.formulas && !bind_inputs(scenario, method, error))
        return false;
    const mc_forecasting *forecasting = &scenario->source->forecasting;
    int delay = forecasting->window ? mc_forecasting_delay(forecasting) : 0;
    if (method->spec.folds > 0 && method->spec.folds > shape->train - delay) {
        const mc_node *folds = mc_node_get(method->node, "folds");
        return mc_node_refuse(
            folds ? folds : method->node, error,
            "%d folds need at least %s training rows, and there are %d", method->spec.folds,
            delay ? mc_text_from_number(method->spec.folds + delay).text : "as many", shape->train);
    }
    return true;
}

/* `owner` is a comparison or the confidence set. */
static bool check_loss(const mc_scenario *scenario, const mc_node *owner, mc_loss loss,
                       GError **error)
{
    if (loss == MC_LOSS_RISK && !scenario->source->has_truth)
        return mc_node_refuse(
            mc_node_get(owner, "loss"), error,
            "the risk needs the true mean, which a file does not have, nor a "
            "source without `mean` or with a `horizon`; choose squared or absolute");
    if (loss < MC_FIT_LOSSES && scenario->class_names && scenario->class_names[2])
        return mc_node_refuse(mc_node_get(owner, "loss"), error,
                              "more than two classes need the loss log, brier or error_rate");
    return true;
}

static bool check_comparison(const mc_scenario *scenario, const mc_comparison *comparison,
                             GError **error)
{
    const mc_node *lags = mc_node_get(comparison->node, "lags");
    if (lags && comparison->test.lags >= scenario->shape.test)
        return mc_node_refuse(lags, error, "lags must be fewer than the %d test rows",
                              scenario->shape.test);
    if (comparison->test.kind == MC_CLARK_WEST && comparison->loss != MC_LOSS_SQUARED)
        return mc_node_refuse(
            mc_node_get(comparison->node, "test"), error,
            "the Clark-West test is for the squared loss, and this comparison's is %s",
            mc_loss_names[comparison->loss]);
    return check_loss(scenario, comparison->node, comparison->loss, error);
}

static double procedure_bytes(const mc_procedure *procedure, int rows, bool with_predictions)
{
    enum { ESTIMATE_BYTES = 75, NUISANCE_BYTES = 40 };
    double name = (double)strlen(procedure->name);
    return procedure->estimands * (ESTIMATE_BYTES + name) +
           (with_predictions ? (NUISANCE_BYTES + name) * rows * procedure->spec.nuisances_a_row
                             : 0);
}

double mc_scenario_stored_bytes(const mc_study *study, const mc_scenario *scenario,
                                bool with_predictions)
{
    /* These are the sizes of rows without the method's name. */
    enum {
        FIT_BYTES = 88,
        TRIAL_BYTES = 100,
        TEST_BYTES = 66,
        PREDICTION_BYTES = 40,
        MEASURE_BYTES = 22,
        ORIGIN_BYTES = 90
    };
    static const double bytes_a_setting = 22;
    double bytes = 0;
    for (int c = 0; c < mc_names_count(study->comparisons); c++)
        bytes += scenario->comparison[c] ? TEST_BYTES : 0;
    for (int m = 0; m < mc_names_count(study->methods); m++) {
        const mc_method *method = scenario->method[m];
        if (scenario->procedure[m])
            bytes +=
                procedure_bytes(scenario->procedure[m], scenario->shape.train, with_predictions);
        if (!method)
            continue;
        double name = (double)strlen(method->name);
        bytes += FIT_BYTES + name +
                 (with_predictions ? scenario->shape.test * (PREDICTION_BYTES + name) : 0);
        bytes += with_predictions ? mc_scenario_origins(scenario) * (ORIGIN_BYTES + name) : 0;
        for (const char *const *class = scenario->class_names;
             with_predictions && class && class[1]; class ++)
            bytes += scenario->shape.test * (PREDICTION_BYTES + name + (double)strlen(*class));
        bytes += g_strv_length((char **)method->measures) * (MEASURE_BYTES + name);
        for (int v = 0; method->spec.folds && !scenario->source->forecasting.window &&
                        v < method->spec.variants;
             v++)
            bytes += method->spec.variant[v].candidates *
                     (TRIAL_BYTES + name + bytes_a_setting * method->spec.variant[v].tuned->count);
    }
    return bytes;
}

bool mc_scenario_fits_a_record(const mc_study *study, const mc_scenario *scenario,
                               bool with_predictions)
{
    return 2 * mc_scenario_stored_bytes(study, scenario, with_predictions) < MC_MAX_RECORD_BYTES;
}

static bool check_record_size(const mc_study *study, const mc_scenario *scenario, GError **error)
{
    return mc_scenario_fits_a_record(study, scenario, study->predictions > 0) ||
           mc_node_refuse(mc_node_get(study->root, "predictions"), error,
                          "one replication would store more than %d MiB; set `predictions: 0`, or "
                          "use fewer test rows or candidates",
                          MC_MAX_RECORD_BYTES >> 21);
}

/* A target of classes implies its objective. That is written into the study, so that its results
 * can be read without the file. `first` is the first scenario of the same source. */
static bool infer_objective(mc_study *study, const mc_scenario *first, mc_scenario *scenario,
                            GError **error)
{
    mc_source *source = (mc_source *)scenario->source;
    if (source->stated.place)
        return true;
    if (!scenario->class_names != !first->class_names)
        return mc_node_refuse(source->node, error,
                              "the target is text for some vary values and a number for others; "
                              "write a source for each, or let `objective` vary too");
    if (!scenario->class_names)
        return true;
    source->stated.objective.kind = MC_LOGISTIC;
    mc_node_set(mc_node_get(mc_node_get(study->root, "data"), source->name), "objective",
                mc_node_scalar(source->node, mc_objective_name_at(MC_LOGISTIC)));
    return true;
}

static bool bind_scenario(mc_study *study, int s, GError **error)
{
    mc_scenario *scenario = &study->scenario[s];
    const mc_scenario *first = scenario - s % (study->scenarios / mc_names_count(study->sources));
    gather_derived(study, scenario);
    if (!study->catalogue->source_at(scenario->source->kind)->bind(study, scenario, error) ||
        !infer_objective(study, first, scenario, error) ||
        !mc_scenario_settle(study, scenario, error))
        return false;
    for (int m = 0; m < mc_names_count(study->methods); m++) {
        mc_method *method = scenario->method[m];
        if (method && !(bind_method(scenario, method, error) &&
                        mc_study_note_command(study, method->spec.possible_files, error)))
            return false;
        mc_procedure *procedure = scenario->procedure[m];
        if (procedure && !(mc_procedure_bind(procedure, scenario, error) &&
                           mc_study_note_command(study, procedure->spec.possible_files, error)))
            return false;
    }
    for (int c = 0; c < mc_names_count(study->comparisons); c++)
        if (scenario->comparison[c] && !check_comparison(scenario, scenario->comparison[c], error))
            return false;
    mc_confidence_set *set = scenario->confidence_set;
    if (set && !(check_loss(scenario, set->node, set->loss, error) &&
                 mc_confidence_set_bind(set, scenario->shape.test,
                                        scenario->source->forecasting.horizon, error)))
        return false;
    return check_record_size(study, scenario, error);
}

bool mc_study_bind(mc_study *study, GError **error)
{
    for (int s = 0; s < study->scenarios; s++)
        if (!bind_scenario(study, s, error))
            return mc_scenario_blame(study, &study->scenario[s], error);
    return mc_study_check_precision(study, error);
}
