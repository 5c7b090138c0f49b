/* Signals that ask a run to stop. They are only noted: a rank that exited at once would take the
 * whole job down before the last rows were stored. */
#pragma once

/* Catches INT, TERM, USR1, USR2 and, unless it is ignored, HUP. */
void mc_signals_catch(void);

/* The name of the last one caught, or NULL. */
const char *mc_signals_caught(void);
