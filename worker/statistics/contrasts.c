#include "worker/statistics/contrasts.h"

#include "worker/data/labels.h"
#include "worker/statistics/series.h"

#include <math.h>

static GArray *zeros(int count)
{
    return g_array_set_size(g_array_new(FALSE, TRUE, sizeof(double)), (guint)count);
}

/* Helmert's contrasts of the groups' totals, which lead to the t test on those totals. For groups
 * of one size that is the usual clustered test. For others it errs on the safe side, where the
 * usual one rejects too often. */
static GArray *contrasts_of_groups(const double *value, mc_data rows)
{
    g_auto(mc_labels) groups = mc_labels_of(rows.group, rows.rows);
    g_autofree double *total = g_new0(double, groups.count);
    for (int row = 0; row < rows.rows; row++)
        total[groups.of_row[row]] += value[row] / rows.rows;
    GArray *contrasts = zeros(groups.count - 1);
    double earlier = 0;
    for (int g = 1; g < groups.count; g++) {
        earlier += total[g - 1];
        g_array_index(contrasts, double, g - 1) =
            (earlier - g * total[g]) * sqrt(groups.count / (g * (g + 1.0)));
    }
    return contrasts;
}

/* Errors that overlap by the delay have less variance along faster cosines, so a term needs two
 * stretches of that length. The first few terms matter most to a test's power, and need less.
 * Beyond a few hundred terms a further one only costs time. */
static int count_cosines(mc_data rows)
{
    enum { FIRST_FEW = 6, MOST_COSINES = 400 };
    double stretches = (double)rows.rows / rows.delay;
    int slow_enough = (int)fmax(stretches / 2, fmin(stretches / 1.25, FIRST_FEW));
    return rows.rows < 2 ? 0 : CLAMP(MIN(mc_cosine_terms(rows.rows), slow_enough), 1, MOST_COSINES);
}

/* The slowest terms of the cosine transform, which give the equal-weighted cosine variance. */
static GArray *contrasts_of_series(const double *value, mc_data rows)
{
    GArray *contrasts = zeros(count_cosines(rows));
    g_autofree double *share = g_new0(double, rows.rows);
    g_autofree double *product = g_new(double, rows.rows);
    for (int row = 0; row < rows.rows; row++)
        share[row] = G_SQRT2 * (value[row] - value[0]) / rows.rows; /* A level cancels. */
    for (int j = 0; j < (int)contrasts->len; j++)
        g_array_index(contrasts, double, j) = mc_weigh_by_cosine(share, rows.rows, j + 1, product);
    return contrasts;
}

GArray *mc_contrasts_of(const double *value, mc_data rows)
{
    return rows.group ? contrasts_of_groups(value, rows) : contrasts_of_series(value, rows);
}

double mc_contrasts_variance(const GArray *contrasts)
{
    double squares = 0;
    for (guint j = 0; j < contrasts->len; j++)
        squares += pow(g_array_index(contrasts, double, j), 2);
    return contrasts->len > 0 ? squares / contrasts->len : NAN;
}
