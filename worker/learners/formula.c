/* A prediction that the user writes down, such as a random walk or the true mean. The source
 * computes the formula, and this learner gets its values as an input of that name. */
#include "common/base/text.h"
#include "worker/learning/learner.h"

#include <string.h>

static const mc_setting table[] = {
    {"predict", mc_read_text_node, 0, .required = true, .canonical = mc_spell_formula,
     .is_formula = true},
    {0},
};

static bool predict(const void *column, mc_data rows, G_GNUC_UNUSED mc_context *context,
                    double *predicted, GError **error)
{
    for (size_t row = 0; row < (size_t)rows.rows; row++)
        predicted[row] = rows.x[row * rows.inputs + *(const int *)column];
    return mc_predictions_check(rows.objective, predicted, rows.rows, error);
}

static const mc_predictor_type column_type = {predict, g_free, MC_TRAINING_ROWS_NEVER};

static void fit(const mc_learner *learner, mc_data train, G_GNUC_UNUSED mc_key key,
                G_GNUC_UNUSED mc_context *context, mc_predictor *predictor)
{
    const mc_node *formula = *(const mc_node *const *)learner->settings;
    int column = 0;
    while (train.input_names && column < train.inputs &&
           strcmp(train.input_names[column], formula->text) != 0)
        column++;
    if (!train.input_names || column == train.inputs || train.objective.classes > 2) {
        mc_predictor_give_up(predictor, MC_FIT_FAILED,
                             "a formula needs a source's variables, and predicts one number");
        return;
    }
    predictor->type = &column_type;
    predictor->state = g_memdup2(&column, sizeof column);
    predictor->parameters = 0;
    predictor->may_be_constant = true;
}

const mc_learner_type mc_learner_formula = {
    .plugin = {"formula", table, sizeof(mc_node *), .objectives = MC_ALL_OBJECTIVES},
    .fit = fit,
    .allows_absent_classes = true,
    .ignores_keys = true};
