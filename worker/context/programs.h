/* The owner of the users' running programs, with what all of them must know of the run.
 * worker/external/ starts them and talks to them. */
#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

/* It borrows all but its conversations. Any member may be left zero. */
typedef struct {
    const char *folder;              /* where the commands run */
    const struct mc_node *checksums; /* the SHA-256 that each file which they name must have */
    const struct mc_node *functions; /* the study's descriptions of its code */
    GData **spare;                   /* runners that any thread may take over */
    const struct mc_work *work;      /* in hand, of which a learner's function may ask more */
    double most_seconds;             /* for a call of any function, whatever its own time-out */
    /* This sees each mc_steps before a runner does, and returns true if that should not. */
    bool (*intercept)(void *steps, void *data);
    void *intercept_data;
    /* This is called if going on would give wrong results. It should cancel the context. */
    void (*end_run)(const char *reason, void *data);
    void *end_run_data;
    atomic_llong waited_microseconds; /* for their answers */
    atomic_llong used_nanoseconds;    /* of processor time, as far as their answers tell */
    /* The texts that their answers have brought, until a task takes them. Either may be NULL. */
    GPtrArray *warnings, *tracebacks;
    /* The conversation with each command, and with the runner of each language. */
    GData *conversations;
} mc_programs;

/* Ends every program that is running. */
static inline void mc_programs_clear(mc_programs *programs)
{
    g_datalist_clear(&programs->conversations);
    g_clear_pointer(&programs->warnings, g_ptr_array_unref);
    g_clear_pointer(&programs->tracebacks, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_programs, mc_programs_clear)
