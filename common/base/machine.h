/* What this process may use. */
#pragma once

int mc_machine_processors(void);
