/* Estimates what a work item costs, by a dry run of a sample of its work. */
#pragma once

#include "worker/task/workspace.h"

/* Returns the processor seconds for what the workspace's rows lack. `output` gains rows of the
 * number and the size that the item will have, but their values mean nothing. It runs at most
 * `most_pieces` trials a round, or parts. */
double mc_pilot_item(mc_workspace *workspace, mc_work_item item, int most_pieces,
                     GByteArray *output);
