/* The user's own estimator, as a command. docs/external.md has the protocol. */
#include "common/base/clock.h"
#include "common/base/file.h"
#include "common/base/text.h"
#include "worker/estimators/estimator.h"
#include "worker/external/child.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    const mc_node *command;
    const char *options; /* JSON */
    double timeout;
} settings;

static bool read_command(const mc_setting *setting, const mc_node *value, void *field,
                         GError **error)
{
    bool words = value->kind == MC_LIST && value->count > 0 && *value->item[0]->text;
    for (int i = 0; words && i < value->count; i++)
        words = value->item[i]->kind == MC_SCALAR;
    return words ? mc_read_node(setting, value, field, error)
                 : mc_node_refuse(value, error,
                                  "command must be a list of words, such as [python3, forest.py]");
}

static bool read_options(const mc_setting *setting, const mc_node *value, void *field,
                         GError **error)
{
    *(const char **)field = mc_node_json(value);
    return mc_node_check_map(value, setting->key, NULL, error);
}

static const mc_setting table[] = {
    {"command", read_command, offsetof(settings, command), .required = true, .names_files = true},
    {"options", read_options, offsetof(settings, options), .has_parts = true},
    {"timeout", mc_read_number, offsetof(settings, timeout), "600", .most = INFINITY,
     .changes_no_result = true},
    {0},
};

static bool propose(mc_proposal *proposal, GError **error)
{
    const char *program = ((const settings *)proposal->variant->settings)->command->item[0]->text;
    mc_proposal_add(proposal, "");
    if (!proposal->warnings) /* on other hosts, a missing program is a failed row */
        return true;
    g_autofree char *path = strchr(program, '/')
                                ? g_canonicalize_filename(program, proposal->tools->folder)
                                : g_strdup(program);
    g_autofree char *found = g_find_program_in_path(path);
    return found || mc_refuse(error,
                              "\"%s\" is not a program that can be run; give each word of the "
                              "command as an item of the list",
                              program);
}

static void write_header(FILE *file, const mc_fit_request *request, bool with_target)
{
    const mc_file_source *source = request->scenario->source->file;
    g_autoptr(GString) header = g_string_new(NULL);
    for (int i = 0; i < request->train.inputs; i++)
        mc_text_append_csv_field(g_string_append(header, i ? "," : ""),
                                 request->scenario->input_names[request->column[i]]);
    if (with_target)
        mc_text_append_csv_field(g_string_append(header, ","),
                                 source ? source->request.target : "y");
    fprintf(file, "%s\n", header->str);
}

static void write_values(FILE *file, mc_data data)
{
    for (size_t row = 0; row < (size_t)data.rows; row++) {
        for (int i = 0; i < data.inputs; i++)
            fprintf(file, i ? ",%.17g" : "%.17g", data.x[row * data.inputs + i]);
        if (data.y)
            fprintf(file, ",%.17g", data.y[row]);
        fputc('\n', file);
    }
}

/* A file in memory: it needs no folder, and is gone however the run ends. */
static FILE *write_rows(const mc_fit_request *request, mc_data data, GError **error)
{
    int descriptor = memfd_create("rows.csv", MFD_CLOEXEC);
    g_autoptr(FILE) file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (file) {
        write_header(file, request, data.y != NULL);
        write_values(file, data);
    }
    if (file && fflush(file) == 0 && !ferror(file))
        return g_steal_pointer(&file);
    mc_error_set(error, MC_FAILED, "cannot write the rows for the command: %s", g_strerror(errno));
    return NULL;
}

/* Each thread has one for each command. */
static mc_child *child_for(const mc_fit_request *request, const mc_node *command, GError **error)
{
    g_autoptr(GString) name = g_string_new(NULL);
    mc_node_append_json(command, name);
    mc_child *child = g_hash_table_lookup(request->tools->children, name->str);
    if (child)
        return child;
    g_autofree const char **words = g_new0(const char *, command->count + 1);
    for (int i = 0; i < command->count; i++)
        words[i] = command->item[i]->text;
    child = mc_child_start(words, request->tools->folder, error);
    if (child)
        g_hash_table_insert(request->tools->children, g_strdup(name->str), child);
    return child;
}

static bool read_answer(const char *answer, int expected, double *predicted, GError **error)
{
    g_auto(GStrv) words = g_strsplit_set(answer, " \t", -1);
    bool several_lines = strchr(answer, '\n');
    int count = 0;
    for (char **word = words; *word; word++) {
        if (!**word)
            continue;
        char *end = NULL;
        double value = g_ascii_strtod(*word, &end);
        if (*end || several_lines)
            return mc_fail(error,
                           "the answer is not one line of numbers; print all else to standard "
                           "error: \"%.80s\"",
                           *end ? *word : answer);
        if (!isfinite(value))
            return mc_fail(error, "prediction %d is %.20s", count + 1, *word);
        if (count < expected)
            predicted[count] = value;
        count++;
    }
    return count == expected || mc_fail(error, "the answer has %d number%s for %d test rows", count,
                                        mc_plural(count), expected);
}

static bool ask(const mc_fit_request *request, const settings *s, mc_child *child,
                double *predicted, GError **error)
{
    g_autoptr(FILE) train = write_rows(request, request->train, error);
    g_autoptr(FILE) test = train ? write_rows(request, request->test, error) : NULL;
    if (!train || !test)
        return false;
    mc_stream stream;
    mc_stream_open(&stream, request->key, 0);
    g_autofree char *question =
        g_strdup_printf("{\"train\": \"/proc/%d/fd/%d\", \"test\": \"/proc/%d/fd/%d\", \"seed\": "
                        "%d, \"options\": %s}\n",
                        getpid(), fileno(train), getpid(), fileno(test),
                        (int)(mc_stream_bits(&stream) >> 33), s->options ? s->options : "{}");
    mc_patience patience = {s->timeout, 400 * (size_t)request->test.rows + 1000,
                            request->tools->cancelled};
    g_autofree char *answer = mc_child_ask(child, question, patience, error);
    return answer && read_answer(answer, request->test.rows, predicted, error);
}

static gboolean is_child(G_GNUC_UNUSED gpointer name, gpointer child, gpointer wanted)
{
    return child == wanted;
}

static void fit(const mc_fit_request *request, mc_fit *result)
{
    const settings *s = request->candidate->variant->settings;
    g_autoptr(GError) error = NULL;
    guint running = g_hash_table_size(request->tools->children);
    mc_child *child = child_for(request, s->command, &error);
    /* A pilot does not count the start, which a run pays only once. */
    if (child && request->tools->skipped_seconds &&
        g_hash_table_size(request->tools->children) > running)
        ask(request, s, child, result->predicted, &error);
    double start = mc_clock_wall();
    result->skipped_training_rows = true;
    result->flops = NAN;
    if (error || !ask(request, s, child, result->predicted, &error)) {
        mc_fit_give_up(result, MC_FIT_FAILED, "%s", error->message);
        /* The next fit starts it again. */
        g_hash_table_foreach_remove(request->tools->children, is_child, child);
    }
    *request->tools->seconds_elsewhere += mc_clock_wall() - start;
}

const mc_estimator mc_estimator_external = {
    .member = {"external", table, sizeof(settings)}, .propose = propose, .fit = fit};
