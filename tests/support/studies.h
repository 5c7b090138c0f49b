/* Studies for the suites, made from text. */
#pragma once

#include "worker/task/task.h"

/* Parses and binds a study. The test fails if it has a mistake. */
mc_study *study_from(const char *text);
