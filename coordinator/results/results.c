#include "coordinator/results/results.h"

#include <string.h>

typedef struct block {
    struct block *earlier;
    guint32 length;
    guint8 bytes[];
} block;

mc_results *mc_results_new(mc_study *study)
{
    mc_results *results = g_new(mc_results, 1);
    *results = (mc_results){.study = study,
                            .numerics_version = study->numerics,
                            .runs = mc_rows_new(),
                            .blocks = g_ptr_array_new()};
    g_autofree char *generation = g_uuid_string_random();
    g_strlcpy(results->generation, generation, sizeof results->generation);
    return results;
}

static void free_blocks(block *last)
{
    while (last) {
        block *earlier = last->earlier;
        g_free(last);
        last = earlier;
    }
}

void mc_results_clear(mc_results *results)
{
    for (guint i = 0; i < results->blocks->len; i++)
        free_blocks(results->blocks->pdata[i]);
    g_ptr_array_set_size(results->blocks, 0);
}

void mc_results_free(mc_results *results)
{
    if (!results)
        return;
    if (!results->is_view) {
        mc_results_clear(results);
        mc_study_free(results->study);
    }
    g_ptr_array_unref(results->blocks);
    mc_rows_free(results->runs);
    g_free(results);
}

mc_results *mc_results_view(const mc_results *results)
{
    mc_results *view = g_memdup2(results, sizeof *results);
    view->is_view = true;
    view->blocks = g_ptr_array_copy(results->blocks, NULL, NULL);
    view->runs = mc_rows_new();
    for (int i = 0; i < mc_rows_count(results->runs, MC_RUNS); i++)
        mc_rows_add(view->runs, MC_RUNS, mc_rows_at(results->runs, MC_RUNS, i));
    return view;
}

/* The searches come first, and then the replications, so the array grows as a run goes on. */
static guint slot(const mc_results *results, mc_work_item item)
{
    if (item.replication == MC_SEARCH_ITEM)
        return (guint)item.index;
    return (guint)(results->study->searches + (item.replication - 1) * results->study->scenarios +
                   item.index);
}

mc_results *mc_results_split(const mc_results *results, const int *last, mc_results **later)
{
    mc_results *earlier = mc_results_view(results);
    *later = mc_results_view(results);
    int searches = results->study->searches, scenarios = results->study->scenarios;
    for (int i = 0; i < (int)results->blocks->len; i++) {
        bool is_earlier =
            i < searches || (i - searches) / scenarios < last[(i - searches) % scenarios];
        (is_earlier ? *later : earlier)->blocks->pdata[i] = NULL;
    }
    return earlier;
}

static block *last_block(const mc_results *results, mc_work_item item)
{
    guint index = slot(results, item);
    return index < results->blocks->len ? results->blocks->pdata[index] : NULL;
}

void mc_results_add(mc_results *results, mc_work_item item, const guint8 *bytes, size_t length)
{
    if (length == 0)
        return;
    block *added = g_malloc(offsetof(block, bytes) + length);
    added->earlier = last_block(results, item);
    added->length = (guint32)length;
    memcpy(added->bytes, bytes, length);
    guint index = slot(results, item);
    if (index >= results->blocks->len)
        g_ptr_array_set_size(results->blocks, (gint)index + 1);
    results->blocks->pdata[index] = added;
    results->additions++;
}

void mc_results_drop(mc_results *results, mc_work_item item)
{
    if (mc_results_has(results, item))
        free_blocks(g_steal_pointer(&results->blocks->pdata[slot(results, item)]));
}

bool mc_results_has(const mc_results *results, mc_work_item item)
{
    return last_block(results, item);
}

const char *mc_results_read(const mc_results *results, mc_work_item item, mc_rows *rows)
{
    mc_rows_clear(rows);
    for (const block *part = last_block(results, item); part; part = part->earlier)
        mc_rows_decode(rows, part->bytes, part->length);
    const char *disagreeing = mc_item_order_rows(results->study, rows);
    for (int t = 0; t < MC_COMPUTED_TABLES; t++)
        if (mc_schemas[t].temporary && mc_rows_count(rows, t) > 0 &&
            mc_item_is_complete(results->study, item, rows))
            g_array_set_size(rows->table[t], 0);
    return disagreeing;
}

int mc_results_last_replication(const mc_results *results)
{
    int items = (int)results->blocks->len - results->study->searches;
    return items > 0 ? (items - 1) / results->study->scenarios + 1 : 0;
}
