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

with_file <- function(held, use) {
  on.exit(if (!identical(stamp_of(held), held$stamp)) {
    fail(paste(held$path, "has been overwritten since it was opened; read it again"), status = 1)
  })
  file <- hdf5r::H5File$new(name_of(held), "r")
  on.exit(file$close(), add = TRUE, after = FALSE)
  use(file)
}

with_object <- function(held, name, use) {
  with_file(held, function(file) {
    object <- file[[name]]
    on.exit(object$close())
    use(object)
  })
}

utf8 <- function(column) {
  if (is.character(column)) Encoding(column) <- "UTF-8"
  if (is.double(column)) column[is.nan(column)] <- NA
  column
}

read_block <- function(dataset, skipped, rows) {
  lapply(dataset$read(list(skipped + seq_len(rows))), utf8)
}

# Has the names and the types of a table's columns, and no rows.
empty_columns <- function(dataset) {
  type <- dataset$get_type()
  on.exit(type$close())
  modes <- c(H5T_INTEGER = "integer", H5T_FLOAT = "double", H5T_STRING = "character")
  stats::setNames(lapply(modes[as.character(type$get_cpd_classes())], vector),
                  utf8(type$get_cpd_labels()))
}

# The columns are filled a block of rows at a time, so that none is ever held twice.
read_rows <- function(dataset, skipped = 0, rows = dataset$dims) {
  columns <- lapply(empty_columns(dataset), function(column) vector(typeof(column), rows))
  step <- 8 * dataset$chunk_dims
  if (is.na(step)) step <- 2^16
  done <- 0
  while (done < rows) {
    block <- read_block(dataset, skipped + done, min(step, rows - done))
    places <- done + seq_along(block[[1]])
    for (position in seq_along(columns)) columns[[position]][places] <- block[[position]]
    done <- done + length(places)
  }
  list2DF(columns)
}

# A data frame of some neighbouring rows of a table, which stay in the file until they are used.
deferred_table <- function(held, name, skipped = 0, rows = NULL) {
  stored <- list2env(list(held = held, name = name, skipped = skipped))
  stored$load <- function() {
    if (is.null(stored$loaded)) {
      stored$loaded <- with_object(held, name, function(dataset) read_rows(dataset, skipped, rows))
    }
    stored$loaded
  }
  columns <- with_object(held, name, function(dataset) {
    if (is.null(rows)) rows <<- dataset$dims
    empty_columns(dataset)
  })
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
