# The estimator that every way shares: the first input's slope, with its classical standard error.
ols <- function(data) {
  x <- cbind(1, as.matrix(data[names(data) != "y"]))
  inverse <- solve(crossprod(x))
  coefficients <- inverse %*% crossprod(x, data$y)
  variance <- sum((data$y - x %*% coefficients)^2) / (nrow(x) - ncol(x))
  c(estimate = coefficients[2], se = sqrt(variance * inverse[2, 2]))
}
