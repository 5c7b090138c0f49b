# The process in which netcarlo calls a study's R functions.

call_label <- function(call) {
  text <- deparse(call, width.cutoff = 100, nlines = 2)
  file <- utils::getSrcFilename(call)
  paste0(substr(text[1], 1, 150), if (length(text) > 1) " ...",
         if (isTRUE(is_file_name(file))) sprintf(" at %s:%d", file, utils::getSrcLocation(call)))
}

is_file_name <- function(name) nzchar(name) & name != "<text>"

# The calls from the user's function down to the error. An endless recursion shows only its ends.
traceback_of <- function(calls) {
  start <- Position(function(call) is_call_of(call, c("call_slot", "call_served")), calls)
  if (is.na(start)) return(NULL)
  calls <- calls[-c(seq_len(start), length(calls))] # The last frame is the handler's.
  calls <- Filter(function(call) !is_call_of(call, ".handleSimpleError"), calls)
  shown <- which(seq_along(calls) <= 25 | rev(seq_along(calls)) <= 25)
  paste(sprintf("%d: %s", shown, vapply(calls[shown], call_label, "")), collapse = "\n")
}

# A message may have any bytes.
message_of <- function(condition) {
  text <- paste(conditionMessage(condition), collapse = " ")
  if (!validUTF8(text)) text <- iconv(enc2utf8(text), "UTF-8", "UTF-8", sub = "byte")
  trimws(gsub("[ \t]*\n[ \t\n]*", " ", text))
}

# Answers the items that `next_item` gives, until it gives NULL. Setting handlers takes as long as
# all else that a step needs, so they are set again only after an error.
answer_all <- function(state, next_item, answer_to, answer_to_failure) {
  item <- warnings <- traceback <- NULL
  send <- function(answer) {
    force(answer) # Its warnings arise only as it is computed.
    if (!is.null(warnings)) answer$warnings <- I(warnings)
    .Call(C_write_answer, answer)
    warnings <<- traceback <<- item <<- NULL
  }
  keep_warning <- function(condition) {
    if (getOption("warn") >= 2) return() # The user wants it to be an error.
    if (getOption("warn") >= 0) warnings <<- union(warnings, message_of(condition))
    tryInvokeRestart("muffleWarning")
  }
  keep_traceback <- function(condition) traceback <<- traceback_of(sys.calls())
  answer_rest <- function() {
    while (!is.null(item <<- next_item())) send(answer_to(state, item))
  }
  repeat {
    error <- tryCatch(error = identity, {
      withCallingHandlers(answer_rest(), warning = keep_warning, error = keep_traceback)
    })
    if (is.null(error)) return(invisible())
    if (is.null(item)) stop(error)
    failure <- list(error = message_of(error))
    if (inherits(error, "netcarlo_unreadable")) failure$unreadable <- TRUE
    send(c(answer_to_failure(state, item), failure, traceback = traceback))
  }
}

# Returns a function that gives the steps of one request after another.
step_reader <- function() {
  steps <- NULL
  taken <- 0L
  function() {
    while (taken == length(steps)) {
      if (!is.null(steps)) .Call(C_finish_request)
      steps <<- .Call(C_read_request)
      taken <<- 0L
      if (is.null(steps)) return(NULL)
    }
    taken <<- taken + 1L
    steps[[taken]]
  }
}

runner <- function() {
  .Call(C_open_runner_channel)
  # The tidyverse would give some warnings only once in a process.
  options(rlib_warning_verbosity = "verbose", lifecycle_verbosity = "warning")
  answer_all(new_state(columns = 6L), step_reader(), take_any_step, forget_product)
}
