/* The user's own learner, as a command. docs/external.md has the protocol. */
#include "common/base/file.h"
#include "common/base/text.h"
#include "worker/external/child.h"
#include "worker/learners/candidates.h"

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
    const char *program = ((const settings *)proposal->settings)->command->item[0]->text;
    mc_proposal_add(proposal, NULL);
    if (!proposal->request.checking) /* on other hosts, a missing program is a failed row */
        return true;
    g_autofree char *path = strchr(program, '/')
                                ? g_canonicalize_filename(program, proposal->context->folder)
                                : g_strdup(program);
    g_autofree char *found = g_find_program_in_path(path);
    return found || mc_refuse(error,
                              "\"%s\" is not a program that can be run; give each word of the "
                              "command as an item of the list",
                              program);
}

static void write_header(FILE *file, mc_data data)
{
    g_autoptr(GString) header = g_string_new(NULL);
    for (int i = 0; i < data.inputs; i++) {
        g_autofree char *plain = g_strdup_printf("x%d", i + 1);
        mc_text_append_csv_field(g_string_append(header, i ? "," : ""),
                                 data.input_names ? data.input_names[i] : plain);
    }
    if (data.y)
        mc_text_append_csv_field(g_string_append(header, ","),
                                 data.target_name ? data.target_name : "y");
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
static FILE *write_rows(mc_data data, GError **error)
{
    int descriptor = memfd_create("rows.csv", MFD_CLOEXEC);
    g_autoptr(FILE) file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (file) {
        write_header(file, data);
        write_values(file, data);
    }
    if (file && fflush(file) == 0 && !ferror(file))
        return g_steal_pointer(&file);
    mc_error_set(error, MC_FAILED, "cannot write the rows for the command: %s", g_strerror(errno));
    return NULL;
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

/* The command gets the training rows and the test rows together, so its fit waits to be asked. */
typedef struct {
    const settings *settings;
    FILE *train;
    int seed;
} pending_fit;

static bool ask(const pending_fit *pending, mc_data rows, mc_child *child,
                const mc_context *context, double *predicted, GError **error)
{
    g_autoptr(FILE) test = write_rows(rows, error);
    if (!test)
        return false;
    const settings *s = pending->settings;
    g_autofree char *question =
        g_strdup_printf("{\"train\": \"/proc/%d/fd/%d\", \"test\": \"/proc/%d/fd/%d\", \"seed\": "
                        "%d, \"options\": %s}\n",
                        getpid(), fileno(pending->train), getpid(), fileno(test), pending->seed,
                        s->options ? s->options : "{}");
    mc_answer_limits limits = {s->timeout, 400 * (size_t)rows.rows + 1000, context->cancelled};
    g_autofree char *answer = mc_child_ask(child, question, limits, error);
    return answer && read_answer(answer, rows.rows, predicted, error);
}

static mc_child *start(const mc_node *command, const char *folder, GError **error)
{
    g_autofree const char **words = g_new0(const char *, command->count + 1);
    for (int i = 0; i < command->count; i++)
        words[i] = command->item[i]->text;
    return mc_child_start(words, folder, error);
}

static bool predict(const void *state, mc_data rows, mc_context *context, double *predicted,
                    GError **error)
{
    const pending_fit *pending = state;
    g_autoptr(GString) name = g_string_new(NULL);
    mc_node_append_json(pending->settings->command, name);
    g_autoptr(mc_child) child = mc_cache_take(context->cache, name->str);
    if (!child) {
        child = start(pending->settings->command, context->folder, error);
        /* A dry run does not time the start, which a real run pays only once. */
        if (!child || (context->dry_run && !ask(pending, rows, child, context, predicted, error)))
            return false;
    }
    gint64 began = g_get_monotonic_time();
    bool answered = ask(pending, rows, child, context, predicted, error);
    context->waited_microseconds += g_get_monotonic_time() - began;
    if (answered) /* After a failure, the next fit starts the command again. */
        mc_cache_put(context->cache, name->str, g_steal_pointer(&child),
                     (GDestroyNotify)mc_child_free, 0);
    return answered;
}

static void free_pending_fit(void *state)
{
    fclose(((pending_fit *)state)->train);
    g_free(state);
}

static const mc_predictor_type command_type = {predict, free_pending_fit, MC_TRAINING_ROWS_NEVER};

static void fit(const mc_learner *learner, mc_data train, mc_key key,
                G_GNUC_UNUSED mc_context *context, mc_predictor *predictor)
{
    g_autoptr(GError) error = NULL;
    mc_stream stream;
    mc_stream_open(&stream, key, 0);
    pending_fit pending = {learner->settings, write_rows(train, &error),
                           (int)(mc_stream_bits(&stream) >> 33)};
    predictor->fit_flops = NAN;
    if (!pending.train) {
        mc_predictor_give_up(predictor, MC_FIT_FAILED, "%s", error->message);
        return;
    }
    predictor->type = &command_type;
    predictor->state = g_memdup2(&pending, sizeof pending);
}

const mc_learner_type mc_learner_external = {
    .plugin = {"external", table, sizeof(settings)}, .propose = propose, .fit = fit};
