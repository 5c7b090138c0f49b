\name{read_results}
\alias{read_results}
\alias{print.netcarlo_results}
\alias{summary.netcarlo_results}
\alias{$.netcarlo_results}
\alias{[[.netcarlo_results}
\alias{as.list.netcarlo_results}
\title{Read a study's results}
\description{
  Reads the tables of a results file. After a crash or during a run, the rows in the file's journal
  are read too.
}
\usage{
read_results(file, tables = NULL)
}
\arguments{
  \item{file}{The path of the results.}
  \item{tables}{The names of the tables to read. The default is all.}
}
\details{
  In a file over 10 MB, a table is loaded when it is first used, and \code{\link{scenario}} takes
  one scenario's rows without the rest. \code{saveRDS}, \code{str} and \code{lapply} load all tables.

  The tables are those of the moment of the call, even if the file is later moved, deleted or replaced
  by another run. A table that is first used after the file was overwritten in place, as by
  \command{cp}, is an error.
}
\value{
  A list of data frames, such as \code{fits}, \code{summary}, \code{estimates} and
  \code{performance}. The table \code{/provenance/runs} is called \code{runs}. The list has the
  attributes \code{path}, \code{study}, \code{complete} and \code{scenarios}.
}
\examples{
file <- tempfile(fileext = ".h5")
run_study(list(search = list(inputs = 2, size = c(8, 12))), output = file, threads = 1)
read_results(file)$architectures
}
