#include "worker/network/model.h"

#include "common/base/clock.h"

mc_model *mc_model_new(const mc_widths *widths, const mc_training *training, const double *x,
                       const double *y, int rows, int inputs, mc_key key)
{
    mc_model *model = g_new(mc_model, 1);
    *model = (mc_model){inputs, mc_scales_of(x, y, rows, inputs), mc_network_new(inputs, widths)};
    for (int i = 0; i <= inputs; i++)
        if (i < inputs ? training->standardize == MC_STANDARDIZE_NONE
                       : training->standardize != MC_STANDARDIZE_BOTH)
            model->scale[i] = mc_unit_scale;
    mc_network_initialise(model->network, training->init, key);
    return model;
}

void mc_model_free(mc_model *model)
{
    if (!model)
        return;
    mc_network_free(model->network);
    g_free(model->scale);
    g_free(model);
}

mc_examples *mc_standardised_examples(const mc_scale *scale, int inputs, const double *x,
                                      const double *y, int rows)
{
    mc_examples *examples = mc_examples_new(rows, inputs);
    for (int row = 0; row < rows; row++) {
        float *values = mc_examples_row(examples, row);
        /* An input that never varied in training taught nothing, so its weights are noise. */
        for (int i = 0; i < inputs; i++)
            if (!scale[i].constant)
                values[i] = (float)mc_scale_apply(scale[i], x[(size_t)row * inputs + i]);
        values[inputs] = y ? (float)mc_scale_apply(scale[inputs], y[row]) : 0;
    }
    return examples;
}

int mc_model_train(mc_model *model, const mc_tools *tools, const mc_examples *examples,
                   const mc_training *training, const mc_sparsity *sparsity, mc_key key,
                   bool *diverged)
{
    enum { EPOCHS_A_CHECK = 32 };
    g_autoptr(mc_trainer) trainer =
        mc_trainer_new(tools->kernel, model->network, examples, training, key);
    float *bounds = sparsity ? mc_pruning_start(model->network, *sparsity) : NULL;
    mc_trainer_bound(trainer, bounds);
    static const double pilot_seconds = 0.02;
    double start = tools->skipped_seconds ? mc_clock_thread() : 0;
    int epochs = 0;
    for (*diverged = false; epochs < training->epochs && !*diverged && !*tools->cancelled;) {
        if (sparsity)
            mc_pruning_advance(model->network, *sparsity, bounds, epochs, training->epochs);
        mc_trainer_epoch(trainer, epochs++);
        if (epochs % EPOCHS_A_CHECK == 0 || epochs == training->epochs)
            *diverged = !mc_trainer_is_finite(trainer);
        double spent = tools->skipped_seconds ? mc_clock_thread() - start : 0;
        if (tools->skipped_seconds && !*diverged &&
            (epochs == EPOCHS_A_CHECK || spent > pilot_seconds)) {
            *tools->skipped_seconds += spent / epochs * (training->epochs - epochs);
            break;
        }
    }
    g_aligned_free(bounds);
    return epochs;
}

void mc_model_predict(const mc_model *model, const mc_kernel *kernel, const mc_examples *examples,
                      double *predicted, int *dead_units)
{
    g_autofree float *outputs = g_new(float, examples->count);
    mc_network_predict(kernel, model->network, examples, outputs, dead_units);
    mc_scale target = model->scale[model->inputs];
    for (int row = 0; row < examples->count; row++)
        predicted[row] = target.constant ? target.center : mc_scale_undo(target, outputs[row]);
}
