# Starts the executable, which keeps MPI and signal handlers out of R.

# Spells retry_failed = TRUE as --retry-failed, and threads = 2 as --threads=2.
flags <- function(...) {
  given <- Filter(function(value) !is.null(value) && !isFALSE(value), list(...))
  values <- vapply(given, function(value) {
    if (isTRUE(value)) "" else paste0("=", format(value, scientific = FALSE))
  }, "")
  sprintf("--%s%s", chartr("_", "-", names(given)), values)
}

# Shows the messages as they come, and returns them all.
relay <- function(process, quiet) {
  lines <- character()
  while (process$is_incomplete_error()) {
    process$poll_io(-1)
    for (line in process$read_error_lines()) {
      if (!quiet || startsWith(line, "netcarlo: warning")) message(line)
      lines <- c(lines, line)
    }
  }
  process$wait()
  lines
}

# The last message says why a run failed. mpirun adds lines of its own, under a row of dashes.
last_message <- function(lines) {
  starts <- grep("^netcarlo: ", lines)
  if (length(starts) == 0) return(paste(lines, collapse = "\n"))
  message <- paste(lines[max(starts):length(lines)], collapse = "\n")
  message <- sub("^netcarlo: ", "", sub("(\n-----|\\. To resume:).*", "", message))
  for (flag in c("update", "overwrite", "retry-failed", "accept-edits")) {
    message <- gsub(paste0("--", flag), paste(chartr("-", "_", flag), "= TRUE"), message)
  }
  # If a method failed, an earlier message has the cause.
  method <- sub(" has failed in every replication.*", "", message)
  causes <- lines[startsWith(lines, sprintf("netcarlo: %s failed in replication ", method))]
  paste(c(gsub(" -o\\b", " output =", message), sub("^netcarlo: ", "", utils::head(causes, 1))),
        collapse = "\n")
}

# Returns the lines that the command prints, or raises its error. After a message that starts with
# `is_done_once`, the exit status only describes the results.
call_command <- function(arguments, launcher = NULL, quiet = TRUE, is_done_once = NULL) {
  words <- c(launcher, system.file("bin", "netcarlo", package = "netcarlo"), arguments)
  output <- tempfile()
  # A study's `Rscript` is then this R, with the same libraries.
  environment <- c("current", PATH = paste(R.home("bin"), Sys.getenv("PATH"), sep = ":"),
                   R_LIBS = paste(.libPaths(), collapse = ":"),
                   NETCARLO_RSCRIPT = file.path(R.home("bin"), "Rscript"))
  process <- processx::process$new(words[1], words[-1], stdout = output, stderr = "|",
                                   env = environment, encoding = "UTF-8")
  on.exit({
    # After an interrupt, the run gets the time to store what it has finished.
    if (process$is_alive() && process$signal(tools::SIGTERM)) relay(process, quiet)
    unlink(output)
  })
  lines <- relay(process, quiet)
  is_done <- any(startsWith(lines, sprintf("netcarlo: %s", is_done_once)))
  status <- if (is_done) 0 else process$get_exit_status()
  if (status < 0) fail(paste("netcarlo was killed by signal", -status), status)
  if (status > 0) fail(last_message(lines), status)
  readLines(output, encoding = "UTF-8")
}
