#pragma once

#include "common/study/setting.h"

/* For the study loader. */
extern const mc_catalogue mc_worker_catalogue;
