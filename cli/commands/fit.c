#include "cli/commands/command.h"
#include "cli/commands/flags.h"
#include "cli/print/fit_summary.h"
#include "common/base/machine.h"
#include "common/base/text.h"
#include "common/base/version.h"
#include "coordinator/run/progress_bar.h"
#include "worker/catalogue.h"
#include "worker/model_file/model_file.h"

#include <math.h>
#include <pthread.h>

enum { USUAL_SIZE = 120 }; /* of a plain network */

/* The learners whose predictor is a model, which can be saved. */
static const mc_learner_type *const kinds[] = {&mc_learner_auto,
                                               &mc_learner_network,
                                               &mc_learner_ols,
                                               &mc_learner_glm,
                                               &mc_learner_lasso,
                                               &mc_learner_ridge,
                                               NULL};

static const char *kind_at(int index)
{
    return kinds[index] ? kinds[index]->plugin.name : NULL;
}

typedef struct {
    int kind, folds, threads, numerics;
    guint64 seed;
} plan;

static const mc_setting plan_settings[] = {
    {"kind", mc_read_choice, offsetof(plan, kind), "auto", .choice_at = kind_at},
    {"folds", mc_read_integer, offsetof(plan, folds), "5", .most = MC_MAX_ROWS},
    {"seed", mc_read_seed, offsetof(plan, seed), "1"},
    /* A fit draws no data, so the versions agree on all that it does. */
    {"numerics", mc_read_integer, offsetof(plan, numerics), "2", .least = 1,
     .most = MC_NUMERICS_VERSION},
    {"threads", mc_read_integer, offsetof(plan, threads), .least = 1, .most = MC_MAX_THREADS},
    {0},
};

static const mc_key_flag column_flags[] = {
    {"target", "The column to predict", "COLUMN"},
    {"inputs", "The columns to predict it from, such as a,x1..x5 (default: all others)", "LIST",
     true},
    {"exclude", "Columns to leave out", "LIST", true},
    {"categorical", "Columns of codes to treat as text", "LIST", true},
    {0},
};

static const mc_key_flag key_flags[] = {
    {"folds", "Of the cross-validation (default: 5), or 0 to go without", "K"},
    {"seed", "Of the folds and the random starts (default: 1)", "N"},
    {"numerics", "The version of the random numbers (default: the newest)", "N"},
    {"threads", "How many (default: all cores)", "N"},
    {"kind", "auto (the default), network for a plain one, ols, glm, lasso or ridge", "KIND"},
    {"objective",
     "squared, logistic, quantile or poisson (default: logistic for text, or else squared)",
     "WHAT"},
    {"quantile", "The quantile to predict, such as 0.05", "Q"},
    {"interval", "Add a prediction interval of this level, such as 0.9", "LEVEL"},
    {"penalty", "For lasso and ridge (default: cross-validated)", "ALPHA"},
    {"penalty_folds", "The folds that choose that penalty (default: 5)", "K"},
    {"size", "The number of hidden units (default: chosen from the data, or 120 for a network)",
     "Z"},
    {"ensemble", "How many networks to average", "N"},
    {"omit", "For auto: ingredients to leave out", "LIST", true},
    /* These two are for `random`, and without help they stay hidden: */
    {"candidates"},
    {"draw"},
    {"architecture",
     "For a network: optimal (the default), shallow, equal, or widths such as 8,8,14", "WHICH"},
    {0},
};

static bool is_learners_key(const mc_learner_type *type, const char *key)
{
    static const char *const of_all[] = {"kind", "objective", "quantile", "interval", NULL};
    return g_strv_contains(of_all, key) || mc_setting_find(type->plugin.settings, key);
}

static bool read_plan(mc_node *given, plan *chosen, GError **error)
{
    mc_settings_complete(plan_settings, given);
    *chosen = (plan){.threads = mc_machine_processors()};
    if (!mc_settings_read(plan_settings, given, NULL, chosen, NULL, error))
        return false;
    for (int i = 0; i < given->count; i++) {
        const char *key = given->key[i]->text;
        if (!mc_setting_find(plan_settings, key) && !mc_setting_find(mc_frame_settings, key) &&
            !is_learners_key(kinds[chosen->kind], key))
            return mc_refuse(error, "`%s` is not a setting of %s; add `kind: %s`", key,
                             kind_at(chosen->kind),
                             is_learners_key(&mc_learner_network, key) ? "network"
                             : is_learners_key(&mc_learner_auto, key)  ? "auto"
                                                                       : "lasso");
    }
    return chosen->folds != 1 || mc_refuse(error, "`folds` must be at least 2, or 0 to go without");
}

static const mc_frame *read_frame(const char *path, mc_node *given, const mc_log *log,
                                  mc_model_file *saved, GError **error)
{
    mc_frame_request request = {0};
    mc_settings_complete(mc_frame_settings, given);
    if (!mc_settings_read(mc_frame_settings, given, NULL, &request, NULL, error) ||
        !mc_objective_read(given, &request.stated, error))
        return NULL;
    g_autoptr(GBytes) bytes = mc_file_read(path, MC_MAX_DATA_BYTES, error);
    g_autoptr(mc_delimited) file = bytes ? mc_delimited_parse(path, bytes, &request.reading,
                                                              request.target, MC_TO_TRAIN, error)
                                         : NULL;
    if (!file)
        return NULL;
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    saved->data_sha256 = mc_document_keep(given->document, digest);
    const mc_frame *frame = mc_frame_new(given->document, file, &request, error);
    if (!frame)
        return NULL;
    mc_frame_warn(frame, log);
    mc_model_note_reading(saved, given, file, frame);
    saved->encoding = frame->encoding;
    saved->input_names = frame->name;
    saved->class_names = frame->class_names;
    if (frame->class_names)
        mc_node_set(given, "objective", mc_node_scalar(given, mc_objective_name_at(MC_LOGISTIC)));
    return frame;
}

/* Writes the learner's defaults among the given keys, gives the data their objective, and returns
 * an array with the one candidate. */
static GArray *choose_learner(const plan *chosen, mc_node *given, mc_data *data,
                              mc_context *context, GError **error)
{
    const mc_learner_type *type = kinds[chosen->kind];
    const mc_node *architecture = mc_node_get(given, "architecture");
    bool listed = architecture && g_ascii_isdigit(architecture->text[0]);
    if (type == &mc_learner_network && !mc_node_get(given, "size") && !listed) {
        const char *size = mc_document_printf(given->document, "%d", MAX(USUAL_SIZE, data->inputs));
        mc_node_set(given, "size", mc_node_scalar(given, size));
    }
    mc_settings_complete(type->plugin.settings, given);

    mc_node *keys = mc_node_at(given, MC_MAP);
    for (int i = 0; i < given->count; i++)
        if (is_learners_key(type, given->key[i]->text))
            mc_node_append(keys, given->key[i], given->item[i]);
    mc_learner_spec spec;
    if (!mc_learner_spec_read(&spec, &mc_worker_catalogue, keys, (mc_setting_scope){0}, error))
        return NULL;
    data->objective = spec.stated.objective;
    data->objective.classes =
        data->class_names ? (int)g_strv_length((char **)data->class_names) : 0;
    if (data->class_names && spec.interval > 0) {
        mc_error_set(error, MC_BAD_INPUT,
                     "an `interval` is for a number, and this target has classes");
        return NULL;
    }
    if (spec.candidates > 1) {
        mc_error_set(error, MC_BAD_INPUT,
                     "fit trains one architecture; to choose among several, write a study");
        return NULL;
    }
    return mc_candidates_list(&spec,
                              (mc_candidate_request){data->rows, data->inputs, .checking = true},
                              mc_key_from_seed(chosen->seed), context, error);
}

typedef struct {
    pthread_mutex_t lock;
    mc_progress_bar bar;
    double fits_done;
    int fits;
} fit_progress;

static void show_progress(double share, void *data)
{
    fit_progress *progress = data;
    pthread_mutex_lock(&progress->lock);
    progress->fits_done += share;
    if (mc_progress_bar_is_due(&progress->bar)) {
        g_autofree char *counts =
            g_strdup_printf("%d fit%s in all", progress->fits, mc_plural(progress->fits));
        mc_progress_bar_show(&progress->bar, fmin(progress->fits_done / progress->fits, 1), counts);
    }
    pthread_mutex_unlock(&progress->lock);
}

static mc_assessment assess(const mc_learner *learner, mc_data data, const plan *chosen,
                            const mc_kernel *kernel)
{
    fit_progress progress = {PTHREAD_MUTEX_INITIALIZER, mc_progress_bar_start(0), 0,
                             chosen->folds + 1};
    g_autoptr(mc_thread_pool) helpers = mc_thread_pool_new(chosen->threads - 1);
    mc_context context = {.kernel = kernel,
                          .numerics = chosen->numerics,
                          .threads = helpers,
                          .progress = show_progress,
                          .progress_data = &progress};
    mc_assessment assessment =
        mc_assess(learner, data, chosen->folds, mc_key_from_seed(chosen->seed), &context);
    mc_progress_bar_hide(&progress.bar);
    return assessment;
}

static void warn_of_folds(const mc_cross_fit_result *crossed, const char *what, const mc_log *log)
{
    int unsound = 0, failed = 0;
    const char *message = NULL;
    for (int f = 0; f < crossed->folds; f++) {
        const mc_fold_result *fold = &crossed->fold[f];
        failed += fold->status == MC_FIT_FAILED;
        unsound += fold->status != MC_OK && fold->status != MC_FIT_FAILED;
        message = fold->status == MC_FIT_FAILED ? fold->message : message;
    }
    if (unsound > 0)
        mc_warn(log, "in %d of the folds, %s collapsed or diverged", unsound, what);
    if (failed > 0)
        mc_warn(log, "in %d of the folds, %s failed: %s", failed, what, message);
}

static bool check_fit(const mc_assessment *assessment, const mc_log *log, GError **error)
{
    const mc_predictor *fit = assessment->fit.predictor;
    if (!mc_status_has_loss(fit->status))
        return mc_fail(error, "the fit %s: %s", mc_status_names[fit->status], fit->message);
    if (fit->status == MC_COLLAPSED)
        mc_note("warning: the fit collapsed: %s; try a lower --depth, or an --ensemble",
                fit->message);
    else if (*fit->message)
        mc_warn(log, "%s", fit->message);
    warn_of_folds(&assessment->own, "the fit", log);
    warn_of_folds(&assessment->linear, "the linear model", log);
    return true;
}

static bool check_rows(const char *path, int rows, int folds, GError **error)
{
    int fewest = folds == 0 ? 2 : MAX(folds, folds == 2 ? 4 : 3);
    return rows >= fewest ||
           mc_refuse(error, "%s has %d usable row%s, and a fit with %d folds needs %d; see `folds`",
                     path, rows, mc_plural(rows), folds, fewest);
}

static bool fit_file(const char *path, const char *output, mc_node *given, mc_log log,
                     mc_output out, GError **error)
{
    plan chosen;
    mc_model_file saved = {.target = mc_node_get(given, "target")->text};
    const mc_kernel *kernel = mc_kernel_choose(error);
    if (!kernel || !read_plan(given, &chosen, error) || !mc_model_file_check_path(output, error))
        return false;
    const mc_frame *frame = read_frame(path, given, &log, &saved, error);
    if (!frame || !check_rows(path, frame->rows, chosen.folds, error))
        return false;

    mc_data data = {frame->rows,
                    frame->inputs,
                    frame->x,
                    frame->y,
                    .has_missing = frame->has_missing,
                    .class_names = frame->class_names};
    g_autoptr(GArray) candidates = choose_learner(
        &chosen, given, &data, &(mc_context){.numerics = chosen.numerics, .log = log}, error);
    if (!candidates ||
        !mc_assessment_check(data, chosen.folds, mc_key_from_seed(chosen.seed), error))
        return false;
    const mc_candidate *candidate = &g_array_index(candidates, mc_candidate, 0);
    double bytes = mc_learner_bytes(&candidate->learner, data.rows, data.inputs);
    if (!mc_machine_require(bytes * MIN(chosen.threads, chosen.folds + 1), "this fit",
                            "use fewer `threads`, or a smaller `size`", error))
        return false;

    g_auto(mc_assessment) assessment = assess(&candidate->learner, data, &chosen, kernel);
    saved.predictor = assessment.fit.predictor;
    if (!saved.predictor->fill) /* New rows may have gaps where these had none. */
        saved.predictor->fill = mc_data_known_means(assessment.shuffled.data);
    saved.settings = mc_node_json(given);
    if (!check_fit(&assessment, &log, error) || !mc_model_file_write(&saved, output, error))
        return false;
    mc_note("wrote %s", output);
    mc_print_fit_summary(candidate, &assessment, &frame->encoding, out);
    return true;
}

static bool fit(const mc_command *command, char **arguments, GError **error)
{
    char *output = NULL, *format_name = NULL;
    const GOptionEntry options[] = {
        MC_OPTION("output", 'o', &output, "The model's file (default: model.h5)", "MODEL"),
        MC_FORMAT_OPTION(&format_name),
        {0},
    };
    g_autoptr(mc_document) document = mc_document_new("");
    g_autoptr(mc_flags) flags = mc_flags_new(document, options);
    mc_flags_add(flags, column_flags);
    mc_flags_add(flags, mc_reading_flags);
    mc_flags_add(flags, key_flags);
    mc_flags_add_table(flags, mc_learner_network.plugin.settings, "For a network");
    char **operands = mc_command_parse(command, mc_flags_options(flags), arguments, error);
    mc_output out;
    if (!operands || !mc_output_parse(format_name, &out, error))
        return false;
    mc_node *given = mc_flags_given(flags);
    if (!mc_node_get(given, "target"))
        return mc_refuse(error, "usage: netcarlo fit %s", command->operands);
    return fit_file(operands[0], output ? output : "model.h5", given, mc_flags_log(flags), out,
                    error) ||
           mc_flags_reword(flags, error);
}

const mc_command mc_command_fit = {
    .name = "fit",
    .operands = "DATA --target COLUMN -o MODEL",
    .summary = "Train a model on a file, and cross-validate it beside a linear one.",
    .least_operands = 1,
    .most_operands = 1,
    .run = fit,
};
