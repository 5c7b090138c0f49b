/* When a run must be over. */
#pragma once

#include <stdbool.h>

/* Reads 90s, 15m, 2h, 1d, or Slurm's MM:SS, HH:MM:SS and D-HH:MM:SS. A bare number is refused:
 * it means minutes to Slurm and seconds to most else. */
bool mc_duration_parse(const char *text, double *seconds);

typedef struct {
    /* The times are by mc_clock_wall, and are infinite if there is no limit. */
    double stop_at; /* for computing. It leaves a margin. */
    const char *name;
    double give_up_at; /* for writing the results file, as Slurm is about to kill the job */
} mc_deadline;

/* The earlier of Slurm's limit and the user's, which counts from `started` and may be infinite. */
mc_deadline mc_deadline_find(double started, double time_limit);
