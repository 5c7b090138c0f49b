/* A function that gives a source's estimands also decides their names. Binding writes those into
 * the study, under `estimand_names`, so that its results can be read without the function. A
 * scenario has an entry only where they differ from those of its source's first. */
#pragma once

#include "common/study/study.h"

/* Gives the scenario's source the estimands that the study has names for, if it has a function. */
void mc_estimand_names_read(const mc_study *study, const mc_scenario *scenario);

/* Writes a list of names into the study, and gives them to the source. */
void mc_estimand_names_write(mc_study *study, const mc_scenario *scenario, mc_node *names);
