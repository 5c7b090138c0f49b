# Huber's regression as an estimator for netcarlo: one line in, one line out, for each sample.
input <- file("stdin", "r")
while (length(line <- readLines(input, n = 1)) > 0) {
  request <- jsonlite::fromJSON(line)
  fit <- MASS::rlm(y ~ d + x, read.csv(request$train))
  effect <- list(estimate = coef(fit)[["d"]], se = sqrt(vcov(fit)["d", "d"]))
  answer <- list(id = request$id, estimates = list(effect = effect))
  cat(jsonlite::toJSON(answer, digits = I(17)), "\n")
  flush(stdout())
}
