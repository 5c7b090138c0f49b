#include "common/base/machine.h"

#include <glib.h>
#include <sched.h>

int mc_machine_processors(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                               : (int)g_get_num_processors();
}
