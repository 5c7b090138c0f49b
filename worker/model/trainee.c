#include "worker/model/trainee.h"

#include "worker/data/scale.h"

#include <math.h>

enum { EPOCHS_A_CHECK = 32 };

static const double pilot_seconds = 0.02;

typedef struct {
    GArray *trainees;
    const mc_tools *tools;
    double progress_each;
} cohort;

static void clear_trainee(gpointer trainee)
{
    mc_network_free(((mc_trainee *)trainee)->network);
}

GArray *mc_trainees_new(void)
{
    GArray *trainees = g_array_new(FALSE, FALSE, sizeof(mc_trainee));
    g_array_set_clear_func(trainees, clear_trainee);
    return trainees;
}

/* Whether a pilot has seen enough. If so, it is told what the rest would take. */
static bool cut_short(const mc_trainee *trainee, const mc_tools *tools, double start)
{
    double spent = mc_clock_thread() - start;
    if (trainee->epochs < EPOCHS_A_CHECK && spent < pilot_seconds)
        return false;
    *tools->skipped_seconds +=
        spent / trainee->epochs * (trainee->training.epochs - trainee->epochs);
    return true;
}

static void run_epochs(mc_trainee *trainee, const mc_tools *tools, double progress)
{
    mc_network *network = trainee->network;
    int epochs = trainee->training.epochs;
    g_autoptr(mc_trainer) trainer =
        mc_trainer_new(tools->kernel, network, trainee->examples, &trainee->training, trainee->key);
    float *bounds = trainee->sparsity ? mc_pruning_start(network, *trainee->sparsity) : NULL;
    mc_trainer_bound(trainer, bounds);
    double start = tools->skipped_seconds ? mc_clock_thread() : 0;
    while (trainee->epochs < epochs && trainee->status == MC_OK && !*tools->cancelled) {
        if (bounds)
            mc_pruning_advance(network, *trainee->sparsity, bounds, trainee->epochs, epochs);
        mc_trainer_epoch(trainer, trainee->epochs++);
        if (tools->progress)
            *tools->progress += (long long)(progress / epochs);
        if ((trainee->epochs % EPOCHS_A_CHECK == 0 || trainee->epochs == epochs) &&
            !mc_trainer_is_finite(trainer))
            trainee->status = MC_DIVERGED;
        else if (tools->skipped_seconds && cut_short(trainee, tools, start))
            break;
    }
    g_aligned_free(bounds);
}

static void examine(mc_trainee *trainee, const mc_kernel *kernel)
{
    const mc_examples *examples = trainee->examples;
    g_autofree float *outputs = g_new(float, examples->count);
    g_autofree double *fitted = g_new(double, examples->count);
    g_autofree double *targets = g_new(double, examples->count);
    mc_network_predict(kernel, trainee->network, examples, outputs, &trainee->dead_units);
    for (int row = 0; row < examples->count; row++) {
        fitted[row] = outputs[row];
        targets[row] = mc_examples_row(examples, row)[examples->inputs];
    }
    trainee->mse = mc_mean_squared_error(fitted, targets, examples->count);
    if (!isfinite(trainee->mse))
        trainee->status = MC_DIVERGED;
    else if (mc_scale_is_flat(mc_scale_of(fitted, 1, examples->count),
                              mc_scale_of(targets, 1, examples->count).spread))
        trainee->status = MC_COLLAPSED;
}

static void train(int index, void *context)
{
    const cohort *all = context;
    mc_trainee *trainee = mc_trainee_at(all->trainees, (guint)index);
    trainee->network = mc_network_new(trainee->examples->inputs, trainee->widths);
    mc_network_initialise(trainee->network, trainee->training.init, trainee->key);
    run_epochs(trainee, all->tools, all->progress_each);
    trainee->flops =
        mc_network_flops_to_train(trainee->network) * trainee->examples->count * trainee->epochs;
    if (trainee->status == MC_OK)
        examine(trainee, all->tools->kernel);
}

double mc_trainees_train(GArray *trainees, const mc_tools *tools, double share_of_fit)
{
    mc_crew_do(tools->crew, (int)trainees->len, train,
               &(cohort){trainees, tools, MC_WHOLE_FIT * share_of_fit / trainees->len});
    double flops = 0;
    for (guint k = 0; k < trainees->len; k++)
        flops += mc_trainee_at(trainees, k)->flops;
    return flops;
}
