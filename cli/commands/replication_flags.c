#include "cli/commands/replication_flags.h"

#include "common/base/text.h"

/* Returns the position of a name that a flag gives, or -1 with an error that calls it a `what`. */
static int look_up(const mc_study *study, const mc_names *names, const char *text, const char *what,
                   GError **error)
{
    mc_node *node = mc_node_new(study->document, MC_SCALAR, 0, 0);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    bool exact = mc_names_find(names, text) >= 0;
    return mc_node_look_up(
        names, mc_node_scalar(node, exact ? text : mc_node_label(mc_node_scalar(node, valid))),
        what, error);
}

static bool pick_value(const mc_study *study, const char *assignment, const char **labels,
                       GError **error)
{
    g_auto(GStrv) sides = g_strsplit(assignment, "=", 2);
    if (g_strv_length(sides) < 2)
        return mc_refuse(error, "--vary takes NAME=VALUE, such as z=60, not \"%s\"", assignment);
    g_autoptr(mc_names) names = mc_names_new();
    for (int v = 0; v < study->varies; v++)
        mc_names_add(names, study->vary[v].name);
    int v = look_up(study, names, sides[0], "vary name", error);
    int choice = v < 0 ? -1 : look_up(study, study->vary[v].labels, sides[1], "value", error);
    if (choice >= 0)
        labels[v] = mc_names_list(study->vary[v].labels)[choice];
    return choice >= 0;
}

/* A flag may be left out where there is only one name. Otherwise `request` asks for it. */
static int pick_name(const mc_study *study, const mc_names *names, const char *text,
                     const char *what, const char *request, GError **error)
{
    if (text)
        return look_up(study, names, text, what, error);
    if (mc_names_count(names) == 1)
        return 0;
    g_autofree char *advice = mc_text_suggest("", mc_names_list(names));
    mc_error_set(error, MC_BAD_INPUT, "%s; %s", request, advice);
    return -1;
}

int mc_command_choose_method(const mc_study *study, const char *name, GError **error)
{
    return pick_name(study, study->methods, name, "method", "name a method with --method", error);
}

bool mc_command_choose_item(const mc_study *study, mc_replication_flags flags, mc_work_item *item,
                            GError **error)
{
    item->replication = 1;
    if (!mc_command_integer("--replication", flags.replication, 1, MC_MAX_REPLICATIONS,
                            &item->replication, error))
        return false;
    int source = pick_name(study, study->sources, flags.data, "data source",
                           "name a source with --data", error);
    if (source < 0)
        return false;
    g_autofree const char **labels = g_new0(const char *, study->varies + 1);
    for (char **assignment = flags.vary; assignment && *assignment; assignment++)
        if (!pick_value(study, *assignment, labels, error))
            return false;
    item->index = mc_study_find_scenario(study, mc_names_list(study->sources)[source], labels);
    return item->index >= 0 || mc_refuse(error, "no scenario has those values of --vary together");
}
