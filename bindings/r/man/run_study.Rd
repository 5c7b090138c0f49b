\name{run_study}
\alias{run_study}
\title{Run a Monte Carlo study}
\description{
  Runs, resumes or extends a study by starting the executable \code{netcarlo}, and shows its
  progress. An interrupt stops the run and keeps what it has finished.
}
\usage{
run_study(study = list(), output = NULL, ..., ranks = NULL, replications = NULL,
          threads = NULL, time_limit = NULL, update = FALSE, overwrite = FALSE,
          retry_failed = FALSE, accept_edits = FALSE, quiet = FALSE)
}
\arguments{
  \item{study}{The path of a YAML file, a nested list with the same keys, or the results of an
    earlier call, which stand for their study.}
  \item{\dots}{Keys of the study, such as \code{name}, \code{vary}, \code{data} and \code{methods}.
    They replace those of the list.}
  \item{output}{The results file. By default it is the study's name with \code{.h5}.}
  \item{ranks}{The number of processes under \command{mpirun}, or under the words in the environment
    variable \env{NETCARLO_MPIRUN}.}
  \item{replications}{Use this many, and not the study's own.}
  \item{threads}{For each rank. The default is all cores, or 1 with \code{ranks}.}
  \item{time_limit}{Stop in time, such as \code{"90s"} or \code{"2h"}.}
  \item{update}{Drop and redo the rows that the study's changes make stale.}
  \item{overwrite}{Discard the stored results.}
  \item{retry_failed}{Compute the failed rows again.}
  \item{accept_edits}{Keep the stored rows after an edit of a function that changes no result. A
    few of them are repeated to check that.}
  \item{quiet}{Hide all messages but the warnings.}
}
\section{Your own functions}{
  A function can stand for a source, a method, a learner of \code{dml} or the estimands. To give it
  further keys, write \code{list(call = f, ...)}. A data frame can stand for \code{vary}, with a row
  for each scenario, or for a source's \code{file}.

  A function gets the arguments that it names: \code{data} (or \code{train}), \code{test}, any vary
  name, \code{truth}, \code{prepared}, \code{options}, \code{level} and \code{seed}. A method's
  first parameter takes the sample under any other name. The generator is seeded before each call.

  A source may return anything. A method returns one of these:
  \itemize{
    \item Any of \code{estimate}, \code{se}, \code{df}, \code{low}, \code{high}, \code{statistic}
      and \code{p_value}, as a named vector or list. Other names are measures.
    \item A list of those under each estimand's name, or a data frame with a column \code{estimand}.
      A column \code{index} makes a curve, and a column \code{method} several variants.
    \item An \code{htest}, or a model that has \code{coef} and \code{vcov}.
    \item If it has a parameter \code{test}, a prediction for each of those rows.
  }
  Warnings are counted in \code{results$warnings}. An error fails one replication, and
  \code{\link{replay}} repeats it in this session.

  The functions run in other R processes. They take along the helpers, values, S3 methods and
  attached packages that their code names. If one of those changes, the stored rows are stale. A
  connection, an external pointer, a function from Rcpp or an S4 class of this session cannot be
  taken along. Define such a function in a file, and write \code{call = "FILE.R:NAME"}.
}
\value{
  The results, as from \code{\link{read_results}}. A mistake in the study is an error of class
  \code{netcarlo_input_error}, and a run that stops early one of class \code{netcarlo_stopped}.
}
\seealso{\code{\link{write_study}}, for a cluster.}
\examples{
results <- run_study(
  replications = 200, vary = data.frame(n = c(30, 60), df = c(3, 5)),
  data = function(n, df) data.frame(y = rt(n, df)),
  estimands = list(center = 0),
  methods = list(mean = function(data) t.test(data$y),
                 median = function(data) c(estimate = median(data$y))),
  output = tempfile(fileext = ".h5"), threads = 1
)
results$performance[c("n", "method", "rmse")]

study <- list(
  replications = 200,
  data = list(linear = list(train = 50, inputs = list(x = "normal(0, 1)"), mean = "0.5 * x",
                            noise = "normal(0, 1) * x", estimands = list(slope = 0.5))),
  methods = list(robust = list(kind = "regression", estimate = list(slope = "x"), se = "hc1"))
)
results <- run_study(study, output = tempfile(fileext = ".h5"), threads = 1)
results$performance[c("method", "bias", "coverage")]
}
