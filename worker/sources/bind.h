/* Binds a source of any kind, together with the user's functions that it has. That for `estimands`
 * is asked for their names, unless the study has them. */
#pragma once

#include "common/study/study.h"

bool mc_source_bind(mc_study *study, mc_scenario *scenario, GError **error);
