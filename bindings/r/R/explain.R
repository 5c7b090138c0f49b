# What a model says about its inputs.

# The library speaks of the second class in sorted order, and R of the factor's second level.
for_second_level <- function(model, rows) {
  positions <- class_positions(model)
  if (length(positions) != 2 || positions[2] == 2) return(rows)
  rows$class <- names(positions)[2]
  for (name in intersect(names(rows), c("effect", "coefficient"))) rows[[name]] <- -rows[[name]]
  if ("prediction" %in% names(rows)) rows$prediction <- 1 - rows$prediction
  rows
}

has_target <- function(model, data) {
  needed <- if (is.null(model$terms)) model$target else all.vars(model$terms[[2]])
  all(needed %in% colnames(data))
}

rows_from <- function(model, columns, settings, wants_dependence, numbers) {
  answer <- .Call(C_explain, model$handle, columns, settings_json(settings), wants_dependence)
  rows <- frame_of_records(from_json(value_of(answer)))
  rows[numbers] <- lapply(rows[numbers], as.double)
  for_second_level(model, rows)
}

explain <- function(model, data, ...) {
  columns <- if (missing(data)) {
    training_columns(model)
  } else {
    new_columns(model, data, with_target = has_target(model, data))
  }
  rows_from(model, columns, list(...), FALSE, c("effect", "importance"))
}

partial_dependence <- function(model, data, ...) {
  columns <- if (missing(data)) training_columns(model) else new_columns(model, data)
  rows_from(model, columns, list(...), TRUE, c("value", "prediction"))
}

coef.netcarlo_model <- function(object, ...) {
  rows <- object$coefficients
  if (length(rows) == 0) fail("this model has networks, and so no coefficients; use explain")
  if (length(object$classes) <= 2) return(stats::setNames(rows$coefficient, rows$input))
  matrix(rows$coefficient, ncol = length(object$classes),
         dimnames = list(unique(rows$input), object$classes))
}
