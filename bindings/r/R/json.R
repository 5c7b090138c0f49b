# JSON to and from R's values. src/json.h says which stands for which.

to_json <- function(value, is_study = FALSE) .Call(C_to_json, value, is_study)

from_json <- function(text) .Call(C_from_json, text)

# An empty list is an array unless it has names.
as_object <- function(members) if (length(members) > 0) members else empty_object

empty_object <- structure(list(), names = character())

# Factors and dates become their text.
plain_setting <- function(value, place = "a setting") {
  if (inherits(value, c("factor", "Date", "POSIXt"))) return(as.character(value))
  if (is.list(value)) return(lapply(value, plain_setting, place))
  if (!is.null(value) && !is.atomic(value)) {
    fail(paste(paste(place, collapse = "$"), "takes numbers, text and lists, and not a",
               class(value)[1]))
  }
  from_integer64(value)
}

# A key that some records lack is missing there. One whose values are arrays is a column of lists.
frame_of_records <- function(records) {
  if (length(records) == 0) return(records)
  keys <- unique(unlist(lapply(records, names)))
  list2DF(lapply(stats::setNames(nm = keys), function(key) {
    cells <- lapply(records, `[[`, key)
    if (any(lengths(cells) > 1)) cells else unlist(replace(cells, lengths(cells) == 0, NA))
  }))
}
