/* The memory that computing takes, to within a factor of about 1.5. */
#pragma once

#include "worker/task/workspace.h"

/* In bytes, for one thread that works on a scenario. Its methods must have candidates. */
double mc_footprint_of_scenario(mc_workspace *workspace, int scenario);

/* The largest of a reviewed study. */
double mc_footprint_of_study(const mc_study *study);
