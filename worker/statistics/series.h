/* What the variances of a series have in common. */
#pragma once

/* Newey and West's rule, floor(4 (rows / 100)^(2/9)), but fewer than the rows. */
int mc_newey_west_lags(int rows);

/* The rule of Lazarus, Lewis, Stock and Watson (2018), floor(0.4 rows^(2/3)), but at least 1. */
int mc_cosine_terms(int rows);

/* Multiplies each value by cos(pi * term * (row + 1/2) / rows), and returns the products' sum. */
double mc_weigh_by_cosine(const double *value, int rows, int term, double *product);

/* The coefficient of an autoregression of order 1 around 0 that has the values' autocorrelation at
 * this lag. It is at least 0, and below 1. */
double mc_persistence_of(const double *value, int rows, int lag);
