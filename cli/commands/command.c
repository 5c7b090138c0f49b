#include "cli/commands/command.h"

#include "common/base/text.h"
#include "common/study/bind.h"
#include "common/study/load.h"
#include "worker/external/describe.h"
#include "worker/methods/catalogue.h"
#include "worker/planning/review.h"

/* The options' values are needed until the process ends. This keeps them from counting as leaks. */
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

bool mc_command_choice(const char *flag, const char *text, const mc_names *choices, int *position,
                       GError **error)
{
    if (!text || (*position = mc_names_find(choices, text)) >= 0)
        return true;
    g_autofree char *advice = mc_text_suggest(text, mc_names_list(choices));
    return mc_refuse(error, "unknown %s \"%s\"; %s", flag, text, advice);
}

mc_study *mc_command_read_study(const char *path, GError **error)
{
    if (!g_str_has_suffix(path, ".h5") && !g_str_has_suffix(path, ".csv"))
        return mc_study_load(&mc_worker_catalogue, path, error);
    mc_error_set(error, MC_BAD_INPUT,
                 "%s is not a study file; `netcarlo init` writes one to start from", path);
    return NULL;
}

mc_study *mc_command_load_study(const char *path, const char *replications, GError **error)
{
    g_autoptr(mc_study) study = mc_command_read_study(path, error);
    if (!study || (replications && !mc_study_set_replications(study, replications, error)) ||
        !mc_study_describe_code(study, error) || !mc_study_bind(study, error))
        return NULL;
    return mc_review_study(study, &mc_standard_log, error) ? g_steal_pointer(&study) : NULL;
}
