/* Nadaraya-Watson regression, with a Gaussian kernel of one bandwidth on standardised inputs. */
#include "worker/learning/candidates.h"
#include "worker/network/kernel/denormals.h"

#include <math.h>

/* From a sixteenth of Scott's n^(-1 / (inputs + 4)) to four times it, in steps of sqrt(2). */
enum { BANDWIDTHS = 13, BELOW_SCOTT = 8 };

typedef struct {
    double bandwidth; /* 0 to cross-validate */
} settings;

static bool read_bandwidth(const mc_setting *setting, const mc_node *value, void *field,
                           GError **error)
{
    return mc_node_is(value, "auto") || mc_read_number(setting, value, field, error);
}

static const mc_setting table[] = {
    {"bandwidth", read_bandwidth, offsetof(settings, bandwidth), "auto", .least = 1e-9,
     .most = 1e9},
    {0},
};

static int count_candidates(const void *chosen, G_GNUC_UNUSED const mc_structure *structure)
{
    return ((const settings *)chosen)->bandwidth > 0 ? 1 : BANDWIDTHS;
}

static bool propose(mc_proposal *proposal, G_GNUC_UNUSED GError **error)
{
    const settings *s = proposal->settings;
    double scott = pow(proposal->request.rows, -1.0 / (proposal->request.inputs + 4));
    for (int i = 0; i < proposal->most_candidates; i++) {
        char rounded[G_ASCII_DTOSTR_BUF_SIZE]; /* to three digits, which a user can type again */
        g_ascii_formatd(rounded, sizeof rounded, "%.3g", scott * exp2((i - BELOW_SCOTT) / 2.0));
        mc_proposal_add_value(proposal, NULL, "bandwidth",
                              s->bandwidth > 0 ? s->bandwidth : g_ascii_strtod(rounded, NULL));
    }
    return true;
}

typedef struct {
    mc_model *units; /* It only standardises. */
    mc_examples *known;
    double bandwidth;
} smoother;

static bool predict(const void *state, mc_data data, mc_context *context, double *predicted,
                    G_GNUC_UNUSED GError **error)
{
    enum { ROWS_AT_A_TIME = 256 }; /* between looks at the clock and at cancellation */
    const smoother *fitted = state;
    float sharpness = (float)(0.5 / G_LN2 / (fitted->bandwidth * fitted->bandwidth));
    double start = mc_clock_thread();
    float *columns = mc_floats_new((size_t)fitted->known->stride * MC_CHUNK), means[ROWS_AT_A_TIME];
    for (int row = 0; row < data.rows && !mc_is_cancelled(context); row += ROWS_AT_A_TIME) {
        int count = MIN(ROWS_AT_A_TIME, data.rows - row);
        g_autoptr(mc_examples) asked =
            mc_model_examples(fitted->units, mc_data_slice(data, row, count));
        uint64_t mode = mc_denormals_flush();
        context->kernel->smooth(fitted->known, asked, sharpness, columns, means);
        mc_denormals_restore(mode);
        for (int i = 0; i < count; i++)
            predicted[row + i] = mc_scale_undo(fitted->units->scale[data.inputs], means[i]);
        if (context->dry_run) {
            context->dry_run->skipped_seconds +=
                (mc_clock_thread() - start) * (data.rows - row - count) / count;
            break;
        }
    }
    g_aligned_free(columns);
    return true;
}

static void free_smoother(void *state)
{
    smoother *fitted = state;
    mc_model_free(fitted->units);
    mc_examples_free(fitted->known);
    g_free(fitted);
}

static const mc_predictor_type smoother_type = {predict, free_smoother,
                                                MC_TRAINING_ROWS_EXCEPT_IN_TRIALS};

static void fit(const mc_learner *learner, mc_data train, G_GNUC_UNUSED mc_key key,
                G_GNUC_UNUSED mc_context *context, mc_predictor *predictor)
{
    smoother *fitted = g_new(smoother, 1);
    fitted->units = mc_model_for(train, MC_STANDARDIZE_BOTH);
    fitted->known = mc_model_examples(fitted->units, train);
    fitted->bandwidth = learner->value;
    predictor->type = &smoother_type;
    predictor->state = fitted;
    /* A pair of rows takes three flops for each input, and some 20 for the weight and the sums. */
    predictor->flops_a_row = (3.0 * train.inputs + 20) * train.rows;
}

const mc_learner_type mc_learner_nadaraya_watson = {
    .plugin = {"kernel", table, sizeof(settings), count_candidates},
    .propose = propose,
    .fit = fit,
    .ignores_keys = true};
