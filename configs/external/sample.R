# A data source for netcarlo: one line in, and one file and one line out, for each sample.
input <- file("stdin", "r")
while (length(line <- readLines(input, n = 1)) > 0) {
  request <- jsonlite::fromJSON(line)
  set.seed(request$seed)
  rho <- request$options$rho
  x1 <- rnorm(request$rows)
  x2 <- rho * x1 + sqrt(1 - rho^2) * rnorm(request$rows)
  mean <- x1 * x2
  write.csv(data.frame(x1, x2, mean, y = mean + rnorm(request$rows)), request$output,
            row.names = FALSE)
  cat(jsonlite::toJSON(list(id = request$id), auto_unbox = TRUE), "\n")
  flush(stdout())
}
