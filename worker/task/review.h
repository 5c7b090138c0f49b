/* The checks of a study that take some computing. They run before any task does. */
#pragma once

#include "worker/task/workspace.h"

/* Checks that every search can be solved, that every method has candidates, and that each
 * scenario's first replication gives usable data. `warnings` gains lines of text to free. */
bool mc_review_study(mc_workspace *workspace, GPtrArray *warnings, GError **error);

/* Such as "12-12-8-8" or "10 candidates, from 9-4-20-7", of a reviewed study's first replication.
 */
char *mc_review_describe_method(mc_workspace *workspace, int scenario, int method);
