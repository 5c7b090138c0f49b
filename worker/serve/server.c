#include "worker/serve/server.h"

#include "common/base/clock.h"
#include "common/base/limits.h"
#include "common/base/signals.h"
#include "worker/methods/catalogue.h"
#include "worker/serve/task_runner.h"

#include <math.h>
#include <string.h>

enum {
    CONNECT_SECONDS = 10,
    WARN_OF_SILENCE_SECONDS = 60,
    GIVE_UP_ON_SILENCE_SECONDS = 900,
    LAST_DELIVERY_SECONDS = 5,
    MOST_UNACKNOWLEDGED_BYTES = 8 << 20,
    MOST_BUNDLE_BYTES = 16 << 10,
    NOT_ASKED = -1,
};

/* A message costs more than a quick task does, so the results of this many seconds share one. */
static const double most_bundle_seconds = 0.02;

struct mc_server {
    mc_world *world;
    const mc_kernel *kernel;
    mc_link_keys keys;
    GError *failure;   /* why it cannot start */
    mc_sender *sender; /* NULL, as is the runner, if it never got going */
    mc_task_runner *runner;
    mc_cancellation stop;
    GByteArray *bundle; /* of results that have not been sent yet */
    double bundle_due;
    int threads, in_hand, last_batch, assignments;
    int asked_idle; /* the idle threads in the open request, or NOT_ASKED */
    enum { SERVING, DELIVERING, DONE } state;
    double leave_at, last_told;
    bool told_of_signal, told_of_failure, warned;
};

static void tell(mc_server *server, mc_message_header header, const char *text)
{
    server->last_told = mc_clock_wall();
    header.processor_seconds = mc_clock_process();
    header.steps_done = server->runner ? mc_task_runner_steps_done(server->runner) : 0;
    mc_world_send(server->world, 0, MC_FOR_COORDINATOR, &header, sizeof header, text,
                  text ? strlen(text) + 1 : 0);
}

G_GNUC_PRINTF(2, 3) static void report_failure(mc_server *server, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text =
        g_strdup_printf("rank %d on %s %s", server->world->rank, g_get_host_name(), cause);
    if (!server->told_of_failure)
        tell(server, (mc_message_header){.kind = MC_RANK_FAILED}, text);
    server->told_of_failure = true;
}

static int count_threads(const mc_world *world, int asked)
{
    /* In a larger world, the lost core matters less than prompt answers. */
    enum { MOST_RANKS_FOR_RANK_0_TO_COMPUTE = 32 };
    gint64 granted = 0;
    const char *slurm = g_getenv("SLURM_CPUS_PER_TASK");
    if (world->rank == 0 && world->size > MOST_RANKS_FOR_RANK_0_TO_COMPUTE)
        return 0;
    if (asked > 0)
        return asked;
    if (slurm && g_ascii_string_to_signed(slurm, 10, 1, MC_MAX_THREADS, &granted, NULL))
        return (int)granted;
    return world->launched ? 1 : mc_machine_processors();
}

mc_server *mc_server_new(mc_world *world, int threads)
{
    mc_server *server = g_new(mc_server, 1);
    *server = (mc_server){world, .bundle = g_byte_array_new(),
                          .threads = count_threads(world, threads), .asked_idle = NOT_ASKED};
    server->kernel = mc_kernel_choose(&server->failure);
    if (server->kernel)
        mc_link_keys_make(&server->keys, &server->failure);
    return server;
}

/* Libms, and one libm on processors with and without FMA, differ in the last bit of about one
 * result in 1500. These are enough results to show it. */
static char *libm_fingerprint(void)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    for (int i = 1; i <= 5000; i++) {
        double x = i / 317.0, results[] = {exp(x), log(x), pow(x, 1.7), sin(x)};
        g_checksum_update(checksum, (const guchar *)results, sizeof results);
    }
    return g_strndup(g_checksum_get_string(checksum), 8);
}

mc_rank_info *mc_server_introduce(const mc_server *server, GError **error)
{
    mc_rank_info own = {.version = MC_VERSION,
                        .public_key = server->keys.public,
                        .threads = server->threads,
                        .processors = mc_machine_processors(),
                        .memory = mc_machine_memory()};
    g_autofree char *libm = libm_fingerprint();
    g_strlcpy(own.host, g_get_host_name(), sizeof own.host);
    g_strlcpy(own.kernel, server->kernel ? server->kernel->name : "", sizeof own.kernel);
    g_strlcpy(own.libm, libm, sizeof own.libm);
    g_autofree mc_rank_info *ranks = mc_world_gather(server->world, &own, sizeof own);
    if (!server->failure)
        return g_steal_pointer(&ranks);
    g_propagate_error(error, g_error_copy(server->failure));
    return NULL;
}

static mc_sender *connect_to_sink(const mc_server *server, const mc_run_setup *setup,
                                  GError **error)
{
    enum { STAGGER_US = 500 };
    bool same_host = strcmp(setup->host, g_get_host_name()) == 0;
    g_autoptr(GPtrArray) endpoints = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (char **endpoint = setup->endpoints; *endpoint; endpoint++)
        if (same_host || !g_str_has_prefix(*endpoint, "tcp://127."))
            g_ptr_array_add(endpoints, *endpoint);
    g_usleep((gulong)server->world->rank * STAGGER_US);
    double timeout = CONNECT_SECONDS + 0.01 * server->world->size;
    return mc_sender_connect((const char *const *)endpoints->pdata, &setup->sink_key, &server->keys,
                             timeout, error);
}

void mc_server_start(mc_server *server, const mc_run_setup *setup)
{
    g_autoptr(GError) error = NULL;
    if (server->failure)
        report_failure(server, "cannot start: %s", server->failure->message);
    else if (server->threads > 0 && !(server->sender = connect_to_sink(server, setup, &error)))
        report_failure(server,
                       "cannot reach rank 0 on %s: %s. Choose the network with "
                       "--interface, or a port that the firewall allows with --port",
                       setup->host, error->message);
    if (server->sender)
        server->runner =
            mc_task_runner_new(setup->study, server->kernel, server->threads, &server->stop);
}

void mc_server_free(mc_server *server)
{
    if (!server)
        return;
    mc_task_runner_free(server->runner);
    mc_sender_free(server->sender);
    g_byte_array_unref(server->bundle);
    g_free(server->stop.failure);
    g_clear_error(&server->failure);
    g_free(server);
}

static bool read_mail(mc_server *server)
{
    int sender = 0;
    g_autoptr(GBytes) message = mc_world_receive(server->world, MC_FOR_WORKER, &sender);
    if (!message)
        return false;
    const mc_message_header *header = g_bytes_get_data(message, NULL);
    if (header->kind == MC_ASSIGNMENT) {
        server->last_batch = mc_task_runner_add(server->runner, message, sizeof *header);
        server->in_hand += server->last_batch;
        server->assignments++;
        server->asked_idle = NOT_ASKED;
        return true;
    }
    server->state = DELIVERING;
    server->leave_at = mc_clock_wall() + (header->kind == MC_STOP ? LAST_DELIVERY_SECONDS : 0);
    server->stop.cancelled = true;
    return true;
}

static void send_bundle(mc_server *server)
{
    mc_sender_queue(server->sender, g_byte_array_free_to_bytes(server->bundle));
    server->bundle = g_byte_array_new();
}

static bool deliver(mc_server *server)
{
    int before = server->in_hand;
    for (GBytes *result = NULL; (result = mc_task_runner_collect(server->runner));
         server->in_hand--) {
        if (server->bundle->len == 0)
            server->bundle_due = mc_clock_wall() + most_bundle_seconds;
        g_byte_array_append(server->bundle, g_bytes_get_data(result, NULL),
                            (guint)g_bytes_get_size(result));
        g_bytes_unref(result);
        if (server->bundle->len > MOST_BUNDLE_BYTES)
            send_bundle(server);
    }
    /* A thread may soon be idle, and the next tasks may rest on these results. */
    bool urgent = server->in_hand <= 2 * server->threads || server->state != SERVING;
    if (server->bundle->len > 0 && (urgent || mc_clock_wall() > server->bundle_due))
        send_bundle(server);
    if (server->stop.failure)
        report_failure(server, "stopped, because %s", server->stop.failure);
    mc_sender_pump(server->sender);

    double silence = mc_sender_silence(server->sender);
    if (silence > WARN_OF_SILENCE_SECONDS && !server->warned)
        mc_note("rank %d has had no answer from rank 0 for %.0f s, and keeps trying",
                server->world->rank, silence);
    server->warned = silence > WARN_OF_SILENCE_SECONDS;
    if (silence > GIVE_UP_ON_SILENCE_SECONDS)
        report_failure(server, "has lost its link to rank 0 for 15 minutes");
    return urgent && server->in_hand < before;
}

/* Asks early, so that the next batch is there before a thread needs it. */
static bool ask_for_work(mc_server *server)
{
    int idle = MAX(0, server->threads - server->in_hand);
    bool low = server->in_hand < server->threads + MAX(server->threads, server->last_batch / 2);
    if (!low || idle <= server->asked_idle ||
        mc_sender_unacknowledged_bytes(server->sender) > MOST_UNACKNOWLEDGED_BYTES)
        return false;
    tell(server, (mc_message_header){MC_REQUEST, idle, server->assignments}, NULL);
    server->asked_idle = idle;
    return true;
}

/* The tasks are cancelled at once, before the signal can show as a failure of the user's programs.
 */
static void pass_signal_on(mc_server *server)
{
    if (!mc_signals_caught() || server->told_of_signal)
        return;
    server->stop.cancelled = true;
    tell(server, (mc_message_header){.kind = MC_SIGNALLED}, mc_signals_caught());
    server->told_of_signal = true;
}

static void leave_when_delivered(mc_server *server)
{
    bool delivered = !server->runner ||
                     (server->in_hand == 0 && mc_sender_unacknowledged_bytes(server->sender) == 0);
    if (!delivered && mc_clock_wall() < server->leave_at)
        return;
    if (server->in_hand == 0) /* Its programs end here, and so their time counts. */
        g_clear_pointer(&server->runner, mc_task_runner_free);
    tell(server, (mc_message_header){.kind = MC_GOODBYE, .step_seconds = server->stop.step_seconds},
         NULL);
    server->state = DONE;
}

bool mc_server_step(mc_server *server)
{
    if (server->state == DONE)
        return false;
    bool active = read_mail(server);
    if (server->state == SERVING)
        pass_signal_on(server);
    if (server->runner)
        active |= deliver(server);
    if (server->state == SERVING && server->runner && !server->told_of_signal &&
        !server->told_of_failure)
        active |= ask_for_work(server);
    if (mc_clock_wall() > server->last_told + MC_HEARTBEAT_SECONDS)
        tell(server, (mc_message_header){.kind = MC_HEARTBEAT}, NULL);
    if (server->state == DELIVERING)
        leave_when_delivered(server);
    return active || server->state != SERVING;
}

void mc_serve(mc_world *world, int threads)
{
    g_auto(mc_run_setup) setup = {0}; /* It must outlast the server. */
    g_autoptr(mc_server) server = mc_server_new(world, threads);
    mc_server_introduce(server, NULL);
    g_autoptr(GBytes) message = mc_world_broadcast(world, NULL);
    if (g_bytes_get_size(message) == 0)
        return;
    if (!server->failure)
        mc_run_setup_decode(&mc_worker_catalogue, message, &setup, &server->failure);
    mc_server_start(server, &setup);
    while (server->state != DONE)
        mc_world_pause(world, mc_server_step(server));
}
