#include "cli/commands/command.h"
#include "cli/print/table_writer.h"
#include "common/base/text.h"
#include "worker/network/benchmark.h"

#include <string.h>

static bool check_workload(const char *name, GError **error)
{
    g_autoptr(mc_names) names = mc_names_new();
    for (const mc_workload *workload = mc_workloads; workload->name; workload++)
        mc_names_add(names, workload->name);
    mc_names_add(names, "all");
    g_autofree char *advice = mc_text_suggest(name, mc_names_list(names));
    return mc_names_find(names, name) >= 0 ||
           mc_refuse(error, "unknown --workload \"%s\"; %s", name, advice);
}

static bool find_objective(const char *name, int *objective, GError **error)
{
    static const mc_setting choice = {"--objective", .choice_at = mc_objective_name_at};
    g_autoptr(mc_document) document = mc_document_new("");
    mc_node *value = mc_node_scalar(mc_node_new(document, MC_SCALAR, 0, 0), name);
    return mc_read_choice(&choice, value, objective, error);
}

static void add_timing(mc_table_writer *writer, mc_output out, const mc_kernel *kernel,
                       const mc_workload *workload, int objective, double seconds)
{
    mc_timing timing = mc_benchmark(kernel, workload, objective, seconds);
    mc_writer_put(writer, workload->name);
    mc_writer_put(writer, kernel->name);
    mc_writer_number(writer, timing.us_per_step, 3);
    if (out.format == MC_FORMAT_CSV)
        mc_writer_number(writer, timing.peak_fraction, 0);
    else
        mc_writer_printf(writer, "%.1f%%", 100 * timing.peak_fraction);
    mc_writer_number(writer, timing.peak_gflops, 3);
    mc_writer_printf(writer, "%d", workload->inputs);
    mc_writer_put(writer, workload->widths);
    mc_writer_printf(writer, "%d", workload->rows);
    mc_writer_printf(writer, "%d", workload->batch ? workload->batch : workload->rows);
    mc_writer_put(writer, workload->optimizer);
    mc_writer_printf(writer, "%g", workload->dropout);
}

static bool bench(const mc_command *command, char **arguments, GError **error)
{
    static const struct {
        const char *name, *title;
        bool numeric;
    } columns[] = {{"workload", "workload", false},
                   {"kernel", "kernel", false},
                   {"us_per_step", "us a step", true},
                   {"peak_fraction", "of peak", true},
                   {"peak_gflops", "peak GFLOP/s", true},
                   {"inputs", "inputs", true},
                   {"widths", "widths", false},
                   {"rows", "rows", true},
                   {"batch", "batch", true},
                   {"optimizer", "optimizer", false},
                   {"dropout", "dropout", true}};
    char *format_name = NULL, *chosen = NULL, *seconds_text = NULL, *objective_name = NULL;
    const GOptionEntry options[] = {
        MC_OPTION("workload", 0, &chosen, "One workload, or all (default: S, M and B)", "NAME"),
        MC_OPTION("seconds", 0, &seconds_text, "Processor time for each (default: 1)", "S"),
        MC_OPTION("objective", 0, &objective_name, "What to train on (default: squared)", "NAME"),
        MC_FORMAT_OPTION(&format_name),
        {0},
    };
    mc_output out;
    double seconds = 1;
    int objective = MC_SQUARED;
    if (!mc_command_parse(command, options, arguments, error) ||
        !mc_output_parse(format_name, &out, error) || (chosen && !check_workload(chosen, error)) ||
        (objective_name && !find_objective(objective_name, &objective, error)))
        return false;
    if (seconds_text &&
        !(mc_text_to_number(seconds_text, &seconds) && seconds >= 0.001 && seconds <= 3600))
        return mc_refuse(error, "--seconds must be a number from 0.001 to 3600, not \"%s\"",
                         seconds_text);
    const mc_kernel *kernel = mc_kernel_choose(error);
    if (!kernel)
        return false;

    mc_table_writer *writer = mc_writer_new(out);
    for (size_t c = 0; c < G_N_ELEMENTS(columns); c++)
        (columns[c].numeric ? mc_writer_number_column : mc_writer_text_column)(
            writer, out.format == MC_FORMAT_CSV ? columns[c].name : columns[c].title);
    for (const mc_workload *workload = mc_workloads; workload->name; workload++)
        if (chosen ? !strcmp(chosen, "all") || !strcmp(chosen, workload->name) : workload->headline)
            add_timing(writer, out, kernel, workload, objective, seconds);
    mc_writer_finish(writer);
    mc_print_paragraph(out, "A step trains on one batch, on one core, with shuffling and "
                            "dropout. The share of the peak counts only useful flops, against a "
                            "loop of independent fused multiply-adds timed in the same run.");
    return true;
}

const mc_command mc_command_bench = {
    .name = "bench",
    .operands = "",
    .summary = "Time the training kernel against the processor's peak.",
    .run = bench,
};
