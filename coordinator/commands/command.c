#include "coordinator/commands/command.h"

#include "common/base/file.h"
#include "worker/task/catalogue.h"
#include "worker/task/review.h"

/* What the parser allocates lives as long as the process. */
static GPtrArray *kept;

char **mc_command_parse(const mc_command *command, const GOptionEntry *options, char **arguments,
                        GError **error)
{
    g_autofree char *program = g_strconcat("netcarlo ", command->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_option_context_set_summary(context, command->summary);
    g_option_context_add_main_entries(context, options, NULL);
    char **left = g_strdupv(arguments);
    g_autoptr(GError) cause = NULL;
    bool parsed = g_option_context_parse_strv(context, &left, &cause);
    kept = g_ptr_array_new();
    g_ptr_array_add(kept, left);
    for (const GOptionEntry *option = options; option->long_name; option++)
        if (option->arg != G_OPTION_ARG_NONE)
            g_ptr_array_add(kept, *(gpointer *)option->arg_data);

    char **operands = left + 1 + (g_strcmp0(left[1], "--") == 0);
    int count = (int)g_strv_length(operands);
    if (!parsed)
        mc_error_set(error, MC_BAD_INPUT, "%s; see `%s --help`", cause->message, program);
    else if (count > command->most_operands)
        mc_error_set(error, MC_BAD_INPUT, "unexpected \"%s\"; see `%s --help`",
                     operands[command->most_operands], program);
    else if (count < command->least_operands)
        mc_error_set(error, MC_BAD_INPUT, "usage: %s %s", program, command->operands);
    else
        return operands;
    return NULL;
}

bool mc_command_integer(const char *flag, const char *text, int least, int most, int *value,
                        GError **error)
{
    gint64 number = *value;
    if (text && !g_ascii_string_to_signed(text, 10, least, most, &number, NULL))
        return mc_refuse(error, "%s must be a whole number from %d to %d, not \"%s\"", flag, least,
                         most, text);
    *value = (int)number;
    return true;
}

void mc_command_warn(const GPtrArray *warnings)
{
    for (guint i = 0; i < warnings->len; i++)
        mc_note("warning: %s", (const char *)warnings->pdata[i]);
}

mc_study *mc_command_load_study(const char *path, const char *replications, GError **error)
{
    if (g_str_has_suffix(path, ".h5") || g_str_has_suffix(path, ".csv")) {
        mc_error_set(error, MC_BAD_INPUT,
                     "%s is not a study file; `netcarlo init` writes one to start from", path);
        return NULL;
    }
    g_autoptr(mc_study) study = mc_study_load(&mc_worker_catalogue, path, error);
    if (!study || (replications && !mc_study_set_replications(study, replications, error)) ||
        !mc_study_bind(study, error))
        return NULL;
    g_autoptr(mc_workspace) workspace = mc_workspace_new(study, NULL, NULL);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    bool sound = mc_review_study(workspace, warnings, error);
    if (sound)
        mc_command_warn(warnings);
    return sound ? g_steal_pointer(&study) : NULL;
}

GBytes *mc_command_read_data(const char *path, mc_node *given, mc_frame_request *request,
                             GError **error)
{
    mc_file_source source = {0};
    mc_settings_complete(mc_column_settings, given);
    if (!mc_settings_read(mc_column_settings, given, NULL, &source, NULL, error))
        return NULL;
    *request = source.request;
    return mc_file_read(path, MC_MAX_DATA_BYTES, error);
}
