#include "common/base/machine.h"

#include "common/base/text.h"

#include <math.h>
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

mc_memory mc_machine_memory(void)
{
    return (mc_memory){shared_memory(),
                       fmin(resource_limit(RLIMIT_AS), resource_limit(RLIMIT_DATA))};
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
