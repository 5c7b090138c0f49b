#include "common/base/machine.h"
#include "common/base/text.h"
#include "coordinator/commands/command.h"
#include "coordinator/commands/flags.h"
#include "coordinator/fit/account.h"
#include "coordinator/hdf5/model_file.h"

enum { USUAL_SIZE = 120 }; /* of a plain network */

static const mc_estimator *const estimators[] = {&mc_estimator_auto, &mc_estimator_network,
                                                 &mc_estimator_ols, NULL};

static const char *kind_at(int index)
{
    return estimators[index] ? estimators[index]->member.name : NULL;
}

typedef struct {
    int kind, folds, threads;
    guint64 seed;
} plan;

static const mc_setting plan_settings[] = {
    {"kind", mc_read_choice, offsetof(plan, kind), "auto", .choice_at = kind_at},
    {"folds", mc_read_integer, offsetof(plan, folds), "5", .most = MC_MAX_ROWS},
    {"seed", mc_read_seed, offsetof(plan, seed), "1"},
    {"threads", mc_read_integer, offsetof(plan, threads), .least = 1, .most = MC_MAX_THREADS},
    {0},
};

static const mc_key_flag key_flags[] = {
    {"target", "The column to predict", "COLUMN"},
    {"inputs", "The columns to predict it from, such as a,x1..x5 (default: all others)", "LIST",
     true},
    {"exclude", "Columns to leave out", "LIST", true},
    {"categorical", "Columns of codes to treat as text", "LIST", true},
    {"missing", "refuse (the default), or drop the rows with a missing value", "WHAT"},
    {"decimal", "auto (the default), point or comma", "MARK"},
    {"folds", "Of the cross-validation (default: 5), or 0 to go without", "K"},
    {"seed", "Of the folds and the random starts (default: 1)", "N"},
    {"threads", "How many (default: all cores)", "N"},
    {"kind", "auto (the default), network for a plain one, or ols", "KIND"},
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

static bool read_plan(mc_node *given, plan *chosen, GError **error)
{
    mc_settings_complete(plan_settings, given);
    *chosen = (plan){.threads = mc_machine_processors()};
    if (!mc_settings_read(plan_settings, given, NULL, chosen, NULL, error))
        return false;
    for (int i = 0; i < given->count; i++) {
        const char *key = given->key[i]->text;
        if (!mc_setting_find(plan_settings, key) && !mc_setting_find(mc_column_settings, key) &&
            !mc_setting_find(estimators[chosen->kind]->member.settings, key))
            return mc_refuse(
                error, "`%s` is not a setting of %s; add `kind: %s`", key, kind_at(chosen->kind),
                mc_setting_find(mc_estimator_network.member.settings, key) ? "network" : "auto");
    }
    return chosen->folds != 1 || mc_refuse(error, "`folds` must be at least 2, or 0 to go without");
}

static const mc_frame *read_frame(const char *path, mc_node *given, const char **sha256,
                                  GError **error)
{
    mc_frame_request request;
    g_autoptr(GBytes) bytes = mc_command_read_data(path, given, &request, error);
    g_autoptr(mc_delimited) file =
        bytes ? mc_delimited_parse(path, bytes, request.target, MC_TO_TRAIN, error) : NULL;
    if (!file)
        return NULL;
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    *sha256 = mc_document_keep(given->document, digest);
    const mc_frame *frame = mc_frame_new(given->document, file, &request, error);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    if (frame)
        mc_frame_warn(frame, path, warnings);
    mc_command_warn(warnings);
    return frame;
}

/* Adds the one candidate that the settings stand for. */
static bool propose(const mc_assignment *assignment, mc_node *given, GArray *candidates,
                    GError **error)
{
    const mc_member *member = &assignment->estimator->member;
    const mc_node *architecture = mc_node_get(given, "architecture");
    bool listed = architecture && g_ascii_isdigit(architecture->text[0]);
    if (assignment->estimator == &mc_estimator_network && !mc_node_get(given, "size") && !listed)
        mc_node_set(
            given, "size",
            mc_node_scalar(given, mc_document_printf(given->document, "%d",
                                                     MAX(USUAL_SIZE, assignment->data.inputs))));
    mc_settings_complete(member->settings, given);
    void *settings = mc_document_alloc(given->document, 1, member->settings_size);
    if (!mc_settings_read(member->settings, given, NULL, settings, NULL, error))
        return false;
    if (member->candidates && member->candidates(settings, NULL) > 1)
        return mc_refuse(error,
                         "fit trains one architecture; to choose among several, write a study");
    mc_variant *variant = mc_document_alloc(given->document, 1, sizeof *variant);
    *variant =
        (mc_variant){.settings = settings, .tuned = "{}", .facts = "", .first = 1, .candidates = 1};
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    mc_proposal proposal = {.variant = variant,
                            .scenario = &(mc_scenario){.shape.train = assignment->data.rows},
                            .inputs = assignment->data.inputs,
                            .key = assignment->key,
                            .tools = assignment->tools,
                            .candidates = candidates,
                            .warnings = warnings};
    bool proposed = mc_estimator_propose(assignment->estimator, &proposal, error);
    mc_command_warn(warnings);
    return proposed;
}

static bool check_fit(const mc_assessment *assessment, GError **error)
{
    const mc_fit *fit = &assessment->fit;
    if (!mc_status_has_loss(fit->status))
        return mc_fail(error, "the fit %s: %s", mc_status_names[fit->status], fit->message);
    if (*fit->message)
        mc_note(fit->status == MC_COLLAPSED
                    ? "warning: the fit collapsed: %s; try a lower --depth, or an --ensemble"
                    : "warning: %s",
                fit->message);
    if (assessment->unsound_folds > 0)
        mc_note("warning: in %d of the folds, the fit collapsed or diverged",
                assessment->unsound_folds);
    return true;
}

static bool fit_file(const char *path, const char *output, mc_node *given, mc_format format,
                     GError **error)
{
    plan chosen;
    mc_model_file saved = {.target = mc_node_get(given, "target")->text};
    const mc_kernel *kernel = mc_kernel_choose(error);
    const mc_frame *frame =
        kernel && read_plan(given, &chosen, error) && mc_model_file_check_path(output, error)
            ? read_frame(path, given, &saved.data_sha256, error)
            : NULL;
    if (!frame)
        return false;
    int fewest = chosen.folds == 0 ? 2 : MAX(chosen.folds, chosen.folds == 2 ? 4 : 3);
    if (frame->rows < fewest)
        return mc_refuse(error,
                         "%s has %d usable row%s, and a fit with %d folds needs %d; see `folds`",
                         path, frame->rows, mc_plural(frame->rows), chosen.folds, fewest);

    g_auto(mc_tools) tools = mc_tools_new(kernel, NULL, NULL);
    g_autoptr(GArray) candidates = mc_candidates_new();
    mc_assignment assignment = {.estimator = estimators[chosen.kind],
                                .data = {frame->rows, frame->inputs, frame->x, frame->y},
                                .folds = chosen.folds,
                                .key = mc_key_from_seed(chosen.seed),
                                .tools = &tools,
                                .threads = chosen.threads};
    if (!propose(&assignment, given, candidates, error))
        return false;
    assignment.candidate = &g_array_index(candidates, mc_candidate, 0);
    double bytes =
        mc_estimator_bytes(assignment.estimator, assignment.candidate, frame->rows, frame->inputs);
    if (!mc_machine_require(bytes * MIN(chosen.threads, chosen.folds + 1), "this fit",
                            "use fewer `threads`, or a smaller `size`", error))
        return false;
    g_auto(mc_assessment) assessment = mc_assess(&assignment);
    saved.model = assessment.fit.model;
    saved.encoding = frame->encoding;
    saved.input_names = frame->name;
    saved.settings = mc_node_json(given);
    if (!check_fit(&assessment, error) || !mc_model_file_write(&saved, output, error))
        return false;
    mc_note("wrote %s", output);
    mc_print_account(&assignment, &assessment, &frame->encoding, format);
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
    mc_flags_add(flags, key_flags);
    mc_flags_add_table(flags, mc_estimator_network.member.settings, "For a network");
    char **operands = mc_command_parse(command, mc_flags_options(flags), arguments, error);
    mc_format format = MC_FORMAT_TEXT;
    if (!operands || !mc_format_parse(format_name, &format, error))
        return false;
    mc_node *given = mc_flags_given(flags);
    if (!mc_node_get(given, "target"))
        return mc_refuse(error, "usage: netcarlo fit %s", command->operands);
    return fit_file(operands[0], output ? output : "model.h5", given, format, error) ||
           mc_flags_reword(flags, error);
}

const mc_command mc_command_fit = {
    .name = "fit",
    .operands = "DATA --target COLUMN -o MODEL",
    .summary = "Train a model on a file, and cross-validate it beside OLS.",
    .least_operands = 1,
    .most_operands = 1,
    .run = fit,
};
