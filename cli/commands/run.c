#include "cli/commands/stored.h"
#include "cli/print/tables.h"
#include "cli/view/idle_labels.h"
#include "common/base/clock.h"
#include "common/base/signals.h"
#include "coordinator/run/watchdog.h"
#include "worker/planning/review.h"
#include "worker/serve/server.h"

#include <errno.h>
#include <math.h>
#include <string.h>

typedef struct {
    const char *study, *replications;
    int threads;
    double time_limit;
    mc_run_settings settings;
} request;

static bool parse_shard(const char *text, mc_shard *shard, GError **error)
{
    return mc_shard_parse(text, shard) ||
           mc_refuse(error, "--shard must be I/N with I from 1 to N, such as 2/8, not \"%s\"",
                     text);
}

static bool parse(const mc_command *command, char **arguments, request *asked, GError **error)
{
    mc_run_settings *settings = &asked->settings;
    char *threads = NULL, *shard = NULL, *time_limit = NULL, *port = NULL;
    gboolean require_progress = FALSE;
    const GOptionEntry options[] = {
        MC_OPTION("output", 'o', &settings->output, "The results file (default: NAME.h5)", "FILE"),
        MC_OPTION("replications", 0, &asked->replications, "Use this many, not the study's", "N"),
        MC_OPTION("threads", 0, &threads,
                  "Compute threads a rank (default: all cores, or 1 under a launcher)", "N"),
        MC_OPTION("shard", 0, &shard, "Run only every Nth replication, starting at I", "I/N"),
        MC_OPTION("time-limit", 0, &time_limit, "Stop in time, such as 90s, 2h or 1:30:00", "T"),
        MC_FLAG("require-progress", &require_progress,
                "Exit with 76 if the time is up with nothing new done"),
        MC_PERMISSION_OPTIONS(settings->may),
        MC_OPTION("interface", 0, &settings->interface,
                  "Receive results on this interface or IPv4 address", "NAME"),
        MC_OPTION("port", 0, &port, "Receive results on this port (default: any free one)", "N"),
        {0},
    };
    char **operands = mc_command_parse(command, options, arguments, error);
    if (!operands)
        return false;
    asked->study = operands[0];
    settings->require_progress = require_progress;
    if (time_limit && !mc_duration_parse(time_limit, &asked->time_limit))
        return mc_refuse(error, "--time-limit must look like 90s, 15m, 2h or 1:30:00, not \"%s\"",
                         time_limit);
    return mc_command_integer("--threads", threads, 1, MC_MAX_THREADS, &asked->threads, error) &&
           mc_command_integer("--port", port, 0, 65535, &settings->port, error) &&
           (!shard || parse_shard(shard, &settings->shard, error));
}

enum { MOST_LINES = 30 };

static void show_widths(const mc_study *study)
{
    g_autoptr(mc_workspace) workspace = mc_workspace_new(study, NULL, NULL);
    for (int s = 0; s < MIN(study->scenarios, MOST_LINES); s++) {
        g_autofree char *widths = mc_review_describe_scenario(workspace, s);
        if (*widths)
            mc_note("%s: %s", study->scenario[s].label, widths);
    }
    if (study->scenarios > MOST_LINES)
        mc_note("and %d more scenarios, which `netcarlo plan` lists",
                study->scenarios - MOST_LINES);
}

static mc_study *load_study(const request *asked, GError **error)
{
    G_GNUC_UNUSED g_autoptr(mc_watchdog) watchdog = mc_watchdog_start(&asked->settings);
    mc_study *study = mc_command_load_study(asked->study, asked->replications, error);
    if (!study)
        return NULL;
    show_widths(study);
    return study;
}

static char *default_output(const mc_study *study, mc_shard shard)
{
    return shard.count > 0
               ? g_strdup_printf("%s.%d-of-%d.h5", study->name, shard.index, shard.count)
               : g_strconcat(study->name, ".h5", NULL);
}

static mc_stored find_finished(const mc_study *study, const mc_run_settings *settings)
{
    mc_stored stored = mc_find_finished(study, settings->output, settings->may);
    if (stored.results)
        mc_note("%s has %s already", settings->output,
                mc_summaries_completion(stored.summaries).count.text);
    return stored;
}

static void print_overview(mc_summaries *summaries)
{
    g_autoptr(mc_view) view = mc_view_new(summaries, (mc_display){0}, NULL);
    mc_output out = {stdout, MC_FORMAT_TEXT};
    mc_print_overview(view, (mc_layout){0}, &out, NULL);
    mc_warn_of_idle_labels(view, &mc_standard_log);
}

/* The same command, less the flags that would discard what it has just stored. */
static void add_how_to_resume(const mc_world *world, char **arguments, GError **error)
{
    g_autofree char *launcher = mc_world_launch_words(world);
    g_autoptr(GString) line = g_string_new(launcher);
    g_string_append(line, program_invocation_name);
    for (char **argument = arguments; *argument; argument++) {
        g_autofree char *quoted = mc_text_shell_word(*argument);
        if (strcmp(*argument, "--overwrite") != 0 && strcmp(*argument, "--retry-failed") != 0)
            g_string_append_printf(line, " %s", quoted);
    }
    mc_error_append(error, ". To resume:\n    %s", line->str);
}

bool mc_command_run(const mc_command *command, char **arguments, GError **error)
{
    request asked = {.time_limit = INFINITY, .settings = {.started = mc_clock_wall()}};
    g_autoptr(GError) mistake = NULL;
    parse(command, arguments, &asked, &mistake);
    g_autoptr(mc_world) world = mc_world_join(error);
    if (!world)
        return false;
    mc_signals_catch();
    if (world->rank > 0) { /* Rank 0 reports for all. */
        mc_serve(world, asked.threads);
        return true;
    }

    asked.settings.deadline = mc_deadline_find(asked.settings.started, asked.time_limit);
    mc_study *study = mistake ? NULL : load_study(&asked, &mistake);
    g_autoptr(mc_results) results = study ? mc_results_new(study) : NULL;
    g_autofree char *output = study ? default_output(study, asked.settings.shard) : NULL;
    if (!asked.settings.output)
        asked.settings.output = output;
    if (asked.settings.shard.count == 0)
        asked.settings.shard = (mc_shard){1, 1};
    g_auto(mc_stored) finished = study ? find_finished(study, &asked.settings) : (mc_stored){0};
    g_autoptr(mc_summaries) computed = mc_coordinate(world, finished.results ? NULL : results,
                                                     &asked.settings, asked.threads, error);
    mc_summaries *summaries = finished.results ? finished.summaries : computed;
    if (mistake)
        g_propagate_error(error, g_steal_pointer(&mistake));
    if (summaries)
        print_overview(summaries);
    else if ((*error)->code == MC_STOPPED)
        add_how_to_resume(world, arguments, error);
    return summaries && mc_summaries_check_methods(summaries, error);
}
