/* Nadaraya-Watson regression, with a Gaussian kernel of one bandwidth on standardised inputs. */
#include "common/base/clock.h"
#include "worker/estimators/estimator.h"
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
    const settings *s = proposal->variant->settings;
    double scott = pow(proposal->scenario->shape.train, -1.0 / (proposal->inputs + 4));
    for (int i = 0; i < proposal->variant->candidates; i++) {
        char rounded[G_ASCII_DTOSTR_BUF_SIZE]; /* to three digits, which a user can type again */
        g_ascii_formatd(rounded, sizeof rounded, "%.3g", scott * exp2((i - BELOW_SCOTT) / 2.0));
        mc_proposal_add_value(proposal, "", "bandwidth",
                              s->bandwidth > 0 ? s->bandwidth : g_ascii_strtod(rounded, NULL));
    }
    return true;
}

/* Returns the flops. */
static double predict(const mc_fit_request *request, const mc_scale *scale,
                      const mc_examples *known, mc_data data, double *predicted)
{
    enum { ROWS_AT_A_TIME = 256 }; /* between looks at the clock and at cancellation */
    const mc_tools *tools = request->tools;
    double bandwidth = request->candidate->value, start = mc_clock_thread();
    float *columns = mc_floats_new((size_t)known->stride * MC_CHUNK), means[ROWS_AT_A_TIME];
    for (int row = 0; row < data.rows && !*tools->cancelled; row += ROWS_AT_A_TIME) {
        int count = MIN(ROWS_AT_A_TIME, data.rows - row);
        g_autoptr(mc_examples) asked =
            mc_standardised_examples(scale, mc_data_slice(data, row, count));
        uint64_t mode = mc_denormals_flush();
        tools->kernel->smooth(known, asked, (float)(0.5 / G_LN2 / (bandwidth * bandwidth)), columns,
                              means);
        mc_denormals_restore(mode);
        for (int i = 0; i < count; i++)
            predicted[row + i] = mc_scale_undo(scale[data.inputs], means[i]);
        if (tools->skipped_seconds) {
            *tools->skipped_seconds +=
                (mc_clock_thread() - start) * (data.rows - row - count) / count;
            break;
        }
    }
    g_aligned_free(columns);
    /* Three for each input, and some 20 for the weight and the sums. */
    return (3.0 * data.inputs + 20) * known->count * data.rows;
}

static void fit(const mc_fit_request *request, mc_fit *result)
{
    g_autofree mc_scale *scale = mc_scales_of(request->train);
    g_autoptr(mc_examples) known = mc_standardised_examples(scale, request->train);
    result->flops = predict(request, scale, known, request->test, result->predicted);
    result->skipped_training_rows = request->is_trial;
    if (!request->is_trial)
        result->flops += predict(request, scale, known, request->train, result->fitted);
}

const mc_estimator mc_estimator_kernel = {
    .member = {"kernel", table, sizeof(settings), count_candidates},
    .propose = propose,
    .fit = fit};
