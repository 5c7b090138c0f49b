/* The variance of a coefficient, from its weights and the residuals. docs/study-file.md has the
 * formulas. */
#pragma once

#include "worker/procedures/regression/equation.h"

typedef enum {
    MC_CLASSICAL,
    MC_HC0,
    MC_HC1,
    MC_HC2,
    MC_HC3,
    MC_CLUSTERED,
    MC_CR2,
    MC_NEWEY_WEST,
    MC_COSINE,
    MC_SUITED_TO_ROWS /* Only a study says this, and a fit gets one of the others. */
} mc_se_kind;

static inline bool mc_se_is_clustered(mc_se_kind kind)
{
    return kind == MC_CLUSTERED || kind == MC_CR2;
}

enum { MC_USUAL_LAGS = -1 };

/* All that decides a regression's estimates and standard errors, beside its data. */
typedef struct {
    bool intercept;
    int se;   /* an mc_se_kind */
    int lags; /* or MC_USUAL_LAGS */
} mc_regression_settings;

/* A fitted equation, ready to give variances. It owns its arrays. */
typedef struct {
    mc_equation equation;
    mc_se_kind kind;
    int lags;
    double factor;            /* the correction for small samples */
    double freedom;           /* of Student's t, for the last coefficient */
    double *adjusted;         /* under cr2, that coefficient's weights in its variance, or NULL */
    double *inflation;        /* of each row's residual for its leverage, or NULL */
    double *weights, *scores; /* room for a value in each row, in one array */
} mc_regression;

/* Clear the regression even if this fails. */
bool mc_regression_fit(mc_regression *regression, const mc_regression_data *data,
                       mc_regression_settings settings, const mc_vector_kernel *vectors,
                       GError **error);
void mc_regression_clear(mc_regression *regression);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_regression, mc_regression_clear)

/* Sets the estimate and the standard error for one input, or MC_INTERCEPT for the intercept. The
 * regression's `weights` are then those of that coefficient. */
bool mc_regression_coefficient(mc_regression *regression, int input, mc_estimate *value,
                               GError **error);

/* The variance that the last coefficient would have with other residuals. It is a quadratic form in
 * them, except for the cosine one and the classical one of a likelihood. */
double mc_regression_variance(mc_regression *regression, const double *residual);
