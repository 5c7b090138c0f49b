#include "cli/view/long_table.h"

#include "common/base/text.h"
#include "common/study/labels.h"
#include "worker/measures/registry.h"

#include <float.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>

static mc_dimension new_dimension(const mc_long_table *table, const char *name, bool is_numeric)
{
    return (mc_dimension){
        name,           mc_view_label(table->view, name),
        mc_names_new(), is_numeric ? g_array_new(FALSE, FALSE, sizeof(double)) : NULL,
        mc_names_new(), MC_NOWHERE};
}

static int position_of(mc_long_table *table, int d, const char *value, double number)
{
    mc_dimension *dimension = &table->dimension[d];
    int known = mc_names_find(dimension->values, value);
    if (known >= 0)
        return known;
    mc_names_add(dimension->values, mc_document_keep(table->memory, value));
    if (dimension->numbers)
        g_array_append_val(dimension->numbers, number);
    return mc_names_count(dimension->values) - 1;
}

mc_long_table *mc_long_table_new(const mc_view *view, const char *title)
{
    static const char *const names[MC_ALONG_ALL] = {"method", "estimand", "index", "measure"};
    const mc_study *study = view->study;
    int dimensions = 1 + study->varies + MC_ALONG_ALL;
    mc_document *memory = mc_document_new("");
    mc_long_table *table = g_new(mc_long_table, 1);
    *table = (mc_long_table){view,
                             mc_document_keep(memory, title),
                             dimensions,
                             g_new(mc_dimension, dimensions),
                             g_array_new(FALSE, FALSE, sizeof(mc_entry)),
                             mc_names_new(),
                             memory};
    table->dimension[0] = new_dimension(table, "data", false);
    for (int s = 0; s < view->scenarios; s++)
        position_of(table, 0, view->scenario[s].source_label, NAN);
    for (int v = 0; v < study->varies; v++) {
        const mc_vary *vary = &study->vary[v];
        table->dimension[1 + v] = new_dimension(table, vary->name, vary->numeric);
        for (int i = 0; i < mc_view_values(view, v); i++) {
            int own = g_array_index((const GArray *)view->choice.values->pdata[v], int, i);
            position_of(table, 1 + v, mc_names_list(vary->labels)[own], vary->number[own]);
        }
    }
    for (mc_along along = 0; along < MC_ALONG_ALL; along++)
        table->dimension[mc_dimension_of(table, along)] =
            new_dimension(table, names[along], along == MC_ALONG_INDEX);
    for (int m = 0; m < mc_names_count(view->methods); m++)
        position_of(table, mc_dimension_of(table, MC_ALONG_METHOD), mc_view_method(view, m), NAN);
    return table;
}

void mc_long_table_free(mc_long_table *table)
{
    if (!table)
        return;
    for (int d = 0; d < table->dimensions; d++) {
        mc_names_free(table->dimension[d].values);
        mc_names_free(table->dimension[d].names);
        g_clear_pointer(&table->dimension[d].numbers, g_array_unref);
    }
    g_free(table->dimension);
    g_array_unref(table->entries);
    mc_names_free(table->notes);
    mc_document_free(table->memory);
    g_free(table);
}

void mc_long_table_move_to(mc_long_table *table, const char *name, const char *value)
{
    int d = 1 + table->view->study->varies, end = mc_dimension_of(table, MC_ALONG_METHOD);
    while (d < end && !g_str_equal(table->dimension[d].name, name))
        d++;
    if (d == end) {
        table->dimension = g_renew(mc_dimension, table->dimension, ++table->dimensions);
        memmove(&table->dimension[d + 1], &table->dimension[d],
                MC_ALONG_ALL * sizeof(mc_dimension));
        table->dimension[d] = new_dimension(table, name, true);
    }
    mc_dimension *own = &table->dimension[d];
    double number = NAN;
    if (*value && !mc_text_to_number(value, &number))
        g_clear_pointer(&own->numbers, g_array_unref);
    own->current = *value ? position_of(table, d, value, number) : MC_NOWHERE;
}

static const mc_measure *built_in_measure(const mc_long_table *table, mc_entry_place place)
{
    if (mc_study_own_summary(table->view->study, place.measure))
        return NULL;
    return *place.estimand ? mc_estimate_measure(place.measure) : mc_fit_measure(place.measure);
}

/* Two names never share a place, even if they share a label. */
static const char *value_named(mc_long_table *table, mc_along along, const char *name,
                               const char *usual)
{
    mc_dimension *dimension = &table->dimension[mc_dimension_of(table, along)];
    int known = mc_names_find(dimension->names, name);
    if (!*name || known >= 0)
        return *name ? mc_names_list(dimension->values)[known] : "";
    mc_names_add(dimension->names, mc_document_keep(table->memory, name));
    const char *label = mc_view_label_or(table->view, name, usual);
    while (mc_names_find(dimension->values, label) >= 0)
        label = mc_document_printf(table->memory, "%s (%s)", label, name);
    return label;
}

/* An index without a label is named for the column that it runs over, if all the curves agree. */
static void label_index(mc_long_table *table, mc_entry_place place)
{
    mc_dimension *index = &table->dimension[mc_dimension_of(table, MC_ALONG_INDEX)];
    const mc_node *estimands = place.scenario->in_study->source->estimands;
    const mc_node *by = mc_node_get(mc_node_get(estimands, place.estimand), "by");
    g_autofree char *words = g_strdelimit(g_strdup(by ? by->text : "index"), "_", ' ');
    const char *label = mc_view_label_or(
        table->view, "index", by ? mc_view_label_or(table->view, by->text, words) : words);
    if (!g_str_equal(label, index->label))
        index->label =
            mc_names_count(index->values) ? "index" : mc_document_keep(table->memory, label);
}

mc_entry *mc_long_table_add(mc_long_table *table, mc_entry_place place)
{
    int *at = mc_document_alloc(table->memory, (size_t)table->dimensions, sizeof *at);
    for (int d = 0; d < table->dimensions; d++)
        at[d] = table->dimension[d].current;
    if (place.scenario)
        at[0] = position_of(table, 0, place.scenario->source_label, NAN);
    for (int v = 0; place.scenario && v < table->view->study->varies; v++)
        at[1 + v] = place.scenario->choice[v];
    const mc_measure *ours =
        table->view->choice.uses_titles ? built_in_measure(table, place) : NULL;
    if (place.scenario && !isnan(place.index) && table->view->choice.uses_titles)
        label_index(table, place);
    mc_short_text index = mc_text_from_number(place.index);
    const char *value[MC_ALONG_ALL] = {
        place.method, value_named(table, MC_ALONG_ESTIMAND, place.estimand, place.estimand),
        isnan(place.index) ? "" : index.text,
        value_named(table, MC_ALONG_MEASURE, place.measure, ours ? ours->title : place.measure)};
    for (mc_along along = 0; along < MC_ALONG_ALL; along++) {
        int d = mc_dimension_of(table, along);
        at[d] = *value[along] ? position_of(table, d, value[along], place.index) : MC_NOWHERE;
    }
    mc_entry entry = {at, .value = NAN, .mcse = NAN, .range = {NAN, NAN}, .ideal = NAN, .text = ""};
    entry.has_users_name = mc_name_label(table->view->study, place.measure);
    return mc_entry_at(table, g_array_append_val(table->entries, entry)->len - 1);
}

mc_interval mc_entry_interval(const mc_entry *entry, int intervals)
{
    if (entry->replications < MC_FEWEST_PAIRS)
        return (mc_interval){NAN, NAN};
    if (entry->form == MC_SHOWN_AS_RATE)
        return mc_interval_for_proportion((mc_proportion){entry->value, entry->mcse},
                                          entry->replications, intervals);
    double margin =
        gsl_cdf_tdist_Qinv(mc_tail_for(intervals), entry->replications - 1) * entry->mcse;
    return (mc_interval){entry->value - margin, entry->value + margin};
}

static double truth_of(const mc_rows *rows, const mc_summary_row *of)
{
    int count = 0;
    const mc_performance_row *row = mc_rows_of(rows, MC_PERFORMANCE, of->method, &count);
    for (int i = 0; i < count; i++)
        if (g_str_equal(row[i].estimand, of->estimand) &&
            mc_index_compare(row[i].index, of->index) == 0)
            return row[i].truth;
    return NAN;
}

mc_entry *mc_long_table_add_row(mc_long_table *table, int scenario, const mc_summary_row *row)
{
    const mc_shown_scenario *shown = &table->view->scenario[scenario];
    mc_entry_place place = {shown, row->method, row->estimand, row->index, row->name};
    const mc_measure *ours = built_in_measure(table, place);
    mc_entry *entry = mc_long_table_add(table, place);
    entry->form = mc_measure_is_rate(ours) ? MC_SHOWN_AS_RATE : MC_SHOWN_AS_ESTIMATE;
    entry->has_users_name |= !ours;
    entry->value = row->figure.mean;
    entry->mcse = row->figure.mcse;
    entry->replications = row->replications;
    entry->missing = row->missing;
    entry->range = mc_entry_interval(entry, 1);
    if (ours && ours->ideal)
        entry->ideal = ours->ideal(mc_view_find_method(table->view, scenario, row->method),
                                   truth_of(shown->summaries, row));
    return entry;
}

const char *mc_long_table_list(const mc_long_table *table, const mc_names *items)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *const *item = mc_names_list(items); *item; item++)
        g_string_append_printf(text, "%s%s", !text->len ? "" : item[1] ? ", " : " and ", *item);
    return mc_document_keep(table->memory, text->str);
}

void mc_long_table_note(mc_long_table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (mc_names_find(table->notes, sentence) < 0)
        mc_names_add(table->notes, mc_document_keep(table->memory, sentence));
}

/* Values keep as many digits as tell them apart. */
static void shorten_values(const mc_long_table *table, mc_dimension *dimension)
{
    const char *const *written = mc_names_list(dimension->values);
    for (int digits = MC_VALUE_DIGITS; digits < DBL_DECIMAL_DIG; digits++) {
        g_autoptr(mc_names) values = mc_names_new();
        for (int i = 0; written[i]; i++)
            mc_names_add(values, mc_view_value(table->view, written[i], digits));
        if (mc_names_count(values) == mc_names_count(dimension->values)) {
            mc_names_free(dimension->values);
            dimension->values = g_steal_pointer(&values);
            return;
        }
    }
}

void mc_long_table_finish(mc_long_table *table)
{
    int d = mc_dimension_of(table, MC_ALONG_INDEX);
    mc_dimension *indices = &table->dimension[d];
    g_autoptr(mc_names) unsorted = indices->values;
    indices->values = mc_names_new();
    double *number = (double *)(void *)indices->numbers->data;
    gsl_sort(number, 1, indices->numbers->len);
    for (guint i = 0; i < indices->numbers->len; i++)
        mc_names_add(indices->values,
                     mc_document_keep(table->memory, mc_text_from_number(number[i]).text));
    for (guint i = 0; i < table->entries->len; i++) {
        int *at = &mc_entry_at(table, i)->at[d];
        if (*at != MC_NOWHERE)
            *at = mc_names_find(indices->values, mc_names_list(unsorted)[*at]);
    }
    for (d = 1; d < table->dimensions; d++)
        if (d <= table->view->study->varies || table->dimension[d].numbers)
            shorten_values(table, &table->dimension[d]);
}

int mc_long_table_find(const mc_long_table *table, const char *option, const char *name,
                       GError **error)
{
    g_autoptr(mc_names) known = mc_names_new();
    for (int d = 0; d < table->dimensions; d++) {
        if (g_str_equal(table->dimension[d].name, name))
            return d;
        mc_names_add(known, table->dimension[d].name);
    }
    g_autofree char *advice = mc_text_suggest(name, mc_names_list(known));
    mc_error_set(error, MC_BAD_INPUT, "unknown name \"%s\" in %s; %s", name, option, advice);
    return -1;
}

GArray *mc_long_table_used(const mc_long_table *table, int dimension)
{
    int values = mc_names_count(table->dimension[dimension].values);
    g_autofree bool *is_used = g_new0(bool, values + 1);
    for (guint i = 0; i < table->entries->len; i++)
        is_used[mc_entry_at(table, i)->at[dimension] - MC_NOWHERE] = true;
    GArray *used = g_array_new(FALSE, FALSE, sizeof(int));
    for (int value = MC_NOWHERE; value < values; value++)
        if (is_used[value - MC_NOWHERE])
            g_array_append_val(used, value);
    return used;
}
