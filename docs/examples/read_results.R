# usage: Rscript read_results.R FILE.h5
#
# Loads a table of netcarlo's as a data frame, and redoes the mean test error of /summary.

read_table <- function(path, name) {
  columns <- rhdf5::h5read(path, name, compoundAsDataFrame = FALSE)
  as.data.frame(lapply(columns, function(column) {
    column <- as.vector(column)
    if (is.character(column)) Encoding(column) <- "UTF-8"
    column
  }), check.names = FALSE)
}

fits <- read_table(commandArgs(trailingOnly = TRUE)[1], "fits")
groups <- c(names(fits)[seq_len(match("replication", names(fits)) - 1)], "method")
errors <- lapply(split(fits, fits[groups], drop = TRUE), function(rows) {
  mse <- rows$mse[!is.na(rows$mse)]
  cbind(rows[1, groups], mse_mean = mean(mse), mse_mcse = sd(mse) / sqrt(length(mse)))
})
write.csv(do.call(rbind, errors), stdout(), row.names = FALSE)
