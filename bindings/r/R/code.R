# Reads R code, without running it, for what it needs from outside.
#
# The walk follows the order in which the code runs, and carries the names that are `bound` by then.
# So in `k <- k + 1` the first `k` comes from outside. In doubt, a name is taken to come from there.

# These take a variable's name as text, or run code that they are given.
name_readers <- c("do.call", "eval", "exists", "get", "get0", "getFunction", "match.fun", "mget")

# These may read any variable, and not only a function.
value_readers <- c("eval", "get", "get0", "mget")

# These take a function or its name.
function_callers <- c("aggregate", "apply", "by", "call", "lapply", "Map", "mapply", "outer",
                      "Reduce", "sapply", "tapply", "vapply")

# Returns the free `variables`, the `functions` called, the `packages` named, those of them that are
# `optional`, the `texts`, the `files` sourced, the `options` read, and the `readers` to which the
# code gives a computed name.
needs_of <- function(code, scope) {
  needs <- list2env(list(scope = scope))
  walk(code, character(), needs)
  needs
}

note <- function(needs, kind, names) needs[[kind]] <- union(needs[[kind]], names)

# Returns the names that are bound after the code. Those of local functions end in "()" as well.
walk <- function(code, bound, needs) {
  if (is.call(code)) return(walk_call(code, bound, needs))
  if (is.expression(code) || is.pairlist(code)) return(walk_each(code, bound, needs))
  if (is.character(code)) walk_texts(code[!is.na(code)], needs)
  if (is.symbol(code)) {
    note(needs, "variables", setdiff(sub("^\\.\\.\\d+$", "...", as.character(code)), c(bound, "")))
  }
  bound
}

walk_each <- function(parts, bound, needs) {
  for (i in seq_along(parts)) bound <- walk(parts[[i]], bound, needs)
  bound
}

# A text with a tilde may become a formula, as in paste("Surv(time, status) ~", inputs).
walk_texts <- function(texts, needs) {
  note(needs, "texts", texts)
  formulas <- grep("~", texts, fixed = TRUE, value = TRUE, useBytes = TRUE)
  called <- gregexpr("[[:alpha:].][\\w.]*(?=\\()", formulas, perl = TRUE, useBytes = TRUE)
  note(needs, "functions", unlist(regmatches(formulas, called)))
}

is_call_of <- function(code, names) {
  is.call(code) && is.symbol(code[[1]]) && as.character(code[[1]]) %in% names
}

# The name of the function that a call calls, without its package, or "".
callee_of <- function(code) {
  callee <- if (is_call_of(code[[1]], c("::", ":::"))) code[[1]][[3]] else code[[1]]
  if (is.symbol(callee)) as.character(callee) else ""
}

walk_call <- function(code, bound, needs) {
  name <- callee_of(code)
  if (!is.symbol(code[[1]])) {
    walk(code[[1]], bound, needs)
  } else if (!paste0(name, "()") %in% bound) {
    note(needs, "functions", name)
  }
  arguments <- as.list(unclass(code))[-1]
  if (length(arguments) == 0) return(bound)
  if (name %in% c(name_readers, function_callers)) walk_names(name, arguments, bound, needs)
  note(needs, "options", options_named(name, arguments))
  walker <- switch(name, "function" = walk_function, "<-" = , "=" = walk_assignment,
                   "<<-" = walk_outer_assignment, "for" = walk_loop, "if" = walk_branches,
                   "+" = walk_sum, "$" = , "@" = walk_member, "::" = , ":::" = walk_package,
                   "library" = , "require" = , "loadNamespace" = walk_library,
                   "requireNamespace" = walk_optional_package,
                   "source" = , "sys.source" = , "sourceCpp" = walk_source,
                   "switch" = , "&&" = , "||" = , "local" = , "quote" = , "bquote" = ,
                   "expression" = , "with" = , "within" = walk_apart, walk_each)
  walker(arguments, bound, needs)
}

# As in getOption("a"), options("a") and options()$a.
options_named <- function(caller, arguments) {
  if (caller %in% c("$", "[[") && is_call_of(arguments[[1]], "options")) {
    return(as.character(arguments[-1]))
  }
  if (!caller %in% c("getOption", "options")) return(NULL)
  is_name <- if (is.null(names(arguments))) TRUE else names(arguments) %in% c("", "x")
  unlist(Filter(is.character, arguments[is_name]))
}

walk_names <- function(caller, arguments, bound, needs) {
  note(needs, if (caller %in% name_readers) "variables" else "functions",
       unlist(Filter(is.character, arguments)))
  first <- arguments[[1]]
  is_plain <- is.character(first) || is_call_of(first, c("function", "::")) ||
    (is.symbol(first) && !as.character(first) %in% bound &&
       is.function(get0(as.character(first), needs$scope)))
  if (caller %in% name_readers && !is_plain) note(needs, "readers", caller)
}

# What these parts assign may not last, or they may not run.
walk_apart <- function(parts, bound, needs) {
  for (i in seq_along(parts)) walk(parts[[i]], bound, needs)
  bound
}

walk_function <- function(parts, bound, needs) {
  walk_apart(parts[1:2], c(bound, names(parts[[1]])), needs)
  bound
}

walk_assignment <- function(parts, bound, needs) {
  if (length(parts) != 2) return(walk_each(parts, bound, needs))
  target <- parts[[1]]
  if (!is.call(target) && is_call_of(parts[[2]], "function")) {
    bound <- c(bound, paste0(as.character(target), c("", "()")))
  }
  bound <- walk(parts[[2]], bound, needs)
  if (is.call(target)) walk(target, bound, needs)
  while (is.call(target)) {
    note(needs, "functions", paste0(callee_of(target), "<-"))
    target <- target[[2]]
  }
  c(bound, as.character(target))
}

walk_outer_assignment <- function(parts, bound, needs) {
  walk_assignment(parts, bound, needs)
  walk(parts[[1]], bound, needs)
}

walk_loop <- function(parts, bound, needs) {
  walk(parts[[3]], c(walk(parts[[2]], bound, needs), as.character(parts[[1]])), needs)
}

walk_branches <- function(parts, bound, needs) {
  bound <- walk(parts[[1]], bound, needs)
  intersect(walk(parts[[2]], bound, needs), walk_each(parts[-(1:2)], bound, needs))
}

# A formula may have more terms than R can nest calls.
walk_sum <- function(parts, bound, needs) {
  while (is_call_of(parts[[1]], "+")) parts <- c(as.list(parts[[1]])[-1], parts[-1])
  walk_each(parts, bound, needs)
}

walk_member <- function(parts, bound, needs) walk(parts[[1]], bound, needs)

walk_package <- function(parts, bound, needs) {
  note(needs, "packages", as.character(parts[[1]]))
  note(needs, "exports", as.character(parts[[2]]))
  bound
}

walk_library <- function(parts, bound, needs) {
  is_named <- !is.call(parts[[1]]) && !"character.only" %in% names(parts) &&
    !as.character(parts[[1]]) %in% bound
  if (!is_named) return(walk_each(parts, bound, needs))
  note(needs, "packages", as.character(parts[[1]]))
  bound
}

walk_optional_package <- function(parts, bound, needs) {
  if (is.character(parts[[1]])) note(needs, "optional", parts[[1]])
  walk_each(parts, bound, needs)
}

is_r_file <- function(path) !grepl("\\.(c|cc|cpp|cxx|f|f90|h|hpp|so)$", path, ignore.case = TRUE)

is_file <- function(path) {
  is.character(path) && length(path) == 1 && isTRUE(nchar(path, "bytes") < 4000) &&
    utils::file_test("-f", path)
}

# The file that an argument names, if that can be told without running the user's code.
file_named_by <- function(code, bound, scope) {
  harmless <- c("::", "dirname", "file.path", "getwd", "here", "normalizePath", "paste", "paste0")
  variables <- all.vars(code)
  if (any(variables %in% bound) || !all(all.names(code) %in% c(variables, harmless))) return(NULL)
  path <- tryCatch(eval(code, scope), error = function(error) NULL)
  if (is_file(path)) path
}

# A sourced file counts as code in the place of the call.
walk_source <- function(parts, bound, needs) {
  bound <- walk_each(parts, bound, needs)
  path <- file_named_by(c(parts[names(parts) == "file"], parts)[[1]], bound, needs$scope)
  if (is.null(path) || path %in% needs$files) return(bound)
  note(needs, "files", path)
  if (is_r_file(path)) walk(parse(path, keep.source = FALSE), bound, needs) else bound
}
