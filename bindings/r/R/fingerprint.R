# What decides a function's results, as a map from readable parts to short texts.

hash_of <- function(value) .Call(C_digest, value)$hash

# These come with R.
base_packages <- c("base", "compiler", "datasets", "graphics", "grDevices", "grid", "methods",
                   "parallel", "splines", "stats", "stats4", "tcltk", "tools", "utils")

# The options that change how a model is fitted, where they are not R's defaults.
model_options <- function() {
  defaults <- list(contrasts = c("contr.treatment", "contr.poly"), na.action = "na.omit")
  chosen <- lapply(stats::setNames(nm = names(defaults)), getOption)
  chosen[!mapply(identical, lapply(chosen, unname), defaults)]
}

labelled <- function(form, names, hashes) stats::setNames(as.list(hashes), sprintf(form, names))

# The hash of R code leaves out its comments and its layout.
file_parts <- function(paths) {
  paths <- unique(normalizePath(as.character(paths)))
  hashes <- vapply(paths, function(path) {
    hash_of(if (is_r_file(path)) {
      parse(path, keep.source = FALSE)
    } else {
      readBin(path, "raw", file.size(path))
    })
  }, "")
  folder <- paste0(normalizePath("."), "/")
  names <- ifelse(startsWith(paths, folder), substring(paths, nchar(folder) + 1), basename(paths))
  labelled("the file %s", make.unique(as.character(names)), hashes)
}

package_parts <- function(reach) {
  packages <- setdiff(c(reach$packages, reach$optional), base_packages)
  versions <- vapply(packages, function(package) {
    if (package %in% reach$optional && !requireNamespace(package, quietly = TRUE)) return("none")
    getNamespaceVersion(loadNamespace(package))
  }, "")
  labelled("the package %s", c("R", packages), c(format(getRversion()[, 1:2]), versions))
}

code_and_value_parts <- function(reach) lapply(reach$hashes, function(own) hash_of(sort(own)))

# `files` are those that defined the function. What cannot be hashed, such as compiled code, is
# known only by them and by the source files that they name.
fingerprint_of <- function(reach, files = NULL) {
  if (length(reach$obstacles) == 0) files <- NULL
  texts <- unlist(lapply(files, function(file) needs_of(parse(file), emptyenv())$texts))
  compiled <- Filter(function(text) !is_r_file(text) && is_file(text), texts)
  options <- model_options()
  parts <- c(code_and_value_parts(reach), file_parts(c(reach$files, files, compiled)),
             package_parts(reach),
             labelled("the option %s", names(options), lapply(options, hash_of)))
  parts[order(names(parts), method = "radix")]
}

# A script's sourced files. One whose name is computed shows in the code that it defines.
script_fingerprint <- function(script, method) {
  if (!is_file(script)) return(empty_object)
  needs <- needs_of(parse(script, keep.source = FALSE), globalenv())
  has_sourced <- any(c("source", "sys.source") %in% c(needs$functions, needs$variables))
  parts <- if (has_sourced) code_and_value_parts(reach_of(method))
  as_object(c(file_parts(needs$files), parts[grep("^the code of ", names(parts))]))
}
