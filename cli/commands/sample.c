#include "cli/commands/command.h"
#include "cli/print/table_writer.h"
#include "common/base/text.h"
#include "worker/catalogue.h"
#include "worker/sources/source_type.h"

#include <string.h>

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

static int pick_scenario(const mc_study *study, const char *data, char **assignments,
                         GError **error)
{
    if (!data && mc_names_count(study->sources) != 1) {
        g_autofree char *advice = mc_text_suggest("", mc_names_list(study->sources));
        mc_error_set(error, MC_BAD_INPUT, "name a source with --data; %s", advice);
        return -1;
    }
    int source = data ? look_up(study, study->sources, data, "data source", error) : 0;
    g_autofree const char **labels = g_new0(const char *, study->varies + 1);
    for (int v = 0; v < study->varies; v++)
        labels[v] = mc_names_list(study->vary[v].labels)[0];
    for (char **assignment = assignments; source >= 0 && assignment && *assignment; assignment++)
        if (!pick_value(study, *assignment, labels, error))
            return -1;
    return source < 0
               ? -1
               : mc_study_find_scenario(study, mc_names_list(study->sources)[source], labels);
}

/* A file's input that has the name of one of the last three columns is printed under another. */
static void add_input_column(mc_table_writer *writer, const char *name,
                             const char *const *all_names)
{
    g_autoptr(GString) title = g_string_new(name);
    if (g_strv_contains((const char *[]){"y", "mean", "set", NULL}, name)) {
        while (g_strv_contains(all_names, title->str))
            g_string_append(title, "_input");
        mc_note("the input %s is printed as %s", name, title->str);
    }
    mc_writer_number_column(writer, title->str);
}

static void print_sample(const mc_scenario *scenario, const mc_sample *sample)
{
    mc_table_writer *writer = mc_writer_new(mc_stdout(MC_FORMAT_CSV));
    for (int i = 0; i < sample->inputs; i++)
        add_input_column(writer, scenario->input_names[i], scenario->input_names);
    mc_writer_number_column(writer, "y");
    mc_writer_number_column(writer, "mean");
    mc_writer_text_column(writer, "set");
    for (size_t row = 0; row < (size_t)sample->train + sample->test; row++) {
        for (int i = 0; i < sample->inputs; i++)
            mc_writer_number(writer, sample->x[row * sample->inputs + i], 0);
        if (sample->class_names)
            mc_writer_put(writer, sample->class_names[(int)sample->y[row]]);
        else
            mc_writer_number(writer, sample->y[row], 0);
        mc_writer_number(writer, sample->mean[row], 0);
        mc_writer_put(writer, row < (size_t)sample->train ? "train" : "test");
    }
    mc_writer_finish(writer);
}

static bool sample(const mc_command *command, char **arguments, GError **error)
{
    char *data = NULL, *replication_text = NULL, **assignments = NULL;
    const GOptionEntry options[] = {
        MC_OPTION("data", 0, &data, "The data source (default: the only one)", "NAME"),
        MC_OPTION("replication", 0, &replication_text, "The replication (default: 1)", "R"),
        {"vary", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &assignments,
         "A vary value (default: the first); repeat it for several names", "NAME=VALUE"},
        {0},
    };
    char **operands = mc_command_parse(command, options, arguments, error);
    int replication = 1;
    if (!operands || !mc_command_integer("--replication", replication_text, 1, MC_MAX_REPLICATIONS,
                                         &replication, error))
        return false;
    /* Not reviewed, so that data which a run would refuse can be looked at. */
    g_autoptr(mc_study) study = mc_study_load(&mc_worker_catalogue, operands[0], error);
    if (!study)
        return false;
    study->replications = replication;
    int scenario =
        mc_study_bind(study, error) ? pick_scenario(study, data, assignments, error) : -1;
    if (scenario < 0)
        return false;
    mc_context context = {
        .kernel = mc_kernel_choose(error), .folder = study->folder, .log = mc_standard_log};
    if (!context.kernel)
        return false;
    g_autoptr(mc_sample) drawn = mc_source_draw(
        (mc_sample_request){study, &study->scenario[scenario], replication}, &context);
    if (drawn->problem && !drawn->problem_place) /* A command has failed, so there are no rows. */
        return mc_fail(error, "%s", drawn->problem);
    print_sample(&study->scenario[scenario], drawn);
    return !drawn->problem || mc_node_refuse(drawn->problem_place, error, "%s", drawn->problem);
}

const mc_command mc_command_sample = {
    .name = "sample",
    .operands = "STUDY",
    .summary = "Print the rows that the methods see in one replication, as CSV.",
    .least_operands = 1,
    .most_operands = 1,
    .run = sample,
};
