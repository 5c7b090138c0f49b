#include "worker/model/training_job.h"

#include "common/statistics/loss.h"
#include "common/statistics/scale.h"

#include <math.h>

enum { EPOCHS_A_CHECK = 32 };

static const double dry_run_seconds = 0.02;

typedef struct {
    GArray *jobs;
    mc_context *context;
    double share_of_each;
} job_list;

static void clear_job(gpointer job)
{
    mc_network_free(((mc_training_job *)job)->network);
}

GArray *mc_training_jobs_new(void)
{
    GArray *jobs = g_array_new(FALSE, FALSE, sizeof(mc_training_job));
    g_array_set_clear_func(jobs, clear_job);
    return jobs;
}

/* Whether a dry run has seen enough. If so, it is told what the rest would take. */
static bool cut_short(const mc_training_job *job, mc_context *context, double start)
{
    double spent = mc_clock_thread() - start;
    if (job->epochs < EPOCHS_A_CHECK && spent < dry_run_seconds)
        return false;
    context->dry_run->skipped_seconds += spent / job->epochs * (job->training.epochs - job->epochs);
    return true;
}

static void run_epochs(mc_training_job *job, mc_context *context, double share_of_fit)
{
    mc_network *network = job->network;
    int epochs = job->training.epochs;
    g_autoptr(mc_trainer) trainer =
        mc_trainer_new(context->kernel, network, job->examples, &job->training, job->key);
    float *bounds = job->sparsity ? mc_pruning_start(network, *job->sparsity) : NULL;
    mc_trainer_bound(trainer, bounds);
    double start = context->dry_run ? mc_clock_thread() : 0;
    while (job->epochs < epochs && job->status == MC_OK && !mc_is_cancelled(context)) {
        if (bounds)
            mc_pruning_advance(network, *job->sparsity, bounds, job->epochs, epochs);
        mc_trainer_epoch(trainer, job->epochs++);
        if (context->progress)
            context->progress(share_of_fit / epochs, context->progress_data);
        if ((job->epochs % EPOCHS_A_CHECK == 0 || job->epochs == epochs) &&
            !mc_trainer_is_finite(trainer))
            job->status = MC_DIVERGED;
        else if (context->dry_run && cut_short(job, context, start))
            break;
    }
    g_aligned_free(bounds);
}

static void judge_training(mc_training_job *job, const mc_kernel *kernel)
{
    const mc_examples *examples = job->examples;
    g_autofree float *outputs = g_new(float, examples->count);
    g_autofree double *fitted = g_new(double, examples->count);
    g_autofree double *targets = g_new(double, examples->count);
    mc_network_predict(kernel, job->network, examples, outputs, &job->dead_units);
    for (int row = 0; row < examples->count; row++) {
        fitted[row] = outputs[row];
        targets[row] = mc_examples_row(examples, row)[examples->inputs];
    }
    job->mse = mc_mean_loss(MC_LOSS_SQUARED, fitted, targets, examples->count);
    if (!isfinite(job->mse))
        job->status = MC_DIVERGED;
    else if (mc_scale_is_flat(mc_scale_of(fitted, 1, examples->count),
                              mc_scale_of(targets, 1, examples->count).spread))
        job->status = MC_COLLAPSED;
}

static void train(int index, void *data)
{
    const job_list *all = data;
    mc_training_job *job = mc_training_job_at(all->jobs, (guint)index);
    job->network = mc_network_new(job->examples->inputs, job->widths);
    mc_network_initialise(job->network, job->training.init, job->key);
    run_epochs(job, all->context, all->share_of_each);
    job->flops = mc_network_flops_to_train(job->network) * job->examples->count * job->epochs;
    if (job->status == MC_OK)
        judge_training(job, all->context->kernel);
}

double mc_training_jobs_run(GArray *jobs, mc_context *context, double share_of_fit)
{
    mc_parallel_for(context->threads, (int)jobs->len, train,
                    &(job_list){jobs, context, share_of_fit / jobs->len});
    double flops = 0;
    for (guint k = 0; k < jobs->len; k++)
        flops += mc_training_job_at(jobs, k)->flops;
    return flops;
}
