#include "coordinator/schedule/backlog.h"

#include "worker/architecture/solver.h"

#include <math.h>

typedef struct {
    double seconds;
    gint64 count;
} average;

/* One for each scenario, and a last one for all the searches. */
typedef struct {
    average piece, closing;
    gint64 pieces_left, cells_left;
    int pieces_a_cell; /* at most */
} account;

struct mc_backlog {
    const mc_study *study;
    account *accounts;
    average any_task;
    gint64 cells;
};

static account *account_of(const mc_backlog *backlog, mc_cell cell)
{
    return &backlog->accounts[cell.replication == MC_SEARCH_CELL ? backlog->study->scenarios
                                                                 : cell.index];
}

static void count_searches(mc_backlog *backlog, const mc_results *results, mc_rows *rows)
{
    for (mc_cell cell = {0, MC_SEARCH_CELL}; cell.index < backlog->study->searches; cell.index++) {
        account *searches = account_of(backlog, cell);
        mc_problem problem = mc_problem_from(&backlog->study->search[cell.index]);
        int parts = mc_problem_parts(&problem);
        backlog->cells++;
        mc_results_read(results, cell, rows);
        if (mc_cell_is_complete(backlog->study, cell, rows))
            continue;
        searches->cells_left++;
        searches->pieces_left += parts > 1 ? parts - mc_rows_count(rows, MC_SEARCH_PARTS) : 0;
        searches->pieces_a_cell = MAX(searches->pieces_a_cell, parts);
    }
}

static void count_replications(mc_backlog *backlog, const mc_results *results, mc_shard shard,
                               int s, mc_rows *rows)
{
    const mc_study *study = backlog->study;
    account *scenario = &backlog->accounts[s];
    bool any_method = false;
    for (int m = 0; m < mc_names_count(study->methods); m++)
        any_method = any_method || study->scenario[s].method[m];
    scenario->pieces_a_cell = mc_scenario_trials(study, &study->scenario[s]);
    if (!any_method || shard.index > study->replications)
        return;
    scenario->cells_left = (study->replications - shard.index) / shard.count + 1;
    scenario->pieces_left = scenario->cells_left * scenario->pieces_a_cell;
    backlog->cells += scenario->cells_left;
    for (mc_cell cell = {s, shard.index}; cell.replication <= mc_results_last_replication(results);
         cell.replication += shard.count) {
        mc_results_read(results, cell, rows);
        bool complete = mc_cell_is_complete(study, cell, rows);
        scenario->cells_left -= complete;
        scenario->pieces_left -= complete
                                     ? scenario->pieces_a_cell
                                     : MIN(scenario->pieces_a_cell, mc_rows_count(rows, MC_TRIALS));
    }
}

mc_backlog *mc_backlog_new(const mc_results *results, mc_shard shard)
{
    mc_backlog *backlog = g_new(mc_backlog, 1);
    *backlog = (mc_backlog){.study = results->study,
                            .accounts = g_new0(account, results->study->scenarios + 1)};
    g_autoptr(mc_rows) rows = mc_rows_new();
    if (mc_shard_owns(shard, (mc_cell){0, MC_SEARCH_CELL}))
        count_searches(backlog, results, rows);
    for (int s = 0; s < results->study->scenarios; s++)
        count_replications(backlog, results, shard, s, rows);
    return backlog;
}

void mc_backlog_free(mc_backlog *backlog)
{
    if (!backlog)
        return;
    g_free(backlog->accounts);
    g_free(backlog);
}

static void include(average *mean, double seconds, gint64 count)
{
    mean->seconds += seconds;
    mean->count += count;
}

void mc_backlog_learn(mc_backlog *backlog, mc_cell cell, const mc_receipt *receipt, bool closed)
{
    account *work = account_of(backlog, cell);
    include(&backlog->any_task, receipt->seconds, 1);
    if (closed) {
        include(&work->piece, receipt->trial_seconds, receipt->trials);
        include(&work->closing, receipt->seconds - receipt->trial_seconds, 1);
    } else {
        include(&work->piece, receipt->seconds, 1);
    }
    work->cells_left -= closed;
    work->pieces_left -= closed ? receipt->trials : 1;
    work->pieces_left = CLAMP(work->pieces_left, 0, work->cells_left * work->pieces_a_cell);
}

static double expected(const mc_backlog *backlog, average own)
{
    static const double least_for_unknown = 0.01; /* keeps batches of unmeasured tasks small */
    if (own.count > 0)
        return own.seconds / (double)own.count;
    average any = backlog->any_task;
    return any.count > 0 ? fmax(any.seconds / (double)any.count, least_for_unknown) : INFINITY;
}

double mc_backlog_piece_seconds(const mc_backlog *backlog, mc_cell cell)
{
    return expected(backlog, account_of(backlog, cell)->piece);
}

double mc_backlog_closing_seconds(const mc_backlog *backlog, mc_cell cell)
{
    return expected(backlog, account_of(backlog, cell)->closing);
}

int mc_backlog_pieces_a_cell(const mc_backlog *backlog, mc_cell cell)
{
    return account_of(backlog, cell)->pieces_a_cell;
}

mc_outlook mc_backlog_outlook(const mc_backlog *backlog)
{
    mc_outlook outlook = {.cells = backlog->cells,
                          .tasks_done = backlog->any_task.count,
                          .seconds_spent = backlog->any_task.seconds};
    for (int a = 0; a <= backlog->study->scenarios; a++) {
        const account *work = &backlog->accounts[a];
        outlook.cells_left += work->cells_left;
        if (work->pieces_left > 0)
            outlook.seconds_left += (double)work->pieces_left * expected(backlog, work->piece);
        if (work->cells_left > 0)
            outlook.seconds_left += (double)work->cells_left * expected(backlog, work->closing);
    }
    return outlook;
}
