/* Nadaraya-Watson regression, with a Gaussian kernel of one bandwidth on the standardised inputs.
 */
#include "common/base/clock.h"
#include "worker/estimators/estimator.h"
#include "worker/network/kernel/denormals.h"
#include "worker/network/model.h"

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

static void predict(const mc_fit_request *request, const mc_scale *scale, const mc_examples *known,
                    int first, double *predicted)
{
    enum { ROWS_AT_A_TIME = 256 }; /* between looks at the clock and at cancellation */
    const mc_tools *tools = request->tools;
    int inputs = request->inputs, rows = request->train + request->test;
    double bandwidth = request->candidate->value, start = mc_clock_thread();
    float *columns = mc_floats_new((size_t)known->stride * MC_CHUNK), means[ROWS_AT_A_TIME];
    for (int row = first; row < rows && !*tools->cancelled; row += ROWS_AT_A_TIME) {
        int count = MIN(ROWS_AT_A_TIME, rows - row);
        g_autoptr(mc_examples) asked =
            mc_standardised_examples(scale, inputs, request->x + (size_t)row * inputs, NULL, count);
        uint64_t mode = mc_denormals_flush();
        tools->kernel->smooth(known, asked, (float)(0.5 / G_LN2 / (bandwidth * bandwidth)), columns,
                              means);
        mc_denormals_restore(mode);
        for (int i = 0; i < count; i++)
            predicted[row + i] = mc_scale_undo(scale[inputs], means[i]);
        if (tools->skipped_seconds) {
            *tools->skipped_seconds += (mc_clock_thread() - start) * (rows - row - count) / count;
            break;
        }
    }
    g_aligned_free(columns);
}

static void fit(const mc_fit_request *request, mc_fit *result)
{
    g_autofree mc_scale *scale =
        mc_scales_of(request->x, request->y, request->train, request->inputs);
    g_autoptr(mc_examples) known =
        mc_standardised_examples(scale, request->inputs, request->x, request->y, request->train);
    result->skipped_training_rows = request->is_trial;
    int first = request->is_trial ? request->train : 0;
    predict(request, scale, known, first, result->predicted);
    /* Three for each input, and some 20 for the weight and the sums. */
    result->flops =
        (3.0 * request->inputs + 20) * request->train * (request->train + request->test - first);
}

const mc_estimator mc_estimator_kernel = {
    .member = {"kernel", table, sizeof(settings), count_candidates},
    .propose = propose,
    .fit = fit};
