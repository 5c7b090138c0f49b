#include "worker/sources/keep.h"

int mc_keep_request(mc_scenario *scenario)
{
    const mc_node *keep = scenario->source->keep;
    return keep ? mc_derived_add(&scenario->derived, (mc_derived_column){keep, MC_FOR_TRUTH}) : -1;
}

void mc_keep_rows(const mc_scenario *scenario, int column, mc_sample *sample)
{
    if (column < 0 || sample->problem)
        return;
    mc_sample_keep(sample, column);
    mc_keep_check_rows(scenario, sample);
}

static bool has_gap_in_test_rows(const mc_sample *sample)
{
    const int *number = sample->number + sample->train;
    return number[sample->test - 1] - number[0] >= sample->test;
}

void mc_keep_check_rows(const mc_scenario *scenario, mc_sample *sample)
{
    const mc_forecasting *forecasting = &scenario->source->forecasting;
    bool forecasts = forecasting->window && scenario->shape.test > 0;
    int train = forecasts ? MAX(forecasting->size, 2) + mc_forecasting_delay(forecasting) - 1 : 2;
    int test = forecasts ? scenario->shape.test : MIN(scenario->shape.test, 1);
    if (sample->train >= train && sample->test >= test &&
        !(forecasts && has_gap_in_test_rows(sample)))
        return;
    sample->problem_place = scenario->source->keep;
    sample->problem = g_strdup_printf(
        "%s %d training and %d test rows, and it takes %d and %d%s",
        sample->problem_place ? "`keep` leaves" : "the sample has", sample->train, sample->test,
        train, test, forecasts ? ", as no row that is forecast may be left out" : "");
}
