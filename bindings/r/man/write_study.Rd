\name{write_study}
\alias{write_study}
\title{Write a study for the command line}
\description{
  Writes a study as a YAML file, for \command{netcarlo run} or \command{sbatch}. Such a run extends
  the results that \code{\link{run_study}} has stored for the same study.
}
\usage{
write_study(study = list(), path, ...)
}
\arguments{
  \item{study}{A nested list, or the results of \code{\link{run_study}}.}
  \item{path}{The file to write.}
  \item{\dots}{Keys of the study, which replace those of the list.}
}
\details{
  Beside \file{NAME.yaml}, \file{NAME-functions.rds} gets the functions with all that they use, and
  \file{NAME-HASH.columns} each data frame that is a source's \code{file}. The paths are relative,
  so the folder can move.

  The run starts \command{Rscript}, or the one that the environment variable \env{NETCARLO_RSCRIPT}
  names. That R needs netcarlo and the packages that the functions use.
}
\value{The path, invisibly.}
\examples{
size <- 20
path <- write_study(
  path = tempfile(fileext = ".yaml"), replications = 1000,
  data = function() rexp(size),
  methods = list(t = function(data) t.test(data, mu = 1))
)
writeLines(readLines(path))
}
