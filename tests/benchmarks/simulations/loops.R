# usage: Rscript loops.R STUDY REPLICATIONS OUTPUT
# The studies beside this file in base R, with its quickest least squares.
arguments <- commandArgs(trailingOnly = TRUE)
factor <- chol(0.6^abs(outer(1:20, 1:20, "-")))

assess <- function(x, mean, y, train) {
  slopes <- .lm.fit(x[train, ], y[train])$coefficients
  fitted <- drop(x %*% slopes)
  errors <- y - fitted
  outside <- errors[-train]
  c(c(sum(outside^2), sum(abs(outside)), sum((mean - fitted)[-train]^2)) / length(outside),
    sum(errors[train]^2) / length(train))
}

wide <- function() {
  x <- matrix(rnorm(20000), 1000) %*% factor
  mean <- x[, 1] + 0.5 * x[, 2] - x[, 3] * x[, 4]
  assess(cbind(1, x), mean, mean + rnorm(1000), 1:800)
}

small <- function() {
  x <- matrix(rnorm(100), 50)
  mean <- x[, 1] + 0.5 * x[, 2]
  assess(cbind(1, x), mean, mean + rnorm(50), 1:40)
}

garch <- function() {
  z <- rnorm(1000)
  y <- numeric(1001)
  noise <- variance <- 0
  for (t in 1:1000) {
    variance <- 0.1 + 0.1 * noise * noise + 0.8 * variance
    noise <- sqrt(variance) * z[t]
    y[t + 1] <- 0.5 * y[t] + noise
  }
  x <- y[-1001]
  assess(cbind(1, x), 0.5 * x, y[-1], 1:800)
}

set.seed(1)
one <- match.fun(arguments[1])
results <- vapply(seq_len(as.integer(arguments[2])), function(r) one(), numeric(4))
writeBin(as.vector(results), arguments[3])
