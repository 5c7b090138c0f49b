#include "worker/model/model.h"

#include <math.h>
#include <string.h>

mc_model *mc_model_new(int inputs, mc_scale *scale)
{
    mc_model *model = g_new(mc_model, 1);
    *model = (mc_model){.inputs = inputs,
                        .scale = scale,
                        .slopes = g_new0(double, inputs),
                        .networks = g_ptr_array_new_with_free_func((GDestroyNotify)mc_network_free),
                        .shares = g_array_new(FALSE, FALSE, sizeof(double))};
    return model;
}

mc_model *mc_model_for(mc_data train, mc_standardize standardize)
{
    mc_scale *scale = mc_scales_of(train);
    for (int i = 0; i <= train.inputs; i++)
        if (i < train.inputs ? standardize == MC_STANDARDIZE_NONE
                             : standardize != MC_STANDARDIZE_BOTH)
            scale[i] = mc_unit_scale;
    return mc_model_new(train.inputs, scale);
}

void mc_model_free(mc_model *model)
{
    if (!model)
        return;
    g_ptr_array_unref(model->networks);
    g_array_unref(model->shares);
    g_free(model->slopes);
    g_free(model->scale);
    g_free(model);
}

void mc_model_add(mc_model *model, mc_network *network, double share)
{
    g_ptr_array_add(model->networks, network);
    g_array_append_val(model->shares, share);
}

mc_examples *mc_standardised_examples(const mc_scale *scale, mc_data data)
{
    int inputs = data.inputs;
    mc_examples *examples = mc_examples_new(data.rows, inputs);
    for (int row = 0; row < data.rows; row++) {
        float *values = mc_examples_row(examples, row);
        /* An input that never varied in training taught nothing, so its weights are noise. */
        for (int i = 0; i < inputs; i++)
            if (!scale[i].constant)
                values[i] = (float)mc_scale_apply(scale[i], data.x[(size_t)row * inputs + i]);
        values[inputs] = data.y ? (float)mc_scale_apply(scale[inputs], data.y[row]) : 0;
    }
    return examples;
}

static void add_networks(const mc_model *model, const mc_kernel *kernel, mc_data data, double *sums)
{
    g_autoptr(mc_examples) examples = mc_standardised_examples(model->scale, data);
    g_autofree float *outputs = g_new(float, data.rows);
    for (guint k = 0; k < model->networks->len; k++) {
        mc_network_predict(kernel, model->networks->pdata[k], examples, outputs, NULL);
        for (int row = 0; row < data.rows; row++)
            sums[row] += g_array_index(model->shares, double, k) * outputs[row];
    }
    /* Such inputs overflow single precision, and a ReLU would turn the NaN into a harmless 0. */
    for (int row = 0; row < data.rows; row++)
        for (int i = 0; i < data.inputs; i++)
            if (fabsf(mc_examples_row(examples, row)[i]) > 1e30F)
                sums[row] = NAN;
}

static void predict_linear_part(const mc_model *model, const mc_vector_kernel *vectors,
                                mc_data data, double *predicted)
{
    g_autofree double *center = g_new(double, 2 * (size_t)data.inputs);
    double *weight = center + data.inputs;
    for (int i = 0; i < data.inputs; i++) {
        center[i] = model->scale[i].center;
        weight[i] = model->slopes[i] / model->scale[i].spread;
    }
    vectors->weigh_rows(data.x, data.rows, data.inputs, center, weight, predicted);
}

void mc_model_predict(const mc_model *model, const mc_kernel *kernel, mc_data data,
                      double *predicted)
{
    if (mc_model_slopes(model) > 0)
        predict_linear_part(model, kernel->vectors, data, predicted);
    else
        memset(predicted, 0, data.rows * sizeof *predicted);
    if (model->networks->len > 0)
        add_networks(model, kernel, data, predicted);
    mc_scale target = model->scale[model->inputs];
    for (int row = 0; row < data.rows; row++)
        predicted[row] = target.constant ? target.center : mc_scale_undo(target, predicted[row]);
}

int mc_model_slopes(const mc_model *model)
{
    int count = 0;
    for (int i = 0; i < model->inputs; i++)
        count += model->slopes[i] != 0;
    return count;
}

double mc_model_parameters(const mc_model *model)
{
    double count = mc_model_slopes(model);
    for (guint k = 0; k < model->networks->len; k++)
        count += mc_network_nonzero_parameters(model->networks->pdata[k]);
    return count;
}

double mc_model_flops_to_predict(const mc_model *model)
{
    double flops = 2 * mc_model_slopes(model);
    for (guint k = 0; k < model->networks->len; k++)
        flops += mc_network_flops_to_predict(model->networks->pdata[k]);
    return flops;
}

mc_scale *mc_scales_of(mc_data data)
{
    mc_scale *scale = g_new(mc_scale, data.inputs + 1);
    for (int i = 0; i < data.inputs; i++)
        scale[i] = mc_scale_of(data.x + i, data.inputs, data.rows);
    scale[data.inputs] = mc_scale_of(data.y, 1, data.rows);
    return scale;
}
