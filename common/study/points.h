/* The points of `vary`: each combination of its values that the study runs. A list of grids is
 * joined, so not every combination need be there. Each source has a scenario at every point. */
#pragma once

#include "common/study/study.h"

/* Fills the study's vary names and its points. `grids` is NULL without the section, which leaves
 * one point. */
bool mc_study_read_vary(mc_study *study, mc_node *grids, GError **error);

/* Returns the scenario that differs from one only by having value number `choice` of vary name `v`,
 * or -1 if the study has none. */
int mc_study_scenario_along(const mc_study *study, int scenario, int v, int choice);
