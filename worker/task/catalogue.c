#include "worker/task/catalogue.h"

#include "worker/architecture/solver.h"
#include "worker/network/training.h"
#include "worker/selectors/selector.h"

const mc_catalogue mc_worker_catalogue = {.estimator_at = mc_estimator_at,
                                          .selector_at = mc_selector_at,
                                          .training = mc_training_settings,
                                          .search = mc_search_settings};
