#include "cli/commands/display.h"

#include "cli/print/performance.h"
#include "common/study/labels.h"
#include "coordinator/aggregate/shown_tables.h"

#include <string.h>

bool mc_display_decimals(const mc_display *display, mc_output *out, GError **error)
{
    out->has_decimals = display->digits;
    return mc_command_integer("--digits", display->digits, 0, 15, &out->decimals, error);
}

/* Things that a flag can list, each by its name or its label. */
typedef struct {
    const char *what;
    const mc_names *names;
    const mc_study *study;
    const char *(*label_of)(const mc_study *study, int position); /* or NULL */
} listable;

static bool is_called(listable things, int position, const char *text)
{
    const char *name = mc_names_list(things.names)[position];
    double number = 0, own = 0;
    if (things.label_of) /* A name counts before a label. */
        return strcmp(text, mc_names_find(things.names, text) >= 0
                                ? name
                                : things.label_of(things.study, position)) == 0;
    return strcmp(text, name) == 0 ||
           (mc_text_to_number(text, &number) && mc_text_to_number(name, &own) && number == own);
}

/* Returns whether anything is so called. It skips what was chosen before. */
static bool add_called(listable things, const char *text, GArray *chosen)
{
    bool any = false;
    for (int position = 0; position < mc_names_count(things.names); position++) {
        if (!is_called(things, position, text))
            continue;
        guint i = 0;
        while (i < chosen->len && g_array_index(chosen, int, i) != position)
            i++;
        if (i == chosen->len)
            g_array_append_val(chosen, position);
        any = true;
    }
    return any;
}

/* A name may hold commas itself, so the longest that fits is taken. */
static bool read_list(listable things, const char *list, GArray *chosen, GError **error)
{
    g_array_set_size(chosen, 0);
    do {
        g_autofree char *text = g_strdup(list + strspn(list, " "));
        char *comma = NULL;
        while (!add_called(things, text, chosen)) {
            if (!(comma = strrchr(text, ','))) {
                g_autofree char *advice = mc_text_suggest(text, mc_names_list(things.names));
                return mc_refuse(error, "unknown %s \"%s\"; %s", things.what, text, advice);
            }
            *comma = '\0';
        }
        list += strspn(list, " ") + strlen(text);
    } while (*list++);
    return true;
}

static bool read_where(const mc_study *study, const char *condition, mc_choice *choice,
                       GError **error)
{
    const char *equals = strchr(condition, '=');
    if (!equals)
        return mc_refuse(error, "--where must look like z=60 or data=a,b, not \"%s\"", condition);
    g_autofree char *name = g_strndup(condition, (size_t)(equals - condition));
    g_autoptr(mc_names) names = mc_names_new();
    mc_names_add(names, "data");
    for (int v = 0; v < study->varies; v++)
        mc_names_add(names, study->vary[v].name);
    int v = mc_names_find(names, name) - 1;
    if (v < -1) {
        g_autofree char *advice = mc_text_suggest(name, mc_names_list(names));
        return mc_refuse(error, "unknown name \"%s\" in --where; %s", name, advice);
    }
    return v < 0
               ? read_list((listable){"source in --where", study->sources, study, mc_source_label},
                           equals + 1, choice->sources, error)
               : read_list((listable){"value in --where", study->vary[v].labels}, equals + 1,
                           choice->values->pdata[v], error);
}

static bool read_measures(const char *list, mc_tables *tables, GError **error)
{
    const mc_study *study = tables->results->study;
    g_autoptr(mc_names) known = mc_names_new();
    for (mc_performance_measure m = 0;
         mc_study_has_procedures(study) && m < MC_PERFORMANCE_MEASURES; m++)
        mc_names_add(known, mc_performance_key(m));
    for (int s = 0; s < study->scenarios; s++)
        for (int i = 0; i < mc_rows_count(tables->aggregates[s], MC_MEASURE_SUMMARY); i++) {
            const mc_measure_summary_row *row =
                mc_rows_at(tables->aggregates[s], MC_MEASURE_SUMMARY, i);
            mc_names_add(known, row->measure);
        }
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(int));
    if (!read_list((listable){"stored measure", known}, list, chosen, error))
        return false;
    const char **measures = mc_document_alloc(study->document, chosen->len + 1, sizeof *measures);
    for (guint i = 0; i < chosen->len; i++)
        measures[i] = mc_names_list(known)[g_array_index(chosen, int, i)];
    tables->measures = measures;
    return true;
}

bool mc_display_choose(const mc_display *display, mc_tables **tables, GError **error)
{
    const mc_study *study = (*tables)->results->study;
    g_auto(mc_choice) choice =
        mc_choice_of_all(study, !display->keeps_names && mc_study_has_labels(study));
    listable methods = {"method in --methods", study->methods, study, mc_method_label};
    if (display->methods && !read_list(methods, display->methods, choice.methods, error))
        return false;
    for (char **condition = display->where; condition && *condition; condition++)
        if (!read_where(study, *condition, &choice, error))
            return false;
    if (choice.uses_labels || display->methods || display->where)
        *tables = mc_tables_choose(*tables, &choice, display->last_replication);
    return !display->measures || read_measures(display->measures, *tables, error);
}
