#include "cli/commands/replication_flags.h"
#include "cli/print/inspection.h"
#include "cli/print/results.h"
#include "common/base/disk.h"
#include "common/base/machine.h"
#include "common/study/bind.h"
#include "coordinator/results/changes.h"
#include "coordinator/store/store.h"
#include "worker/model_file/model_file.h"

#include <math.h>
#include <string.h>

enum { ALL_TABLES = -1, CURVE, UNITS, ROWS };
enum { MOST_STEPS = 10000 };

static const char *const table_names[] = {"curve", "units", "rows", NULL};

typedef struct {
    mc_replication_flags item;
    char *method, *origin, *results, *model;
    int steps, rows, table;
    mc_output out;
} request;

static char **parse(const mc_command *command, char **arguments, request *asked, GError **error)
{
    char *steps = NULL, *rows = NULL, *table = NULL, *format = NULL;
    const GOptionEntry options[] = {
        MC_OPTION("method", 0, &asked->method, "The method (default: the only one)", "NAME"),
        MC_REPLICATION_OPTIONS(asked->item),
        MC_OPTION("origin", 0, &asked->origin,
                  "Under a window, the fit's last row or date (default: the last fit)", "ROW"),
        MC_OPTION("results", 0, &asked->results,
                  "The results to check it against (default: NAME.h5)", "FILE"),
        MC_OPTION("output", 'o', &asked->model, "Save its model", "MODEL"),
        MC_OPTION("steps", 0, &steps, "The most steps of the training curve (default: 20)", "N"),
        MC_OPTION("rows", 0, &rows, "How many of the worst rows to show (default: 10)", "N"),
        MC_OPTION("table", 0, &table, "Print only curve, units or rows (default for CSV: curve)",
                  "NAME"),
        MC_FORMAT_OPTION(&format),
        {0},
    };
    char **operands = mc_command_parse(command, options, arguments, error);
    if (!operands || !mc_output_parse(format, &asked->out, error) ||
        !mc_command_integer("--steps", steps, 1, MOST_STEPS, &asked->steps, error) ||
        !mc_command_integer("--rows", rows, 1, MC_MAX_ROWS, &asked->rows, error) ||
        (asked->model && !mc_model_file_check_path(asked->model, error)))
        return NULL;
    asked->table = table || asked->out.format == MC_FORMAT_CSV ? CURVE : ALL_TABLES;
    g_autoptr(mc_names) tables = mc_names_of(table_names);
    return mc_command_choice("--table", table, tables, &asked->table, error) ? operands : NULL;
}

static bool choose_method(const mc_study *study, const mc_scenario *scenario, const char *name,
                          int *m, GError **error)
{
    *m = mc_command_choose_method(study, name, error);
    if (*m < 0 || mc_method_predicts(scenario->method[*m]))
        return *m >= 0;
    name = mc_names_list(study->methods)[*m];
    return scenario->method[*m]
               ? mc_refuse(error,
                           "%s estimates, and `inspect` is for a method that predicts; `netcarlo "
                           "sample` prints its rows",
                           name)
               : mc_refuse(error,
                           "%s does not run in %s; choose another scenario with --data and --vary",
                           name, scenario->label);
}

static bool choose_origin(mc_workspace *workspace, mc_work_item item, const char *origin,
                          int *piece, GError **error)
{
    const mc_scenario *scenario = &workspace->study->scenario[item.index];
    const mc_sample *sample = mc_workspace_sample(workspace, item);
    *piece = mc_scenario_origins(scenario);
    if (!origin || sample->problem)
        return true;
    if (*piece == 0)
        return mc_refuse(error, "--origin is for a source with a `window`, and %s has none",
                         scenario->source->name);
    int first = mc_window_origin(scenario, sample, 1), row = 0;
    int last = first + scenario->shape.test - 1;
    for (int own = first; sample->dates && own <= last; own++)
        row = strcmp(sample->dates[own - 1], origin) == 0 ? own : row;
    for (int own = first; row == 0 && own <= last; own++)
        row = g_str_equal(mc_text_from_number(mc_sample_place(sample, own)).text, origin) ? own : 0;
    if (row == 0)
        return mc_refuse(
            error,
            "--origin must be the row or the date of an origin, from %d to %d, not \"%.40s\"",
            mc_sample_place(sample, first), mc_sample_place(sample, last), origin);
    *piece = 1 + (row - first) / scenario->source->forecasting.refit; /* the fit that serves it */
    return true;
}

/* Refuses a stored fit that this release would not repeat. */
static bool check_release(const mc_results *stored, const mc_study *study, mc_work_item item, int m,
                          const char *path, GError **error)
{
    const mc_study *then = stored->study;
    const mc_scenario *now = mc_item_scenario(study, item);
    for (const mc_scenario *s = then->scenario; s < then->scenario + then->scenarios; s++) {
        const mc_method *method = g_str_equal(s->label, now->label)
                                      ? mc_scenario_method(then, s, now->method[m]->name)
                                      : NULL;
        if (method && !mc_changes_check_release((mc_changes){then, study}, s, method, error)) {
            g_prefix_error(error, "this release cannot repeat the fit in %s: ", path);
            mc_error_append(error, ". Redo the stored rows with `run --update`");
            return false;
        }
    }
    return true;
}

/* Takes in the stored rows that still hold for the study as it is now. */
static bool read_stored(mc_results *results, mc_work_item item, int m, const char *path,
                        bool is_named, GError **error)
{
    if (!mc_disk_holds_something(path))
        return !is_named || mc_refuse(error, "there are no results in %s", path);
    g_autoptr(mc_results) stored = mc_store_read(path, results->study->catalogue, NULL, error);
    if (!stored) {
        mc_error_append(error, ". For `inspect`, it is --results that names that file");
        return false;
    }
    g_autoptr(mc_stale_rows) stale = mc_stale_rows_new();
    return check_release(stored, results->study, item, m, path, error) &&
           mc_results_merge(results, stored, (mc_merge_options){.stale = stale}, error);
}

static bool is_same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

/* Returns the stored fit, or NULL. It sets `train_mse` to that fit's. */
static const mc_fit_row *find_stored(const mc_rows *rows, const char *method, int piece,
                                     double *train_mse)
{
    int count = 0;
    const mc_origin_row *origin = mc_rows_of(rows, MC_ORIGINS, method, &count);
    for (int i = 0; i < count; i++)
        if (origin[i].piece == piece) {
            *train_mse = origin[i].train_mse;
            return &origin[i].fit;
        }
    *train_mse = mc_rows_measure(rows, method, "train_mse");
    return piece == 0 ? mc_rows_of(rows, MC_FITS, method, NULL) : NULL;
}

static bool check_against(const mc_repeated_fit *again, const mc_rows *rows, int piece,
                          const char *path, GError **error)
{
    double train_mse = NAN;
    const mc_fit_row *now = &again->made.row,
                     *stored = find_stored(rows, now->method, piece, &train_mse);
    if (!stored) {
        mc_note("%s does not have this fit of the study as it is now, so it was not checked", path);
        return true;
    }
    const char *measure = mc_headline_measure(again->method);
    if (stored->status != now->status || strcmp(stored->widths, now->widths) != 0 ||
        !is_same(train_mse, again->made.train_mse) ||
        !mc_repeated_fit_has_predictions_of(again, rows) ||
        (piece == 0 && !is_same(mc_rows_measure(rows, now->method, measure),
                                mc_repeated_fit_measure(again, measure))))
        return mc_fail(error,
                       "this is not the fit that %s has; that came from another maths library, or "
                       "from a command that does not repeat itself",
                       path);
    mc_note("this repeats the fit in %s to the bit", path);
    return true;
}

static bool print_tables(const mc_repeated_fit *again, const mc_kernel *kernel, request *asked,
                         GError **error)
{
    const mc_model *model = mc_predictor_model(again->made.fit.predictor);
    if ((asked->table == CURVE && !again->made.fit.predictor->history) ||
        (asked->table == UNITS && (!model || model->networks == 0)))
        return mc_refuse(
            error, "this fit has no such table, as it trained no final network; try --table rows");
    if (asked->table == ALL_TABLES || asked->table == CURVE)
        mc_print_training_curve(again, kernel, &asked->out);
    if (asked->table == ALL_TABLES || asked->table == UNITS)
        mc_print_dead_units(again, kernel, &asked->out);
    if (asked->table == ALL_TABLES || asked->table == ROWS)
        mc_print_worst_rows(again, asked->rows, &asked->out);
    return true;
}

bool mc_command_inspect(const mc_command *command, char **arguments, GError **error)
{
    request asked = {.steps = 20, .rows = 10};
    char **operands = parse(command, arguments, &asked, error);
    const mc_kernel *kernel = operands ? mc_kernel_choose(error) : NULL;
    mc_study *study = kernel ? mc_command_load_study(operands[0], NULL, error) : NULL;
    g_autoptr(mc_results) results = study ? mc_results_new(study) : NULL;
    mc_work_item item;
    int m = 0, piece = 0;
    if (!study || !mc_command_choose_item(study, asked.item, &item, error) ||
        !choose_method(study, &study->scenario[item.index], asked.method, &m, error))
        return false;
    /* A list of splits may not have it. */
    bool is_beyond =
        item.replication > mc_scenario_replications(study, &study->scenario[item.index]);
    mc_replications_reach(study, item.index, item.replication);
    g_autofree char *path =
        asked.results ? g_strdup(asked.results) : g_strconcat(study->name, ".h5", NULL);
    if ((is_beyond && !mc_study_bind(study, error)) ||
        !read_stored(results, item, m, path, asked.results, error))
        return false;

    g_autoptr(mc_thread_pool) helpers = mc_thread_pool_on_demand(mc_machine_processors() - 1);
    g_autoptr(mc_workspace) workspace = mc_workspace_new(study, kernel, NULL);
    workspace->context.log = mc_standard_log;
    if (!study->has_commands) { /* A thread's commands and its progress are its own. */
        workspace->context.threads = helpers;
        workspace->context.progress = NULL;
    }
    mc_results_read(results, item, workspace->rows);
    g_auto(mc_repeated_fit) again = {0};
    if (!mc_results_check(results, error) ||
        !choose_origin(workspace, item, asked.origin, &piece, error) ||
        !mc_repeated_fit_make(&again, mc_workspace_work(workspace, item, m), piece, asked.steps,
                              error))
        return false;
    mc_print_fit_outcome(&again, &study->scenario[item.index], item.replication, &asked.out);
    if (!print_tables(&again, kernel, &asked, error) ||
        !check_against(&again, workspace->rows, piece, path, error) ||
        (asked.model && !mc_repeated_fit_save(&again, asked.model, error)))
        return false;
    if (asked.model)
        mc_note("wrote %s", asked.model);
    return true;
}
