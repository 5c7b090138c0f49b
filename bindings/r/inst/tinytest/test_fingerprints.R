fingerprint <- function(code, keeps_source = FALSE, convert = identity) {
  scope <- new.env(parent = globalenv())
  eval(parse(text = code, keep.source = keeps_source), scope)
  netcarlo:::fingerprint_of(netcarlo:::reach_of(convert(scope$f)))
}

code <- "
  k <- 2; rows <- 1:5; degree <- 3; unused <- 1; fit <- 0; data <- 0; weight <- 1
  helper <- function(x) { k <- k + 1; vapply(x, function(each) each * k, 0) }
  by_name <- function(x) x
  other <- function() unused
  model <- y ~ poly(x, degree)
  scaled <- (function(by, idle, ...) function(x) by * sum(x, ...))(7, stop('never'), 8)
  coef.mine <- function(object, ...) 11
  coef.theirs <- function(object, ...) 12
  f <- function(data) {
    fit <- MASS::rlm(model, data[rows, ])
    if (data$unused) weight <- 4
    structure(list(helper(fit), do.call('by_name', list(weight)), scaled(1)), class = 'mine')
  }"
first <- fingerprint(code)
expect_identical(names(first), c(
  "its code", paste("the code of", c("by_name", "coef.mine", "helper", "scaled")),
  paste("the package", c("MASS", "R")),
  paste("the value of", c("...", "by", "degree", "k", "model", "rows", "weight"))
))
expect_identical(fingerprint(gsub("{", "{ # why\n", code, fixed = TRUE), TRUE), first)
expect_identical(fingerprint(code, convert = compiler::cmpfun), first)

changed_by <- function(old, new) {
  second <- fingerprint(sub(old, new, code, fixed = TRUE))
  names(first)[!mapply(identical, first, second)]
}
expect_identical(changed_by("1:5", "c(1L, 2L, 3L, 4L, 5L)"), character())
expect_identical(changed_by("unused <- 1; fit <- 0", "unused <- 2; fit <- 1"), character())
expect_identical(changed_by("12", "13"), character())
expect_identical(changed_by("each * k", "each / k"), "the code of helper")
expect_identical(changed_by("11", "13"), "the code of coef.mine")
expect_identical(changed_by("degree <- 3", "degree <- 3 + 4e-16"), "the value of degree")
expect_identical(changed_by("(7,", "(-7,"), "the value of by")
expect_identical(changed_by("[rows, ]", "[, rows]"), "its code")

# An environment counts with all that it holds, even itself.
cyclic <- "e <- new.env(); e$self <- e; e$a <- %d; f <- function() e"
expect_identical(fingerprint(sprintf(cyclic, 1)), fingerprint(sprintf(cyclic, 1)))
expect_false(identical(fingerprint(sprintf(cyclic, 1)), fingerprint(sprintf(cyclic, 2))))

write <- function(method) write_study(list(methods = list(mine = method)), tempfile())
log_file <- file(tempfile(), "w")
note <- function(text) writeLines(text, log_file)
expect_error(write(function(data) note("a")), "methods.mine.*`log_file` holds a connection.*FILE.R",
             class = "netcarlo_input_error")
close(log_file)
handles <- list(a = methods::new("externalptr"))
expect_error(write(function(data) handles$a), "`handles` holds an external pointer")
expect_silent(write(function(data) data$handles))
