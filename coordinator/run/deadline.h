/* When a run must be over. */
#pragma once

#include <stdbool.h>

/* Reads 90s, 15m, 2h, 1d, or Slurm's MM:SS, HH:MM:SS and D-HH:MM:SS. A bare number is refused:
 * it means minutes to Slurm and seconds to most else. */
bool mc_duration_parse(const char *text, double *seconds);

/* The seconds that the Slurm job has left, or infinity. */
double mc_slurm_seconds_left(void);
