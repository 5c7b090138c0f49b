# The architecture with the best bound on its number of linear regions.

architect <- function(inputs, size, ...) {
  settings <- settings_json(list(inputs = inputs, size = size, ...))
  best <- from_json(value_of(.Call(C_architect, settings)))
  best$widths <- as.integer(best$widths)
  best
}
