#include "worker/sources/extension.h"

#include "common/base/text.h"
#include "common/settings/variable.h"
#include "worker/data/series.h"
#include "worker/sources/derived.h"

static bool keep_rows(const mc_scenario *scenario, mc_delimited *file, GError **error)
{
    const mc_node *keep = scenario->source->keep;
    g_autoptr(GArray) operands = g_array_new(FALSE, FALSE, sizeof(int));
    g_autofree double *values = mc_derived_evaluate(scenario, file, NULL, keep, operands, error);
    if (!values || !mc_series_keep(file, values, operands, error))
        return false;
    for (int row = 0; row < file->rows; row++)
        if (mc_delimited_keeps(file, row))
            return true;
    return mc_node_refuse(keep, error, "`keep` leaves no row of %s", file->path);
}

/* Adds a formula's values to the file, as a column of this name. */
static bool add_column(const mc_scenario *scenario, mc_delimited *file, const mc_node *name,
                       const mc_node *formula, GError **error)
{
    if (g_strv_contains((const char *const *)file->name, name->text))
        return mc_node_refuse(name, error, "%s has a column %s already; choose another name",
                              file->path, name->text);
    g_autoptr(GArray) operands = g_array_new(FALSE, FALSE, sizeof(int));
    g_autofree double *values =
        mc_derived_evaluate(scenario, file, name->text, formula, operands, error);
    return values && mc_series_add_values(file, name->text, values, operands, error);
}

bool mc_extension_read_let(mc_source *source, GError **error)
{
    const mc_node *let = mc_node_get(source->node, "let");
    if (let && !mc_node_check_map(let, "`let`", NULL, error))
        return false;
    for (int i = 0; let && i < let->count; i++) {
        /* A file has no `y` but the one that the user makes. */
        if (!mc_node_is(let->key[i], "y") && !mc_name_check_variable(let->key[i], error))
            return false;
        g_autofree char *key = g_strconcat("let.", let->key[i]->text, NULL);
        g_autofree char *formula = mc_text_without_spaces(let->item[i]->text);
        mc_pairs_add(source->fingerprint, key, "%s", formula);
    }
    return true;
}

/* Any other mistake in the list is found when the columns are chosen. */
static bool add_lags(mc_delimited *file, mc_node *inputs, GError **error)
{
    for (int i = 0; inputs && i < mc_node_length(inputs); i++) {
        const mc_node *names = mc_name_expand(mc_node_element(inputs, i), NULL);
        for (int n = 0; names && n < names->count; n++) {
            const char *name = names->item[n]->text;
            if (!mc_name_lag(name, &(gint64){0}) || mc_series_find(file, name, error) >= 0)
                continue;
            g_prefix_error(error, "%s", mc_node_place(names));
            return false;
        }
    }
    return true;
}

static bool add_later_target(const mc_source *source, mc_delimited *file, mc_frame_request *request,
                             GError **error)
{
    int target = mc_delimited_find(file, request->target, error);
    request->target = mc_document_printf(source->node->document, "%s (ahead)", request->target);
    return target >= 0 && mc_series_add_lag(file, request->target, target,
                                            -source->forecasting.horizon, error) >= 0;
}

/* What the target is computed from gives it away, and so does all that is computed from either. */
static bool exclude_relatives(const mc_node *let, const mc_delimited *file,
                              mc_frame_request *request, GError **error)
{
    int target = mc_delimited_find(file, request->target, NULL), others = 0, relatives = 0;
    if (!let || request->inputs || target < 0)
        return true;
    g_autofree bool *is_related = mc_series_find_relatives(file, target);
    for (int c = 0; c < file->columns; c++) {
        const mc_added_column *added = mc_delimited_added(file, c);
        others += !is_related[c] && (!added || added->lag == 0);
        if (is_related[c] && c != target) {
            mc_frame_request_exclude(request, mc_node_string(let, file->name[c]));
            relatives++;
        }
    }
    return others > 0 || relatives == 0 ||
           mc_node_refuse(let, error,
                          "`let` ties every other column to the target %s, so none is an input by "
                          "default; list the `inputs`",
                          request->target);
}

static bool add_let(const mc_scenario *scenario, mc_delimited *file, GError **error)
{
    const mc_node *let = mc_node_get(scenario->source->node, "let");
    for (int i = 0; let && i < let->count; i++)
        if (!add_column(scenario, file, let->key[i], let->item[i], error))
            return false;
    return true;
}

/* Sets the flag of each column in a list of names and ranges. Its mistakes are found later. */
static void set_flags(const mc_delimited *file, mc_node *list, bool value, bool *flags)
{
    for (int i = 0; list && i < mc_node_length(list); i++) {
        mc_node *item = mc_node_element(list, i);
        mc_node *names =
            mc_delimited_find(file, item->text, NULL) >= 0 ? item : mc_name_expand(item, NULL);
        for (int n = 0; names && n < mc_node_length(names); n++) {
            int column = mc_delimited_find(file, mc_node_element(names, n)->text, NULL);
            if (column >= 0)
                flags[column] = value;
        }
    }
}

/* A row that lacks what the target or an input needs is then no period at all. The added columns
 * are made once to learn what they need. */
static bool drop_holidays(const mc_scenario *scenario, mc_delimited *file,
                          const mc_frame_request *request, GError **error)
{
    if (!request->dating.is_irregular || file->reading->missing != MC_MISSING_DROP)
        return true;
    if (!add_let(scenario, file, error) || !add_lags(file, request->inputs, error))
        return false;
    int target = mc_delimited_find(file, request->target, NULL);
    g_autofree bool *is_used = g_new(bool, file->columns + 1);
    for (int c = 0; c < file->columns; c++)
        is_used[c] =
            !request->inputs && *file->name[c] && (target >= 0 || mc_delimited_added(file, c));
    set_flags(file, request->inputs, true, is_used);
    set_flags(file, request->exclude, false, is_used);
    if (target >= 0)
        is_used[target] = true;
    mc_series_drop_incomplete(file, is_used);
    return file->rows > 0 ||
           mc_refuse(
               error,
               "%s has a missing value in every row; list the `inputs` without the empty columns",
               file->path);
}

bool mc_extension_apply(const mc_scenario *scenario, mc_delimited *file, mc_frame_request *request,
                        GError **error)
{
    const mc_source *source = scenario->source;
    if (!drop_holidays(scenario, file, request, error) || !add_let(scenario, file, error))
        return false;
    return (!source->keep || keep_rows(scenario, file, error)) &&
           mc_series_check_values(file, error) &&
           (source->forecasting.horizon == 0 || add_later_target(source, file, request, error));
}

bool mc_extension_settle_inputs(const mc_source *source, mc_delimited *file,
                                mc_frame_request *request, GError **error)
{
    return add_lags(file, request->inputs, error) &&
           exclude_relatives(mc_node_get(source->node, "let"), file, request, error);
}

void mc_extension_warn_of_leaks(const mc_delimited *file, const mc_frame *frame, const char *target)
{
    g_autofree bool *leaks = g_new0(bool, file->columns);
    leaks[mc_delimited_find(file, target, NULL)] = true;
    mc_series_mark_descendants(file, leaks);
    for (int c = 0; file->added->len > 0 && c < frame->encoding.columns; c++) {
        const char *input = frame->encoding.column[c].name;
        if (leaks[mc_delimited_find(file, input, NULL)])
            mc_frame_add_warning(frame,
                                 "%s: the listed input %s is computed from the target %s of the "
                                 "same row, and so gives it "
                                 "away; use a lag or a `horizon`, or take it out of `inputs`",
                                 file->path, input, target);
    }
}
