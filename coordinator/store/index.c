#include "coordinator/store/index.h"

#include <pthread.h>

enum { SMALL_BYTES = 256 << 10 };

struct mc_index {
    pthread_mutex_t lock;
    GPtrArray *entries; /* an array for the searches, and then one for each scenario */
    int last_replication;
};

static GArray *entries_of(const mc_index *index, mc_span span)
{
    return index->entries->pdata[span.scenario - MC_SEARCHES];
}

mc_index *mc_index_new(const mc_study *study)
{
    mc_index *index = g_new(mc_index, 1);
    *index = (mc_index){PTHREAD_MUTEX_INITIALIZER,
                        g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    for (int s = MC_SEARCHES; s < study->scenarios; s++)
        g_ptr_array_add(index->entries, g_array_new(FALSE, FALSE, sizeof(mc_index_entry)));
    return index;
}

void mc_index_free(mc_index *index)
{
    if (!index)
        return;
    g_ptr_array_unref(index->entries);
    g_free(index);
}

void mc_index_add(mc_index *index, mc_index_entry entry)
{
    pthread_mutex_lock(&index->lock);
    GArray *entries = entries_of(index, entry.span);
    mc_index_entry *last =
        entries->len ? &g_array_index(entries, mc_index_entry, entries->len - 1) : NULL;
    if (last && last->table == entry.table && last->end == entry.start &&
        last->end - last->start < SMALL_BYTES) {
        last->span = mc_spans_join(last->span, entry.span);
        last->end = entry.end;
    } else {
        g_array_append_val(entries, entry);
    }
    index->last_replication = MAX(index->last_replication, entry.span.last);
    pthread_mutex_unlock(&index->lock);
}

GArray *mc_index_find(mc_index *index, mc_span span)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(mc_index_entry));
    pthread_mutex_lock(&index->lock);
    const GArray *entries = entries_of(index, span);
    for (guint i = 0; i < entries->len; i++)
        if (mc_spans_overlap(g_array_index(entries, mc_index_entry, i).span, span))
            g_array_append_val(found, g_array_index(entries, mc_index_entry, i));
    pthread_mutex_unlock(&index->lock);
    return found;
}

double mc_index_weigh(mc_index *index, mc_span span)
{
    g_autoptr(GArray) found = mc_index_find(index, span);
    double bytes = 0;
    for (guint i = 0; i < found->len; i++) {
        const mc_index_entry *entry = &g_array_index(found, mc_index_entry, i);
        int shared = MIN(span.last, entry->span.last) - MAX(span.first, entry->span.first) + 1;
        bytes += (double)(entry->end - entry->start) * shared /
                 (entry->span.last - entry->span.first + 1);
    }
    return bytes;
}

int mc_index_last_replication(mc_index *index)
{
    pthread_mutex_lock(&index->lock);
    int last = index->last_replication;
    pthread_mutex_unlock(&index->lock);
    return last;
}
