# A study's results as data frames.

# The tables of a smaller file are loaded at once, so that a session can keep thousands of results.
small_bytes <- 1e7

table_paths <- function(held) {
  datasets <- function(group) {
    listed <- group$ls()
    listed$name[as.character(listed$obj_type) == "H5I_DATASET"]
  }
  paths <- c(with_file(held, datasets),
             file.path("provenance", with_object(held, "provenance", datasets)))
  paths <- sort(paths, method = "radix")
  stats::setNames(paths, basename(paths))
}

# The columns that name a scenario. `input_count` follows them, with `_` if a vary name has it.
read_scenarios <- function(held) {
  table <- with_object(held, "scenarios", read_rows)
  table[seq_len(max(grep("^input_count_*$", names(table))) - 1)]
}

read_tables <- function(held, tables) {
  paths <- table_paths(held)
  wanted <- paths[is.null(tables) | names(paths) %in% tables]
  frames <- if (held$stamp$size < small_bytes) {
    on.exit(release_file(held))
    lapply(wanted, with_object, held = held, use = read_rows)
  } else {
    lapply(wanted, deferred_table, held = held)
  }
  with_file(held, function(file) {
    structure(frames, study = utf8(hdf5r::h5attr(file, "study")),
              complete = hdf5r::h5attr(file, "complete") == 1,
              scenarios = if ("scenarios" %in% paths) read_scenarios(held))
  })
}

# Joins a file and its journal in a temporary file.
hold_merged <- function(source) {
  whole <- tempfile(fileext = ".h5")
  on.exit(unlink(paste0(whole, "*")))
  call_command(c("merge", flags(output = whole), "--", source), is_done_once = "wrote ")
  on.exit()
  hold_file(whole, is_temporary = TRUE)
}

read_results <- function(file, tables = NULL) {
  source <- path.expand(file)
  overview <- call_command(c("summary", "--", source)) # It refuses what is damaged or too new.
  has_journal <- file.exists(paste0(normalizePath(source), ".journal"))
  held <- if (has_journal) hold_merged(source) else hold_file(source)
  structure(read_tables(held, tables), path = file, overview = overview, class = "netcarlo_results")
}

`[[.netcarlo_results` <- function(x, ...) loaded(NextMethod())

as.list.netcarlo_results <- function(x, ...) {
  x[] <- lapply(unclass(x), loaded)
  x
}

# A list would give NULL for a table that it lacks, or another whose name starts alike.
`$.netcarlo_results` <- function(x, name) {
  if (!name %in% names(x)) {
    fail(sprintf("these results have no table %s, only %s", name, toString(names(x))))
  }
  x[[name]]
}

print.netcarlo_results <- function(x, ...) {
  writeLines(c(attr(x, "overview"), ""))
  print_paragraph(attr(x, "path"), if (!attr(x, "complete")) " is incomplete, and",
                  " has these tables (rows in brackets): ",
                  toString(sprintf("%s (%d)", names(x), vapply(unclass(x), nrow, 0L))), ".")
  invisible(x)
}

# Printing the results is their summary.
summary.netcarlo_results <- function(object, ...) object
