#include "coordinator/results/stale_rows.h"

#include "common/base/names.h"
#include "common/base/text.h"

struct mc_stale_rows {
    mc_names *causes;
    GStringChunk *text;
    GArray *rows; /* a gint64 for each cause */
    gint64 count;
    int last_replication;
};

mc_stale_rows *mc_stale_rows_new(void)
{
    mc_stale_rows *stale = g_new(mc_stale_rows, 1);
    *stale = (mc_stale_rows){mc_names_new(), g_string_chunk_new(1024),
                             g_array_new(FALSE, TRUE, sizeof(gint64))};
    return stale;
}

void mc_stale_rows_free(mc_stale_rows *stale)
{
    if (!stale)
        return;
    mc_names_free(stale->causes);
    g_string_chunk_free(stale->text);
    g_array_unref(stale->rows);
    g_free(stale);
}

void mc_stale_rows_add(mc_stale_rows *stale, const char *cause, int replication, int rows)
{
    if (mc_names_add(stale->causes, g_string_chunk_insert_const(stale->text, cause)))
        g_array_set_size(stale->rows, stale->rows->len + 1);
    g_array_index(stale->rows, gint64, mc_names_find(stale->causes, cause)) += rows;
    stale->count += rows;
    stale->last_replication = MAX(stale->last_replication, replication);
}

gint64 mc_stale_rows_count(const mc_stale_rows *stale)
{
    return stale->count;
}

int mc_stale_rows_last_replication(const mc_stale_rows *stale)
{
    return stale->last_replication;
}

const char *mc_stale_rows_first_cause(const mc_stale_rows *stale)
{
    return mc_names_list(stale->causes)[0];
}

char *mc_stale_rows_list(const mc_stale_rows *stale)
{
    enum { MOST_LINES = 20 };
    GString *list = g_string_new(NULL);
    int causes = mc_names_count(stale->causes);
    for (int i = 0; i < MIN(causes, MOST_LINES); i++) {
        gint64 rows = g_array_index(stale->rows, gint64, i);
        g_string_append_printf(list, "\n    %" G_GINT64_FORMAT " row%s: %s", rows, mc_plural(rows),
                               mc_names_list(stale->causes)[i]);
    }
    if (causes > MOST_LINES)
        g_string_append_printf(list, "\n    and those of %d more changes", causes - MOST_LINES);
    return g_string_free(list, FALSE);
}
