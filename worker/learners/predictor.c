#include "worker/learners/predictor.h"

#include "common/base/text.h"

#include <math.h>

mc_predictor *mc_predictor_new(void)
{
    mc_predictor *predictor = g_new(mc_predictor, 1);
    *predictor = (mc_predictor){.parameters = NAN};
    return predictor;
}

void mc_predictor_free(mc_predictor *predictor)
{
    if (!predictor)
        return;
    if (predictor->type)
        predictor->type->free(predictor->state);
    mc_pairs_free(predictor->chosen);
    g_free(predictor->fill);
    g_clear_pointer(&predictor->measures, g_array_unref);
    g_free(predictor);
}

void mc_predictor_give_up(mc_predictor *predictor, mc_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *clipped = mc_text_clip(message, MC_MAX_MESSAGE_BYTES);
    g_strlcpy(predictor->message, clipped, sizeof predictor->message);
    predictor->status = status;
}

static bool predict_by_model(const void *model, mc_data rows, mc_context *context,
                             double *predicted, G_GNUC_UNUSED GError **error)
{
    mc_model_predict(model, context->kernel, rows, predicted);
    return true;
}

static void free_model(void *model)
{
    mc_model_free(model);
}

static const mc_predictor_type model_type = {predict_by_model, free_model};

void mc_predictor_set_model(mc_predictor *predictor, mc_model *model)
{
    predictor->type = &model_type;
    predictor->state = model;
    predictor->parameters = mc_model_parameters(model);
    predictor->flops_a_row = mc_model_flops_to_predict(model);
}

mc_model *mc_predictor_model(const mc_predictor *predictor)
{
    return predictor->type == &model_type ? predictor->state : NULL;
}

void mc_predictor_note_left_out(mc_predictor *predictor, int unsound, int members)
{
    if (unsound > 0)
        g_snprintf(predictor->message, sizeof predictor->message,
                   "left out %d of %d networks as unsound", unsound, members);
}

bool mc_predictor_predict(const mc_predictor *predictor, mc_data rows, mc_context *context,
                          double *predicted, GError **error)
{
    if (!predictor->type)
        return mc_fail(error, "%s", predictor->message);
    if (rows.has_missing && !predictor->fill)
        return mc_fail(error, "these rows may have missing inputs, and the training rows had none");
    g_auto(mc_data_copy) whole = mc_data_impute(rows, predictor->fill);
    return predictor->type->predict(predictor->state, mc_data_without_targets(whole.data), context,
                                    predicted, error);
}
