#include "common/base/machine.h"

#include "common/base/text.h"

#include <malloc.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

int mc_machine_processors(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                               : (int)g_get_num_processors();
}

/* The least limit of a control group and those above it. Slurm and containers set them. */
static double group_limit(const char *mount, char *group, const char *name)
{
    double least = INFINITY, limit = 0;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        g_autofree char *path = g_build_filename(mount, group, name, NULL);
        g_autofree char *text = NULL;
        if (g_file_get_contents(path, &text, NULL, NULL) &&
            mc_text_to_number(g_strstrip(text), &limit))
            least = fmin(least, limit);
    }
    return least;
}

static double shared_memory(void)
{
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    g_autofree char *groups = NULL;
    g_auto(GStrv) lines = g_strsplit(
        g_file_get_contents("/proc/self/cgroup", &groups, NULL, NULL) ? groups : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "0::"))
            bytes =
                fmin(bytes, group_limit("/sys/fs/cgroup", strrchr(*line, ':') + 1, "memory.max"));
        else if (strstr(*line, ":memory:"))
            bytes = fmin(bytes, group_limit("/sys/fs/cgroup/memory", strrchr(*line, ':') + 1,
                                            "memory.limit_in_bytes"));
    }
    return bytes;
}

static double resource_limit(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY
               ? (double)limit.rlim_cur
               : INFINITY;
}

enum { HEAP_BYTES = 64 << 20 };

/* One for each gigabyte of the limit, beside the first thread's. */
static double spare_heaps(void)
{
    return floor(fmin(resource_limit(RLIMIT_AS), resource_limit(RLIMIT_DATA)) / (1 << 30));
}

void mc_machine_ration_heaps(void)
{
    if (isfinite(spare_heaps()))
        mallopt(M_ARENA_MAX, 1 + (int)spare_heaps());
}

/* Reads a size such as "VmRSS:" from the text of /proc/self/status. */
static double size_in(const char *status, const char *key)
{
    const char *line = status ? strstr(status, key) : NULL;
    return line ? 1024 * g_ascii_strtod(line + strlen(key), NULL) : 0;
}

static double stack_bytes(void)
{
    pthread_attr_t defaults;
    size_t bytes = 0;
    pthread_attr_init(&defaults);
    pthread_attr_getstacksize(&defaults, &bytes);
    pthread_attr_destroy(&defaults);
    return (double)bytes;
}

/* Of the two limits that ulimit sets, the one with less room left counts. */
mc_memory mc_machine_memory(void)
{
    g_autofree char *status = NULL;
    g_file_get_contents("/proc/self/status", &status, NULL, NULL);
    mc_memory memory = {shared_memory(), resource_limit(RLIMIT_DATA), size_in(status, "VmRSS:"),
                        size_in(status, "VmData:"), stack_bytes()};
    double addresses = resource_limit(RLIMIT_AS), mapped = size_in(status, "VmSize:");
    if (addresses - mapped < memory.own - memory.reserved) {
        memory.own = addresses;
        memory.reserved = mapped;
    }
    memory.reserved += isfinite(memory.own) ? spare_heaps() * HEAP_BYTES : 0;
    return memory;
}

bool mc_memory_require(double needed, double available, const char *what, const char *remedy,
                       GError **error)
{
    return needed <= available ||
           mc_refuse(error, "%s would take about %s of memory, and there is %s; %s", what,
                     mc_text_from_bytes(needed).text, mc_text_from_bytes(available).text, remedy);
}

bool mc_machine_require(double needed, const char *what, const char *remedy, GError **error)
{
    static const double surely_there = 50e6; /* so that small things are not worth a look */
    if (needed < surely_there)
        return true;
    mc_memory memory = mc_machine_memory();
    return mc_memory_require(needed, fmin(memory.shared, memory.own), what, remedy, error);
}
