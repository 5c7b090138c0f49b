/* The memory that computing takes, to within a factor of about 1.5. */
#pragma once

#include "worker/task/workspace.h"

/* Returns the bytes for one thread that works on a scenario, whose methods must have candidates. */
double mc_footprint_of_scenario(mc_workspace *workspace, int scenario);

/* Returns the bytes for the largest scenario of a reviewed study. */
double mc_footprint_of_study(const mc_study *study);
