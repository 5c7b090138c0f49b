# What the calls of libnetcarlo and of the executable have in common.

# The statuses are those of netcarlo.h and of the command.
fail <- function(message, status = 2) {
  class <- switch(as.character(status), "2" = "netcarlo_input_error",
                  "75" = , "76" = "netcarlo_stopped")
  stop(errorCondition(message, class = c(class, "netcarlo_error")))
}

# The library writes `missing: drop` where R has missing = "drop".
reworded <- function(message) gsub("`(\\w+): (\\w+)`", "\\1 = \"\\2\"", message)

# Raises what a call of the library has reported, and returns its value.
value_of <- function(outcome) {
  for (message in outcome$warnings) warning(reworded(message), call. = FALSE)
  if (outcome$status != 0) fail(reworded(outcome$message), outcome$status)
  outcome$value
}

settings_json <- function(settings) {
  if (any(names(settings) == "")) fail("give each setting a name, as in epochs = 100")
  to_json(as_object(lapply(Filter(Negate(is.null), settings), plain_setting)))
}
