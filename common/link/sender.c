#include "common/base/clock.h"
#include "common/link/socket.h"

#include <math.h>
#include <string.h>

enum { FIRST_RESEND_SECONDS = 2, LAST_RESEND_SECONDS = 16 };

struct mc_sender {
    void *context, *socket;
    GQueue waiting;    /* of GBytes, oldest first */
    GList *unsent;     /* where those not yet sent begin */
    GHashTable *by_id; /* the links of `waiting` */
    size_t bytes;
    double last_heard, next_resend, resend_interval;
};

static void *greet(void *context, const char *endpoint, const mc_link_key *receiver,
                   const mc_link_keys *own, GError **error)
{
    void *socket = mc_socket_new(context, ZMQ_DEALER, error);
    if (!socket)
        return NULL;
    mc_socket_set_key(socket, ZMQ_CURVE_SERVERKEY, receiver);
    mc_socket_set_key(socket, ZMQ_CURVE_PUBLICKEY, &own->public);
    mc_socket_set_key(socket, ZMQ_CURVE_SECRETKEY, &own->secret);
    /* After a cut, a new connection is quicker than TCP's own ever longer retries. */
    mc_socket_set(socket, ZMQ_TCP_MAXRT, 20000);
    mc_socket_set(socket, ZMQ_CONNECT_TIMEOUT, 5000);
    guint64 greeting = MC_GREETING;
    zmq_connect(socket, endpoint);
    zmq_send(socket, &greeting, sizeof greeting, ZMQ_DONTWAIT);
    return socket;
}

static void *first_to_answer(zmq_pollitem_t *tries, int count, double timeout)
{
    for (double deadline = mc_clock_wall() + timeout; mc_clock_wall() < deadline;) {
        zmq_poll(tries, count, 100);
        for (int i = 0; i < count; i++)
            if (tries[i].revents & ZMQ_POLLIN)
                return tries[i].socket;
    }
    return NULL;
}

mc_sender *mc_sender_connect(const char *const *endpoints, const mc_link_key *receiver,
                             const mc_link_keys *own, double timeout, GError **error)
{
    g_autoptr(mc_sender) sender = g_new0(mc_sender, 1);
    sender->context = zmq_ctx_new();
    sender->by_id = g_hash_table_new(NULL, NULL);
    g_autofree zmq_pollitem_t *tries =
        g_new0(zmq_pollitem_t, g_strv_length((char **)endpoints) + 1);
    int count = 0;
    for (; endpoints[count]; count++) {
        tries[count].events = ZMQ_POLLIN;
        tries[count].socket = greet(sender->context, endpoints[count], receiver, own, error);
        if (!tries[count].socket)
            break;
    }
    if (!endpoints[count]) {
        sender->socket = first_to_answer(tries, count, count ? timeout : 0);
        g_autofree char *tried = g_strjoinv(", ", (char **)endpoints);
        if (!sender->socket)
            mc_error_set(error, MC_FAILED, "no answer within %.0f s; tried %s", timeout,
                         count ? tried : "nothing, as it listens on loopback only");
    }
    for (int i = 0; i < count; i++)
        if (tries[i].socket != sender->socket)
            zmq_close(tries[i].socket);
    return sender->socket ? g_steal_pointer(&sender) : NULL;
}

void mc_sender_free(mc_sender *sender)
{
    if (!sender)
        return;
    if (sender->socket)
        zmq_close(sender->socket);
    mc_socket_context_free(sender->context);
    g_queue_clear_full(&sender->waiting, (GDestroyNotify)g_bytes_unref);
    g_hash_table_unref(sender->by_id);
    g_free(sender);
}

static gpointer id_at(const void *bytes)
{
    guint64 id = 0;
    memcpy(&id, bytes, sizeof id);
    return GSIZE_TO_POINTER(id);
}

static void restart_timers(mc_sender *sender)
{
    sender->last_heard = mc_clock_wall();
    sender->resend_interval = FIRST_RESEND_SECONDS;
    sender->next_resend = sender->last_heard + sender->resend_interval;
}

void mc_sender_queue(mc_sender *sender, GBytes *message)
{
    if (g_queue_is_empty(&sender->waiting))
        restart_timers(sender);
    g_queue_push_tail(&sender->waiting, message);
    g_hash_table_insert(sender->by_id, id_at(g_bytes_get_data(message, NULL)),
                        sender->waiting.tail);
    sender->bytes += g_bytes_get_size(message);
    if (!sender->unsent)
        sender->unsent = sender->waiting.tail;
}

static void forget(mc_sender *sender, gpointer id)
{
    GList *link = NULL;
    if (!g_hash_table_steal_extended(sender->by_id, id, NULL, (gpointer *)&link))
        return;
    if (sender->unsent == link)
        sender->unsent = link->next;
    sender->bytes -= g_bytes_get_size(link->data);
    g_bytes_unref(link->data);
    g_queue_delete_link(&sender->waiting, link);
}

static void read_acknowledgements(mc_sender *sender)
{
    zmq_msg_t ids;
    zmq_msg_init(&ids);
    while (zmq_msg_recv(&ids, sender->socket, ZMQ_DONTWAIT) >= 0) {
        for (size_t at = 0; at + sizeof(guint64) <= zmq_msg_size(&ids); at += sizeof(guint64))
            forget(sender, id_at((const char *)zmq_msg_data(&ids) + at));
        restart_timers(sender);
    }
    zmq_msg_close(&ids);
}

static void release_bytes(G_GNUC_UNUSED void *data, void *bytes)
{
    g_bytes_unref(bytes);
}

void mc_sender_pump(mc_sender *sender)
{
    if (g_queue_is_empty(&sender->waiting))
        return;
    read_acknowledgements(sender);
    if (mc_clock_wall() > sender->next_resend) {
        sender->unsent = sender->waiting.head;
        sender->resend_interval = fmin(2 * sender->resend_interval, LAST_RESEND_SECONDS);
        sender->next_resend = mc_clock_wall() + sender->resend_interval;
    }
    for (; sender->unsent; sender->unsent = sender->unsent->next) {
        /* Shared, not copied, so that resending into a cut link takes no memory. */
        GBytes *bytes = sender->unsent->data;
        zmq_msg_t message;
        zmq_msg_init_data(&message, (void *)g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                          release_bytes, g_bytes_ref(bytes));
        if (zmq_msg_send(&message, sender->socket, ZMQ_DONTWAIT) < 0) {
            zmq_msg_close(&message);
            return;
        }
    }
}

size_t mc_sender_unacknowledged_bytes(const mc_sender *sender)
{
    return sender->bytes;
}

double mc_sender_silence(const mc_sender *sender)
{
    return sender->bytes ? mc_clock_wall() - sender->last_heard : 0;
}
