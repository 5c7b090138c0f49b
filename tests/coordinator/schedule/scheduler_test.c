#include "coordinator/schedule/scheduler.h"
#include "tests/support/studies.h"
#include "tests/support/suite.h"

#include <string.h>

static const char study_text[] =
    "replications: 5\n"
    "vary: {z: [8, 9]}\n"
    "data: {d: {train: 20, test: 4, inputs: {x: 'normal(0, 1)'}, mean: abs(x)}}\n"
    "methods:\n"
    "  net: {kind: network, architecture: random, size: $z, depth: 2, candidates: 4, epochs: 3,\n"
    "        select: halving, rounds: 2}\n"
    "  ols: {kind: ols}\n"
    "search: {inputs: 2, size: 9}\n";

typedef struct {
    int by_kind[MC_TASK_FINAL + 1];
    GArray *closed; /* the work items, in the order of their last tasks */
} history;

/* Plays a worker whose tasks each claim to take `seconds`. It sends every result twice. */
static void serve(mc_results *results, mc_shard shard, double seconds, history *seen)
{
    g_autoptr(mc_scheduler) scheduler = mc_scheduler_new(results, shard, 1);
    while (!mc_scheduler_is_done(scheduler)) {
        g_autoptr(GByteArray) batch = g_byte_array_new();
        mc_scheduler_fresh_progress(scheduler);
        ck_assert_int_gt(mc_scheduler_assign(scheduler, 0, 1, 1, batch), 0);
        mc_task task;
        for (guint at = 0; at < batch->len; at += sizeof task + task.stored_bytes) {
            memcpy(&task, batch->data + at, sizeof task);
            mc_task_report report;
            mc_record record;
            G_GNUC_UNUSED g_autoptr(GBytes) message =
                run_task(results->study, &task, batch->data + at + sizeof task, &report, &record);
            report.seconds = seconds;
            report.piece_seconds = 0;
            mc_scheduler_accept(scheduler, &report, &record);
            mc_scheduler_accept(scheduler, &report, &record);
            seen->by_kind[task.kind]++;
            if (seen->closed && task.kind != MC_TASK_TRIAL)
                g_array_append_val(seen->closed, task.item);
        }
    }
    ck_assert_int_eq(mc_scheduler_fresh_progress(scheduler).items_left, 0);
}

static void assert_same_rows(const mc_results *a, const mc_results *b, mc_work_item item)
{
    g_autoptr(mc_rows) rows = mc_rows_new();
    g_autoptr(GByteArray) left = g_byte_array_new();
    g_autoptr(GByteArray) right = g_byte_array_new();
    mc_results_read(a, item, rows);
    mc_rows_encode(rows, left);
    mc_results_read(b, item, rows);
    mc_rows_encode(rows, right);
    ck_assert(mc_item_is_complete(b->study, item, rows));
    ck_assert_uint_eq(left->len, right->len);
    ck_assert_mem_eq(left->data, right->data, left->len);
}

START_TEST(slow_replications_are_split_into_trials_and_give_the_same_rows)
{
    g_autoptr(mc_results) slow = mc_results_new(study_from(study_text));
    g_autoptr(mc_results) quick = mc_results_new(study_from(study_text));
    history split = {0}, whole = {0};
    serve(slow, (mc_shard){1, 1}, 10, &split);
    serve(quick, (mc_shard){1, 1}, 1e-6, &whole);
    /* Four candidates enter the first round, and two the second. */
    ck_assert_int_eq(split.by_kind[MC_TASK_TRIAL], 10L * (4 + 2));
    ck_assert_int_lt(whole.by_kind[MC_TASK_TRIAL], split.by_kind[MC_TASK_TRIAL] / 2);
    ck_assert(split.by_kind[MC_TASK_FINAL] == 10 && whole.by_kind[MC_TASK_FINAL] == 10);
    for (mc_work_item item = {0, 1}; item.replication <= 5; item.replication++)
        for (item.index = 0; item.index < 2; item.index++)
            assert_same_rows(slow, quick, item);
}
END_TEST

START_TEST(a_shard_takes_its_own_replications_and_a_second_run_the_rest)
{
    static const mc_work_item of_shard[] = {{0, 2}, {1, 2}, {0, 5}, {1, 5}};
    static const mc_work_item rest[] = {
        {0, MC_SEARCH_ITEM}, {0, 1}, {1, 1}, {0, 3}, {1, 3}, {0, 4}, {1, 4}};
    g_autoptr(mc_results) results = mc_results_new(study_from(study_text));
    g_autoptr(GArray) closed = g_array_new(FALSE, FALSE, sizeof(mc_work_item));
    serve(results, (mc_shard){2, 3}, 10, &(history){.closed = closed});
    ck_assert_uint_eq(closed->len, G_N_ELEMENTS(of_shard));
    ck_assert_mem_eq(closed->data, of_shard, sizeof of_shard);
    g_array_set_size(closed, 0);
    serve(results, (mc_shard){1, 1}, 10, &(history){.closed = closed});
    ck_assert_uint_eq(closed->len, G_N_ELEMENTS(rest));
    ck_assert_mem_eq(closed->data, rest, sizeof rest);
    g_autoptr(mc_scheduler) finished = mc_scheduler_new(results, (mc_shard){1, 1}, 1);
    ck_assert(mc_scheduler_is_done(finished));
}
END_TEST

START_TEST(a_busy_rank_gets_none_of_the_last_tasks)
{
    g_autoptr(mc_results) results = mc_results_new(study_from(study_text));
    g_autoptr(mc_scheduler) scheduler = mc_scheduler_new(results, (mc_shard){1, 1}, 64);
    g_autoptr(GByteArray) batch = g_byte_array_new();
    ck_assert_int_eq(mc_scheduler_assign(scheduler, 0, 4, 0, batch), 0);
    ck_assert_int_eq(mc_scheduler_assign(scheduler, 0, 4, 3, batch), 3);
}
END_TEST

START_TEST(a_silent_ranks_tasks_go_to_another)
{
    g_autoptr(mc_results) results = mc_results_new(study_from(study_text));
    g_autoptr(mc_scheduler) scheduler = mc_scheduler_new(results, (mc_shard){1, 1}, 2);
    g_autoptr(GByteArray) first = g_byte_array_new();
    g_autoptr(GByteArray) second = g_byte_array_new();
    ck_assert_int_eq(mc_scheduler_assign(scheduler, 1, 1, 1, first), 1);
    ck_assert(mc_scheduler_take_back(scheduler, 2) == 0 &&
              mc_scheduler_take_back(scheduler, 1) == 1);
    ck_assert_int_eq(mc_scheduler_assign(scheduler, 2, 1, 1, second), 1);
    mc_task lost, again;
    memcpy(&lost, first->data, sizeof lost);
    memcpy(&again, second->data, sizeof again);
    ck_assert(again.kind == MC_TASK_SEARCH && lost.kind == MC_TASK_SEARCH && again.id != lost.id);
    /* The first rank wakes up, and its result is no longer wanted. */
    mc_task_report report;
    mc_record record;
    G_GNUC_UNUSED g_autoptr(GBytes) message =
        run_task(results->study, &lost, NULL, &report, &record);
    mc_scheduler_accept(scheduler, &report, &record);
    ck_assert(!mc_results_has(results, lost.item));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_silent_ranks_tasks_go_to_another);
    tcase_add_test(tests, slow_replications_are_split_into_trials_and_give_the_same_rows);
    tcase_add_test(tests, a_shard_takes_its_own_replications_and_a_second_run_the_rest);
    tcase_add_test(tests, a_busy_rank_gets_none_of_the_last_tasks);
}
