\name{scenario}
\alias{scenario}
\title{One scenario's results}
\description{
  Chooses one scenario of a study. Only its rows are read, so a table may be larger than the memory.
}
\usage{
scenario(.results, ...)
}
\arguments{
  \item{.results}{The value of \code{\link{read_results}} or \code{\link{run_study}}.}
  \item{...}{The source as \code{data}, and a value for each vary name. A name that has only one
    value may be left out.}
}
\value{
  Results whose tables have only that scenario's rows. A table that has no scenarios, such as
  \code{runs}, stays whole. An unknown name or value is an error of class
  \code{netcarlo_input_error}, which lists the choices.
}
\examples{
study <- list(
  replications = 5, vary = list(n = c(20, 200)),
  data = list(line = list(train = "n", inputs = list(x = "normal(0, 1)"), mean = "0.5 * x",
                          noise = "normal(0, 1)", estimands = list(x = 0.5))),
  methods = list(ols = list(kind = "regression", estimate = list("x")))
)
results <- run_study(study, output = tempfile(fileext = ".h5"), threads = 1)
scenario(results, data = "line", n = 200)$estimates
}
