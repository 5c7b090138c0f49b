#include "coordinator/schedule/failure_watch.h"

#include "coordinator/results/walk.h"
#include "worker/external/function.h"

enum { FAILURES_TO_GIVE_UP = 10 };

typedef struct {
    bool is_sound, is_given_up;
    int failures;
    GHashTable *unfailed; /* the scenarios in which it runs, and has not failed yet */
} standing;

struct mc_failure_watch {
    const mc_study *study;
    standing *method;
    int unproven; /* the methods without a sound result */
    mc_rows *rows;
};

static void take_success(mc_failure_watch *watch, standing *own)
{
    watch->unproven -= !own->is_sound;
    own->is_sound = true;
}

static void take_stored(mc_failure_watch *watch, const mc_scenario *scenario, const mc_rows *rows)
{
    for (int m = 0; m < mc_names_count(watch->study->methods); m++) {
        const char *failure = NULL;
        if (scenario->method[m] && mc_method_outcome(scenario->method[m], rows, &failure) &&
            !failure)
            take_success(watch, &watch->method[m]);
    }
}

mc_failure_watch *mc_failure_watch_new(const mc_results *results)
{
    const mc_study *study = results->study;
    int methods = mc_names_count(study->methods);
    mc_failure_watch *watch = g_new(mc_failure_watch, 1);
    *watch = (mc_failure_watch){study, g_new0(standing, methods), methods, mc_rows_new()};
    for (int m = 0; m < methods; m++) {
        watch->method[m].unfailed = g_hash_table_new(NULL, NULL);
        for (int s = 0; s < study->scenarios; s++)
            if (study->scenario[s].method[m])
                g_hash_table_add(watch->method[m].unfailed, &study->scenario[s]);
    }
    for (int s = 0; s < study->scenarios; s++)
        for (g_auto(mc_walk) at = mc_walk_start(results, mc_span_from(s, 1));
             watch->unproven > 0 && mc_walk_next_block(&at);)
            take_stored(watch, &study->scenario[s], at.rows);
    return watch;
}

void mc_failure_watch_free(mc_failure_watch *watch)
{
    for (int m = 0; m < mc_names_count(watch->study->methods); m++)
        g_hash_table_unref(watch->method[m].unfailed);
    g_free(watch->method);
    mc_rows_free(watch->rows);
    g_free(watch);
}

static void show_failure(const mc_study *study, const char *name, const mc_scenario *scenario,
                         int replication, const char *message)
{
    g_autofree char *replay = mc_method_replay_call(
        study, scenario, mc_scenario_method(study, scenario, name), replication);
    mc_note("%s failed in replication %d of %s: %s%s%s", name, replication, scenario->label,
            message, replay ? "\nTo repeat that call in your own session: " : "",
            replay ? replay : "");
}

/* Returns whether it gives up on the method. */
static bool take_failure(const mc_study *study, standing *own, const char *name,
                         const mc_scenario *scenario, mc_block block, const char *message)
{
    if (own->failures == 0)
        show_failure(study, name, scenario, block.first.replication, message);
    own->failures += block.count;
    g_hash_table_remove(own->unfailed, scenario);
    if (own->is_sound || own->is_given_up || own->failures < FAILURES_TO_GIVE_UP ||
        g_hash_table_size(own->unfailed) > 0)
        return false;
    mc_note("%s is left out from here on, as its first %d replications have all failed", name,
            own->failures);
    return own->is_given_up = true;
}

static void take_record(mc_failure_watch *watch, const mc_record *record, GArray *given_up)
{
    mc_rows_clear(watch->rows);
    mc_rows_decode(watch->rows, record->rows, record->length);
    const mc_scenario *scenario = mc_item_scenario(watch->study, record->block.first);
    for (int m = 0; scenario && m < mc_names_count(watch->study->methods); m++) {
        const char *name = mc_names_list(watch->study->methods)[m], *failure = NULL;
        if (!scenario->method[m] || !mc_method_outcome(scenario->method[m], watch->rows, &failure))
            continue;
        if (!failure)
            take_success(watch, &watch->method[m]);
        else if (take_failure(watch->study, &watch->method[m], name, scenario, record->block,
                              failure))
            g_array_append_val(given_up, m);
    }
}

void mc_failure_watch_take(mc_failure_watch *watch, const mc_task_report *report, mc_frames records,
                           GArray *given_up)
{
    mc_record record;
    while ((report->has_failure || watch->unproven > 0) && mc_frames_next(&records, &record))
        take_record(watch, &record, given_up);
}
