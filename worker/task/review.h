/* The checks of a study that take some computing. They run before any task does. */
#pragma once

#include "worker/task/workspace.h"

/* Checks that every search can be solved, that every method has candidates, and that each
 * scenario's first replication fits in memory and gives usable data.
 * `warnings` gains lines of text to free. */
bool mc_review_study(mc_workspace *workspace, GPtrArray *warnings, GError **error);

/* Such as "optimal 12-12-8-8; cv 10 candidates, such as 9-4-20-7", for a reviewed study. */
char *mc_review_describe_scenario(mc_workspace *workspace, int scenario);
