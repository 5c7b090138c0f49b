/* A rank's worker: it asks for tasks, runs them on its threads, and delivers their rows. */
#pragma once

#include "common/message/run_setup.h"
#include "common/mpi/world.h"
#include "worker/network/kernel/kernel.h"

typedef struct mc_server mc_server;

/* Connects to the sink. If that fails, or `failure` is given, the server only reports it to the
 * coordinator and waits to be dismissed. It borrows the setup. */
mc_server *mc_server_new(mc_world *world, const mc_run_setup *setup, const mc_link_keys *keys,
                         const mc_kernel *kernel, int threads, const GError *failure);
void mc_server_free(mc_server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_server, mc_server_free)

/* Does what can be done without waiting, and says whether there was anything. */
bool mc_server_step(mc_server *server);

/* Whether it has told the coordinator that it is leaving. */
bool mc_server_is_done(const mc_server *server);
