# Running and writing a study.

# Results from run_study stand for the study that made them.
given_study <- function(study) {
  if (inherits(study, "netcarlo_results")) study <- attr(study, "given")
  if (!is.list(study) && !(is.character(study) && length(study) == 1)) {
    fail("a study is a list, the path of a YAML file, or what run_study returned")
  }
  study
}

with_keys <- function(study, keys) {
  study <- given_study(study)
  if (length(keys) == 0) return(study)
  if (sum(nzchar(names(keys))) < length(keys)) fail("give each key a name, as in seed = 1")
  if (!is.list(study)) {
    fail(paste("a study in a file takes no keys as arguments, such as", names(keys)[1]))
  }
  study[names(keys)] <- keys
  study
}

name_of_study <- function(study, flags) {
  if (is.list(study)) return(c(study[["name"]], "study")[1])
  call_command(c("plan", "--check", flags, "--", path.expand(study)))
}

run_study <- function(study = list(), output = NULL, ..., ranks = NULL, replications = NULL,
                      threads = NULL, time_limit = NULL, update = FALSE, overwrite = FALSE,
                      retry_failed = FALSE, accept_edits = FALSE, quiet = FALSE) {
  study <- with_keys(study, list(...))
  if (is.list(study) && is.null(study[["replications"]])) {
    study[["replications"]] <- replications
    replications <- NULL
  }
  shared <- flags(replications = replications, update = update, overwrite = overwrite,
                  retry_failed = retry_failed)
  mpirun <- scan(text = Sys.getenv("NETCARLO_MPIRUN", "mpirun"), what = "", quiet = TRUE)
  # Other hosts do not see this one's temporary folder.
  parent <- if (is.null(ranks) || !is.list(study)) tempdir(check = TRUE) else folder_of(study)
  with_study_file(study, parent = parent, function(path, functions) {
    if (is.null(output)) output <- paste0(name_of_study(study, shared), ".h5")
    own <- flags(output = path.expand(output), threads = threads, time_limit = time_limit,
                 accept_edits = accept_edits)
    call_command(c("run", shared, own, "--", path), if (!is.null(ranks)) c(mpirun, "-n", ranks),
                 quiet)
    structure(read_results(output), given = study)
  })
}

write_study <- function(study = list(), path, ...) {
  study <- with_keys(study, list(...))
  if (!is.list(study)) fail("this study is a file already")
  write_study_files(study, path.expand(path), is_movable = TRUE)
  invisible(path)
}
