/* What the two ends of the link share. */
#pragma once

#include "common/link/link.h"

#include <zmq.h>

/* A message with this id and nothing else is a greeting, which is acknowledged at once. */
enum { MC_GREETING = 0 };

/* A socket that never holds up the exit, or NULL with an error. */
void *mc_socket_new(void *context, int type, GError **error);

void mc_socket_set(void *socket, int option, int value);
void mc_socket_set_key(void *socket, int option, const mc_link_key *key);

/* Waits for the context's sockets, which must be closed. */
void mc_socket_context_free(void *context);
