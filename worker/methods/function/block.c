#include "worker/methods/function/block.h"

#include "common/base/text.h"
#include "worker/external/runner.h"
#include "worker/methods/function/sample_steps.h"
#include "worker/methods/function/setup.h"

/* A request is long beside its fixed cost, and short enough that a stop loses little. */
static const double seconds_a_request = 0.1;

enum { MOST_VALUES = 1 << 19, MOST_GROWTH = 8 };

/* One function on one sample. */
typedef struct {
    int replication;
    const mc_method *method;
    const mc_steps *steps;
    int step;
    json_t *failure; /* the answer, if the sample is of no use; or NULL */
} call;

typedef struct {
    mc_steps *steps[MC_LANGUAGES];
    int *slot;     /* of each method, or -1 */
    GArray *calls; /* by rising replication */
    guint next;    /* No call before this one will be asked for again. */
    int scenario, items;
    double seconds; /* that it took */
} batch;

static void clear_call(gpointer own)
{
    json_decref(((call *)own)->failure);
}

static batch *new_batch(const mc_study *study, int scenario)
{
    batch own = {.slot = g_new(int, mc_names_count(study->methods)),
                 .calls = g_array_new(FALSE, FALSE, sizeof(call)),
                 .scenario = scenario};
    g_array_set_clear_func(own.calls, clear_call);
    for (int i = 0; i < MC_LANGUAGES; i++)
        own.steps[i] = mc_steps_new(&mc_languages[i]);
    for (int m = 0; m < mc_names_count(study->methods); m++)
        own.slot[m] = -1;
    return g_memdup2(&own, sizeof own);
}

static void free_batch(void *data)
{
    batch *own = data;
    for (int i = 0; i < MC_LANGUAGES; i++)
        mc_steps_free(own->steps[i]);
    g_free(own->slot);
    g_array_unref(own->calls);
    g_free(own);
}

static bool is_function(const mc_method *method)
{
    return method && method->type->work_ahead == mc_function_work_ahead;
}

/* Returns the member of a step that gives the truths, for the caller to free. */
static char *truth_member(mc_workspace *workspace, mc_work_item item, const mc_method *method)
{
    double *truth = g_newa(double, method->estimands + 1);
    const mc_function_setup *setup = method->state;
    mc_function_find_truths(workspace, item, &setup->truths, method->estimands, truth);
    g_autoptr(mc_pairs) values = mc_pairs_new();
    for (int e = 0; e < method->estimands; e++)
        mc_pairs_add(values, method->estimand[e].name, "%s", mc_text_json_number(truth[e]).text);
    g_autofree char *json = mc_pairs_json(values);
    return g_strconcat("\"truth\":", json, NULL);
}

/* `is_wanted` has a flag for each method. */
static void add_item(batch *own, mc_workspace *workspace, mc_work_item item, const bool *is_wanted)
{
    bool has_sample[MC_LANGUAGES] = {false};
    g_autoptr(GError) problem = NULL;
    for (int m = 0; m < mc_item_method_count(workspace->study, item); m++) {
        if (!is_wanted[m])
            continue;
        const mc_method *method = mc_item_method(workspace->study, item, m);
        const mc_function_setup *setup = method->state;
        mc_steps *steps = own->steps[setup->language - mc_languages];
        if (own->slot[m] < 0)
            own->slot[m] =
                mc_steps_define(steps, &setup->function, setup->offer, &workspace->programs);
        if (!problem && !has_sample[setup->language - mc_languages])
            has_sample[setup->language - mc_languages] =
                mc_function_add_sample(steps, workspace, item, &problem);
        call made = {item.replication, method, steps};
        g_autofree char *truth =
            !problem && mc_function_names(&setup->function, "truth", &workspace->programs)
                ? truth_member(workspace, item, method)
                : NULL;
        if (problem)
            made.failure = json_pack("{ss}", "error", problem->message);
        else
            made.step =
                mc_steps_call(steps, MC_CALL, own->slot[m],
                              mc_method_key(mc_workspace_request(workspace, item), method), truth);
        g_array_append_val(own->calls, made);
    }
    own->items++;
}

static bool has_room(const batch *own)
{
    size_t values = 0;
    for (int i = 0; i < MC_LANGUAGES; i++)
        values += own->steps[i]->columns->len;
    return values < MOST_VALUES;
}

static void send_batch(batch *own, mc_context *context)
{
    for (int i = 0; i < MC_LANGUAGES; i++)
        if (own->steps[i]->steps->len > 0)
            mc_runner_run(own->steps[i], context);
}

/* The first request of a scenario has one replication, and shows how long they take. */
static int choose_count(const batch *last, mc_block block)
{
    if (!last || last->scenario != block.first.index)
        return 1;
    double fitting = seconds_a_request / fmax(last->seconds / last->items, 1e-6);
    return (int)CLAMP(fmin(fitting, MOST_GROWTH * fmax(last->items, MOST_GROWTH)), 1, block.count);
}

int mc_function_work_ahead(mc_lookahead *ahead)
{
    mc_workspace *workspace = ahead->workspace;
    const mc_study *study = workspace->study;
    int count = choose_count(workspace->ahead.object, ahead->block);
    batch *own = new_batch(study, ahead->block.first.index);
    mc_workspace_keep_ahead(workspace, own, free_batch);
    double start = mc_context_clock(&workspace->context);
    bool *is_wanted = g_newa0(bool, mc_names_count(study->methods));
    while (own->items < count && has_room(own)) {
        mc_work_item item = mc_lookahead_visit(ahead, own->items, is_wanted);
        for (int m = 0; m < mc_names_count(study->methods); m++)
            is_wanted[m] = is_wanted[m] && is_function(mc_item_method(study, item, m));
        add_item(own, workspace, item, is_wanted);
        mc_workspace_set_sample_aside(workspace, item);
    }
    send_batch(own, &workspace->context);
    own->seconds = mc_context_clock(&workspace->context) - start;
    return own->items;
}

static json_t *answer_of(const call *made)
{
    return made->failure ? made->failure : mc_steps_at(made->steps, made->step)->answer;
}

const json_t *mc_function_answer(const mc_work *work)
{
    batch *own = work->workspace->ahead.object;
    for (guint i = own->next; i < own->calls->len; i++) {
        const call *made = &g_array_index(own->calls, call, i);
        if (made->replication == work->item.replication && made->method == work->method) {
            own->next = i;
            return answer_of(made);
        }
    }
    return NULL;
}

json_t *mc_function_try(mc_work *work)
{
    const mc_study *study = work->workspace->study;
    bool *is_wanted = g_newa0(bool, mc_names_count(study->methods));
    for (int m = 0; m < mc_names_count(study->methods); m++)
        is_wanted[m] = work->scenario->method[m] == work->method;
    batch *own = new_batch(study, work->item.index);
    add_item(own, work->workspace, work->item, is_wanted);
    send_batch(own, work->context);
    json_t *answer = json_incref(answer_of(&g_array_index(own->calls, call, 0)));
    free_batch(own);
    return answer;
}
