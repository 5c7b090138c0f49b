#include "common/link/socket.h"

#include <errno.h>

bool mc_link_keys_make(mc_link_keys *keys, GError **error)
{
    return zmq_curve_keypair(keys->public.text, keys->secret.text) == 0 ||
           mc_fail(error, "this ZeroMQ has no CURVE encryption; install one built with libsodium");
}

const char *mc_link_library(void)
{
    int major = 0, minor = 0, patch = 0;
    zmq_version(&major, &minor, &patch);
    g_autofree char *name = g_strdup_printf("ZeroMQ %d.%d.%d", major, minor, patch);
    return g_intern_string(name);
}

void *mc_socket_new(void *context, int type, GError **error)
{
    void *socket = zmq_socket(context, type);
    if (socket)
        mc_socket_set(socket, ZMQ_LINGER, 0);
    else
        mc_error_set(error, MC_FAILED, "cannot open a socket: %s", zmq_strerror(errno));
    return socket;
}

void mc_socket_set(void *socket, int option, int value)
{
    if (zmq_setsockopt(socket, option, &value, sizeof value) != 0)
        g_error("socket option %d: %s", option, zmq_strerror(errno));
}

void mc_socket_set_key(void *socket, int option, const mc_link_key *key)
{
    if (zmq_setsockopt(socket, option, key->text, sizeof key->text) != 0)
        g_error("socket key %d: %s", option, zmq_strerror(errno));
}

void mc_socket_context_free(void *context)
{
    while (zmq_ctx_term(context) != 0 && errno == EINTR)
        continue;
}
