#include "worker/context/cache.h"

#include <pthread.h>

enum { MOST_BYTES = 32 << 20 };

typedef struct {
    void *object; /* NULL while it is taken */
    GDestroyNotify release;
    size_t bytes;
} entry;

struct mc_cache {
    pthread_mutex_t lock;
    GHashTable *entries;
    size_t bytes;
};

static void free_entry(gpointer data)
{
    entry *kept = data;
    if (kept->object)
        kept->release(kept->object);
    g_free(kept);
}

mc_cache *mc_cache_new(void)
{
    mc_cache *cache = g_new(mc_cache, 1);
    *cache = (mc_cache){PTHREAD_MUTEX_INITIALIZER,
                        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_entry)};
    return cache;
}

void mc_cache_free(mc_cache *cache)
{
    if (!cache)
        return;
    g_hash_table_unref(cache->entries);
    g_free(cache);
}

void *mc_cache_take(mc_cache *cache, const char *name)
{
    if (!cache)
        return NULL;
    pthread_mutex_lock(&cache->lock);
    entry *kept = g_hash_table_lookup(cache->entries, name);
    void *object = kept ? g_steal_pointer(&kept->object) : NULL;
    if (object)
        cache->bytes -= kept->bytes;
    pthread_mutex_unlock(&cache->lock);
    return object;
}

void mc_cache_put(mc_cache *cache, const char *name, void *object, GDestroyNotify release,
                  size_t bytes)
{
    if (!cache) {
        release(object);
        return;
    }
    pthread_mutex_lock(&cache->lock);
    if (cache->bytes > MOST_BYTES) {
        g_hash_table_remove_all(cache->entries);
        cache->bytes = 0;
    }
    cache->bytes += bytes;
    entry *kept = g_hash_table_lookup(cache->entries, name);
    if (!kept || kept->object) {
        kept = g_new(entry, 1);
        g_hash_table_insert(cache->entries, g_strdup(name), kept);
    }
    *kept = (entry){object, release, bytes};
    pthread_mutex_unlock(&cache->lock);
}
