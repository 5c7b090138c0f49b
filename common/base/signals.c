#include "common/base/signals.h"

#include <glib.h>
#include <signal.h>
#include <stdatomic.h>

static const struct {
    int number;
    const char *name;
} stopping[] = {{SIGINT, "SIGINT"},
                {SIGTERM, "SIGTERM"},
                {SIGUSR1, "SIGUSR1"},
                {SIGUSR2, "SIGUSR2"},
                {SIGHUP, "SIGHUP"}};

static atomic_int caught;

static void remember(int number)
{
    caught = number;
}

void mc_signals_catch(void)
{
    struct sigaction action = {.sa_handler = remember, .sa_flags = SA_RESTART}, before;
    for (size_t i = 0; i < G_N_ELEMENTS(stopping); i++) {
        sigaction(stopping[i].number, NULL, &before);
        if (stopping[i].number != SIGHUP || before.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(stopping[i].number, &action, NULL);
    }
}

const char *mc_signals_caught(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(stopping); i++)
        if (stopping[i].number == caught)
            return stopping[i].name;
    return NULL;
}
