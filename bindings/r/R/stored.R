# Reads rows from one version of a results file, at any later time.

# A descriptor keeps the version that it opened, even once that is replaced or deleted. HDF5 has the
# file open only during a use, since it shares what it knows among all who open that file.
hold_file <- function(path, is_temporary = FALSE) {
  held <- new.env()
  held$path <- path
  held$connection <- processx::conn_create_file(path, read = TRUE, write = FALSE)
  held$link <- file.path("/proc/self/fd", processx::conn_get_fileno(held$connection))
  held$stamp <- stamp_of(held)
  held$temporary <- if (is_temporary) path
  reg.finalizer(held, release_file)
  held
}

release_file <- function(held) {
  if (!is.null(held$connection)) close(held$connection)
  unlink(held$temporary)
  held$connection <- held$temporary <- NULL
}

stamp_of <- function(held) file.info(held$link, extra_cols = FALSE)[c("size", "mtime")]

# HDF5 opens no file that has lost its name, so such a file is copied.
name_of <- function(held) {
  if (file.exists(Sys.readlink(held$link))) return(held$link)
  if (!isTRUE(file.size(c(held$temporary, "")[1]) == held$stamp$size)) {
    held$temporary <- tempfile(fileext = ".h5", tmpdir = tempdir(check = TRUE))
    if (!file.copy(held$link, held$temporary)) {
      fail(paste(held$path, "has been replaced, and its old version cannot be copied to",
                 tempdir()), status = 1)
    }
  }
  held$temporary
}

# Returns the value of a call of the library, which `use` makes with the file's name.
with_file <- function(held, use) {
  on.exit(if (!identical(stamp_of(held), held$stamp)) {
    fail(paste(held$path, "has been overwritten since it was opened; read it again"), status = 1)
  })
  value_of(use(enc2native(name_of(held))))
}

# Has the names and the types of a table's columns, and no rows.
empty_columns <- function(held, name) {
  columns <- held$tables[[name]]$columns
  examples <- list(integer = integer(), real = double(), text = character())
  stats::setNames(examples[vapply(columns, `[[`, "", "type")], vapply(columns, `[[`, "", "name"))
}

read_rows <- function(held, name, skipped = 0, rows = held$tables[[name]]$rows) {
  sizes <- vapply(held$tables[[name]]$columns, `[[`, 0, "size")
  list2DF(with_file(held, function(file) {
    .Call(C_read_rows, file, name, empty_columns(held, name), sizes, skipped, rows)
  }))
}

# A data frame of some neighbouring rows of a table, which stay in the file until they are used.
deferred_table <- function(held, name, skipped = 0, rows = held$tables[[name]]$rows) {
  stored <- list2env(list(held = held, name = name, skipped = skipped))
  stored$load <- function() {
    if (is.null(stored$loaded)) stored$loaded <- read_rows(held, name, skipped, rows)
    stored$loaded
  }
  columns <- empty_columns(held, name)
  stored$deferred <- list2DF(Map(function(column, position) {
    .Call(C_deferred_column, column, position, rows, stored)
  }, columns, seq_along(columns)))
  stored$deferred
}

# Where a table is stored, or NULL for anything but a deferred table as it was made.
stored_table_of <- function(table) {
  if (!is.data.frame(table) || length(table) == 0) return(NULL)
  stored <- .Call(C_stored_table_of, .subset2(table, 1))
  if (identical(table, stored$deferred)) stored
}

loaded <- function(table) {
  stored <- stored_table_of(table)
  if (is.null(stored)) table else stored$load()
}
