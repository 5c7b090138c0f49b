/* Forecasts what a cell costs, by running a sample of its work with the training cut short. */
#pragma once

#include "worker/task/workspace.h"

/* Returns processor seconds. `output` gains rows of the number and the size that the cell will
 * have, but their values mean nothing. It runs at most `most_pieces` trials a round, or parts. */
double mc_pilot_cell(mc_workspace *workspace, mc_cell cell, int most_pieces, GByteArray *output);
