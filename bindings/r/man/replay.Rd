\name{replay}
\alias{replay}
\alias{get_sample}
\title{Repeat one replication in this session}
\description{
  \code{replay} calls a method's function with the sample and the seed that it had in the run.
  \code{get_sample} returns that sample.
}
\usage{
replay(study, method, replication, ...)

get_sample(study, replication, ...)
}
\arguments{
  \item{study}{A nested list, the path of a YAML file, or the results of \code{\link{run_study}}.}
  \item{method}{The name of a method that is an R function.}
  \item{replication}{Its number, from 1.}
  \item{\dots}{The scenario's vary values, as in \code{n = 30}, and as \code{data} the name of the
    source if there are several.}
}
\details{
  Errors and warnings are not caught, so \code{traceback}, \code{debug}, \code{browser} and
  \code{options(error = recover)} work as usual. The session's own random state is put back
  afterwards.

  A predictor is called several times in a replication. \code{replay} repeats the first call that
  fails, or else the last.
}
\value{What the function returns, or the sample.}
\examples{
study <- list(
  vary = list(n = c(10, 20)),
  data = function(n) data.frame(y = rnorm(n)),
  methods = list(mean = function(data) t.test(data$y))
)
replay(study, "mean", 17, n = 10)
mean(get_sample(study, 17, n = 10)$y)
}
