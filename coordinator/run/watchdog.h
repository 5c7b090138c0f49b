/* Reading and checking a large study can take long. Nothing is stored yet at that time, so a signal
 * or the deadline can simply end the process. */
#pragma once

#include "coordinator/run/coordinator.h"

typedef struct mc_watchdog mc_watchdog;

/* It borrows the settings, and watches until it is freed. */
mc_watchdog *mc_watchdog_start(const mc_run_settings *settings);
void mc_watchdog_free(mc_watchdog *watchdog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_watchdog, mc_watchdog_free)
