\name{serve}
\alias{serve}
\title{Make a function a study's method or source}
\description{
  Answers netcarlo's requests until the run ends. Call it last in a script, and name that script in
  the study, as in \code{command: [Rscript, mine.R]}. Giving \code{\link{run_study}} the function
  itself needs no script, and is faster.
}
\usage{
serve(method)
}
\arguments{
  \item{method}{A function of one of the forms below.}
}
\details{
  \describe{
    \item{\code{function(train, test, options)}}{Returns a prediction for each test row, or a matrix
      of the classes' probabilities. The last column of \code{train} is the target.}
    \item{\code{function(train, options)}}{For a method with \code{estimate}. Returns what a
      method of \code{\link{run_study}} does, such as \code{c(estimate = , se = )}.}
    \item{\code{function(rows, options)}}{For a source. Returns a data frame with so many rows.}
  }
  The function may leave arguments out. It may also name \code{seed}, \code{objective},
  \code{quantile}, \code{classes}, \code{estimate}, \code{level} or \code{hypothesis}. To add
  measures of its own, it returns \code{list(predictions = , measures = )}.

  \code{set.seed} is called before each request. What the function prints goes to standard error,
  its warnings are counted, and an error fails only the fit that raised it. An edit of a file that
  the script sources counts as an edit of the script.
}
\value{Nothing.}
\examples{
script <- tempfile(fileext = ".R")
writeLines("netcarlo::serve(function(train, test) predict(lm(y ~ ., train), test))", script)
study <- list(
  replications = 2,
  data = list(line = list(train = 50, test = 20, inputs = list(x = "normal(0, 1)"), mean = "x",
                          noise = "normal(0, 1)")),
  methods = list(mine = list(kind = "external", command = c("Rscript", script)))
)
run_study(study, output = tempfile(fileext = ".h5"), threads = 1)$summary
}
