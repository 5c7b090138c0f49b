/* A method under a window is selected and fitted afresh at each origin. Those fits are its parts.
 */
#pragma once

#include "worker/task/final_fit.h"

/* Does the task's part. One without predictions leaves no rows, and the final task then says why.
 */
void mc_forecasts_fit_part(mc_running_task *running);

/* Makes the parts of method `m` that are not kept, and joins them all into one fit. A stop keeps
 * those that were finished. */
mc_final_fit mc_forecasts_make(mc_running_task *running, int m);
