# An additive model for netcarlo's `external` protocol: one line in, one line out, for each fit.
input <- file("stdin", "r")
while (length(line <- readLines(input, n = 1)) > 0) {
  request <- jsonlite::fromJSON(line)
  set.seed(request$seed)
  train <- read.csv(request$train)
  test <- read.csv(request$test)
  smooths <- sprintf("s(%s, k = %d)", names(test), request$options$k)
  model <- mgcv::gam(reformulate(smooths, response = names(train)[ncol(train)]), data = train)
  answer <- list(id = request$id, predictions = as.vector(predict(model, test)))
  cat(jsonlite::toJSON(answer, digits = I(17)), "\n")
  flush(stdout())
}
