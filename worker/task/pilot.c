#include "worker/task/pilot.h"

#include "common/base/clock.h"
#include "worker/selectors/selector.h"
#include "worker/task/task.h"

#include <math.h>

/* Picks the i-th of `sampled` among `count`. Golden-ratio steps fall in with no grid's period. */
static int spread(int i, int sampled, int count)
{
    return sampled == count ? i : (int)(fmod(0.5 + i * 0.6180339887498949, 1) * count);
}

/* The candidates that are not tried get copies of the rows of those that are. */
static double sample_round(mc_workspace *workspace, mc_cell cell, int m, int round,
                           const GArray *missing, int most)
{
    const mc_contest *contest = mc_workspace_contest(workspace, cell, m);
    const mc_sample *sample = mc_workspace_sample(workspace, cell);
    int count = (int)missing->len, sampled = MIN(count, most);
    g_autofree mc_trial_row *tried = g_new(mc_trial_row, sampled);
    double start = mc_tools_clock(&workspace->tools);
    for (int i = 0; i < sampled; i++)
        tried[i] = mc_selection_try(contest, sample, round,
                                    g_array_index(missing, int, spread(i, sampled, count)));
    double seconds = (mc_tools_clock(&workspace->tools) - start) * count / sampled;
    for (int i = 0; i < count; i++) {
        tried[i % sampled].candidate = g_array_index(missing, int, i);
        mc_rows_add(workspace->rows, MC_TRIALS, &tried[i % sampled]);
    }
    mc_rows_put_in_order(workspace->rows, workspace->study);
    return seconds;
}

static double sample_trials(mc_workspace *workspace, mc_cell cell, int most)
{
    g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(int));
    double seconds = 0;
    for (int m = 0; m < mc_names_count(workspace->study->methods); m++) {
        if (!workspace->study->scenario[cell.index].method[m])
            continue;
        for (;;) {
            mc_standing standing = mc_selection_standing(mc_workspace_contest(workspace, cell, m),
                                                         workspace->rows, missing);
            if (standing.winner)
                break;
            seconds += sample_round(workspace, cell, m, standing.round, missing, most);
        }
    }
    return seconds;
}

static double pilot_replication(mc_job *job, int most)
{
    mc_workspace *workspace = job->workspace;
    mc_cell cell = job->task->cell;
    /* A worker compiles formulas and finds optima only once, so another cell goes first. */
    mc_cell warm_up = {cell.index, cell.replication + 1};
    if (workspace->study->scenario[cell.index].source->generated)
        mc_workspace_sample(workspace, warm_up);
    for (int m = 0; m < mc_names_count(workspace->study->methods); m++)
        if (workspace->study->scenario[cell.index].method[m])
            mc_workspace_contest(workspace, warm_up, m);

    double start = mc_tools_clock(&workspace->tools);
    mc_workspace_sample(workspace, cell);
    double seconds =
        mc_tools_clock(&workspace->tools) - start + sample_trials(workspace, cell, most);
    mc_rows_encode(workspace->rows, job->output);
    start = mc_tools_clock(&workspace->tools);
    mc_job_final(job);
    return seconds + mc_tools_clock(&workspace->tools) - start;
}

static double pilot_search(mc_job *job, int most)
{
    const mc_search *search = &job->workspace->study->search[job->task->cell.index];
    mc_problem problem = mc_problem_from(search);
    int parts = mc_problem_parts(&problem), sampled = MIN(parts, most);
    double start = mc_clock_thread();
    if (parts <= 1 || problem.goal == MC_GOAL_ALL) {
        mc_job_search(job);
        return mc_clock_thread() - start;
    }
    g_auto(mc_best) best = mc_best_start(&problem);
    for (int i = 0; i < sampled; i++)
        problem.solver->solve(&problem, 1 + spread(i, sampled, parts), mc_best_offer, &best);
    mc_search_add_row(job->workspace->rows, MC_ARCHITECTURES, search, &best.widths, 1);
    mc_rows_encode(job->workspace->rows, job->output);
    return (mc_clock_thread() - start) * parts / sampled;
}

double mc_pilot_cell(mc_workspace *workspace, mc_cell cell, int most_pieces, GByteArray *output)
{
    double skipped = 0;
    workspace->tools.skipped_seconds = &skipped;
    mc_rows_clear(workspace->rows);
    mc_job job = {workspace, &(mc_task){.cell = cell}, output};
    double seconds = cell.replication == MC_SEARCH_CELL ? pilot_search(&job, most_pieces)
                                                        : pilot_replication(&job, most_pieces);
    workspace->tools.skipped_seconds = NULL;
    return seconds;
}
