/* The user's own learner, as a command or as a function. docs/external.md describes both. */
#include "worker/external/command.h"
#include "worker/learners/function_calls.h"
#include "worker/learning/candidates.h"

#include <math.h>

typedef struct {
    mc_program program;
    bool sees_later_rows, predicts;
    double level;
} settings;

static const mc_setting of_command[] = {
    {"sees_later_rows", mc_read_flag, offsetof(settings, sees_later_rows)},
    {.more = mc_program_settings},
};

static const mc_setting of_function[] = {
    {"sees_later_rows", mc_read_flag, offsetof(settings, sees_later_rows)},
    {"predicts", mc_read_flag, offsetof(settings, predicts), .changes_no_result = true},
    {"level", mc_read_number, offsetof(settings, level), "0.95", .above_least = true, .most = 1,
     .below_most = true},
    {.more = mc_function_settings},
};

static mc_predicting_function function_of(const settings *s, mc_context *context)
{
    return (mc_predicting_function){&s->program, s->level, context};
}

/* Only the host that checks the study refuses a missing program. Elsewhere its fits fail. */
static bool propose(mc_proposal *proposal, GError **error)
{
    const settings *s = proposal->settings;
    mc_proposal_add(proposal, NULL);
    if (!proposal->request.checking)
        return true;
    return s->program.call ? mc_predicting_function_check(function_of(s, proposal->context), error)
                           : mc_program_check(&s->program, proposal->context, error);
}

/* The user's code gets the training rows and the test rows together, so its fit waits to be asked.
 */
typedef struct {
    const settings *settings;
    mc_data_copy copy;
    mc_rows_file *train;
    mc_key key;
    mc_predictor *predictor; /* which gets the answer's measures and interval */
} pending_fit;

static json_t *ask_command(const pending_fit *pending, mc_data rows, mc_context *context,
                           GError **error)
{
    g_auto(mc_rows_file) test = {rows};
    g_autoptr(mc_pairs) members = mc_pairs_new();
    mc_request_add_objective(rows.objective, members);
    mc_request request = {members,
                          pending->key,
                          .most_bytes = 400 * (size_t)rows.rows * MAX(rows.objective.classes, 1),
                          .example = "{\"id\": 7, \"predictions\": [1.5, 2.25]}",
                          .train = pending->train,
                          .test = &test};
    return mc_program_ask(&pending->settings->program, request, context, error);
}

static bool read_interval(const json_t *answer, mc_data rows, GArray *ends, GError **error)
{
    g_autofree double *low = g_new(double, 2 * (size_t)rows.rows);
    double *high = low + rows.rows;
    bool is_given = false;
    if (!mc_answer_interval(answer, rows.rows, low, high, &is_given, error))
        return false;
    if (is_given && rows.objective.kind == MC_LOGISTIC)
        return mc_fail(error,
                       "`low` and `high` are for a number, and this method predicts classes");
    for (int row = 0; is_given && row < rows.rows; row++)
        g_array_append_vals(ends, &(mc_interval_ends){low[row], high[row]}, 1);
    return true;
}

static bool ask(const pending_fit *pending, mc_data rows, mc_context *context, double *predicted,
                GError **error)
{
    const settings *s = pending->settings;
    GArray *measures = g_array_set_size(pending->predictor->measures, 0);
    g_autoptr(json_t) answer =
        s->program.call ? mc_predicting_function_ask(function_of(s, context), pending->train->data,
                                                     rows, pending->key, error)
                        : ask_command(pending, rows, context, error);
    return answer &&
           mc_answer_predictions(answer, rows.rows, rows.objective.classes, predicted, error) &&
           mc_predictions_check(rows.objective, predicted, rows.rows, error) &&
           read_interval(answer, rows, pending->predictor->own_intervals, error) &&
           mc_answer_measures(answer, measures, error);
}

/* In a series the inputs of later rows hold the answers, so each row has a request of its own. */
static bool predict(const void *state, mc_data rows, mc_context *context, double *predicted,
                    GError **error)
{
    const pending_fit *pending = state;
    const settings *s = pending->settings;
    g_array_set_size(pending->predictor->own_intervals, 0);
    bool takes_history =
        s->program.call && mc_predicting_function_takes_history(function_of(s, context));
    if (!rows.delay || (s->sees_later_rows && !takes_history))
        return ask(pending, rows, context, predicted, error);
    for (int row = 0; row < rows.rows; row++) {
        double own[MC_MAX_CLASSES];
        if (!ask(pending, mc_data_slice(rows, row, 1), context, own, error))
            return false;
        for (size_t k = 0; k < (size_t)mc_objective_outputs(rows.objective); k++)
            predicted[k * rows.rows + row] = own[k];
    }
    return true;
}

static void free_pending_fit(void *state)
{
    pending_fit *pending = state;
    mc_rows_file_clear(pending->train);
    g_free(pending->train);
    mc_data_copy_clear(&pending->copy);
    g_free(pending);
}

static const mc_predictor_type program_type = {predict, free_pending_fit, MC_TRAINING_ROWS_NEVER};

static void fit(const mc_learner *learner, mc_data train, mc_key key,
                G_GNUC_UNUSED mc_context *context, mc_predictor *predictor)
{
    size_t column_bytes = train.rows * sizeof(double);
    mc_data_copy copy = {train, g_memdup2(train.x, column_bytes * train.inputs),
                         g_memdup2(train.y, column_bytes)};
    copy.data.x = copy.x;
    copy.data.y = copy.y;
    pending_fit pending = {learner->settings, copy,
                           g_memdup2(&(mc_rows_file){copy.data}, sizeof(mc_rows_file)), key,
                           predictor};
    predictor->fit_flops = NAN;
    predictor->measures = g_array_new(FALSE, FALSE, sizeof(mc_named_value));
    predictor->own_intervals = g_array_new(FALSE, FALSE, sizeof(mc_interval_ends));
    predictor->type = &program_type;
    predictor->state = g_memdup2(&pending, sizeof pending);
}

/* An error, or a prediction that is not finite, is left to its failed fit. */
static bool try_function(const mc_learner *learner, mc_data train, mc_data test, mc_key key,
                         mc_context *context, GError **error)
{
    const settings *s = learner->settings;
    test = mc_data_slice(test, 0, test.delay ? 1 : test.rows);
    test.y = NULL;
    g_autoptr(GError) cause = NULL;
    json_decref(mc_predicting_function_ask(function_of(s, context), train, test, key, &cause));
    return !cause || cause->code != MC_BAD_INPUT ||
           mc_refuse(error, "%s returns no predictions: %s", s->program.call->text, cause->message);
}

const mc_learner_type mc_learner_external = {
    .plugin = {"external", of_command, sizeof(settings), .objectives = MC_ALL_OBJECTIVES},
    .propose = propose,
    .fit = fit};

const mc_learner_type mc_learner_function = {
    .plugin = {"function", of_function, sizeof(settings), .objectives = MC_ALL_OBJECTIVES},
    .propose = propose,
    .try_code = try_function,
    .fit = fit};
