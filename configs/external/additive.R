# An additive model for netcarlo's `external` protocol: one line in, one line out, for each fit.
input <- file("stdin", "r")
while (length(line <- readLines(input, n = 1)) > 0) {
  request <- jsonlite::fromJSON(line)
  set.seed(request$seed)
  train <- read.csv(request$train)
  test <- read.csv(request$test)
  smooths <- sprintf("s(%s, k = %d)", names(test), request$options$k)
  model <- mgcv::gam(reformulate(smooths, response = names(train)[ncol(train)]), data = train)
  cat(sprintf("%.17g", predict(model, test)), "\n")
  flush(stdout())
}
