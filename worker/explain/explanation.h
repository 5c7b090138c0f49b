/* What a model says about each of its inputs, averaged over some rows. */
#pragma once

#include "worker/model_file/model_file.h"

/* With more than two classes, each has rows of its own. With two, the rows are those of the second
 * class. `class_name` is NULL for a model of a number. */
typedef struct {
    const char *input, *class_name;
    /* The mean slope of the prediction, or its mean difference between a category and the first
     * one, or between 1 and 0 for an input with no other values. */
    double effect;
    /* How much the mean loss grows when the input's column is shuffled. NaN without targets. */
    double importance;
} mc_effect;

/* The mean prediction if a column had one value or category in all rows. */
typedef struct {
    const char *input, *class_name, *category; /* The category is NULL for a number. */
    double value, prediction;
} mc_partial_dependence;

/* It borrows all that it points to, and the document of its keys keeps all that it makes. */
typedef struct {
    const mc_model_file *saved;
    const mc_frame *frame;
    mc_data rows; /* with their missing values imputed */
    int repeats, threads;
    guint64 seed;
} mc_explainer;

/* Its keys are `repeats`, `seed` and `threads`. It refuses rows that the model cannot predict, and
 * `name` says where they came from. */
bool mc_explainer_start(mc_explainer *explainer, const mc_model_file *saved, const mc_frame *frame,
                        const char *name, mc_node *keys, GError **error);

/* These return arrays of mc_effect and of mc_partial_dependence, in the order of the columns. They
 * use the context's kernel, threads, progress and cancellation. */
GArray *mc_explain_effects(const mc_explainer *explainer, mc_context *context);
GArray *mc_explain_dependence(const mc_explainer *explainer, mc_context *context);

/* Returns the coefficients of a model without networks as an array of mc_effect, with the intercept
 * first. They are on the scale of its link. Any other model has none. */
GArray *mc_explain_coefficients(const mc_model_file *saved, mc_document *document);

/* Sets the mean of each output over the rows, when a column's inputs have the given values. */
void mc_explainer_mean_at(const mc_explainer *explainer, mc_data rows, int column,
                          const double *values, const mc_context *context, double *mean);

/* Sets gradient[input][output] at one row, in the data's own units. A unit at its kink counts as
 * inactive. Rows often lie on an end of a ramp, which there has the mean of its two slopes. */
void mc_model_gradient(const mc_model *model, const double *row, double *gradient);

static inline const char *mc_class_of_output(const mc_model_file *saved, int output)
{
    mc_objective objective = saved->predictor->objective;
    return saved->class_names
               ? saved->class_names[objective.classes - mc_objective_outputs(objective) + output]
               : NULL;
}
