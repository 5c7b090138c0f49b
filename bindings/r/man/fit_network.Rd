\name{fit_network}
\alias{fit_network}
\alias{print.netcarlo_model}
\alias{summary.netcarlo_model}
\alias{print.summary.netcarlo_model}
\title{Fit ReLU networks to a formula}
\description{
  Trains a model on all rows, and cross-validates it beside a linear one. The same data and seed
  give the same bits as the command \code{netcarlo fit} and the Python package.
}
\usage{
fit_network(formula, data, kind = "auto", \dots, categorical = NULL, group = NULL,
            date = NULL, weights = NULL, missing = NULL, verbose = FALSE)

\method{print}{netcarlo_model}(x, \dots)
\method{summary}{netcarlo_model}(object, \dots)
\method{print}{summary.netcarlo_model}(x, digits = 4, \dots)
}
\arguments{
  \item{formula}{The target and the inputs, such as \code{y ~ .} or \code{log(y) ~ x + region}. It
    has no interactions, since a network finds those itself.}
  \item{data}{A data frame. Factors, text and truth values are categories. A target of that sort has
    classes. An input's base level is the first in sorted order, whatever the order of its levels.}
  \item{kind}{\code{"auto"} blends networks, a linear fit and a Gaussian process by itself.
    \code{"network"} is a plain network. The others are \code{"ols"}, \code{"glm"}, \code{"lasso"} and \code{"ridge"}.}
  \item{\dots}{For \code{fit_network}, further settings by name; see below.}
  \item{categorical}{The names of columns that are categories, whatever they look like. A factor
    need not be listed. Other text is refused if it looks like numbers, dates or names.}
  \item{date}{The name of a column of dates or numbers, if the rows are one series. Folds
    and calibration then run forward in time.}
  \item{group}{The name of a column, such as a firm, whose rows stay together in folds and in
    calibration. It is an input only if the formula names it.}
  \item{weights}{How much each row counts, in the fit and its errors. As in \code{lm}, it is
    evaluated in \code{data}. A row of weight 0 is left out, and a negative or missing weight is an
    error. A column of weights is an input only if the formula names it.}
  \item{missing}{\code{"impute"} fills a missing input with its mean and adds an indicator, or gives
    it a category of its own. \code{"drop"} leaves its row out, and \code{"refuse"} is an error.
    Imputing biases coefficients, so \code{"ols"} and \code{"glm"} refuse by default. The other
    kinds impute.}
  \item{verbose}{Whether to show the progress.}
  \item{x, object}{A model, or its summary.}
  \item{digits}{How many significant digits to show.}
}
\section{Settings}{
  These are the options of \code{netcarlo fit}, with \code{_} for \code{-}.
  \describe{
    \item{\code{folds}}{Of the cross-validation, 5 by default. With 0 there is none, and the fit is
      about five times as fast.}
    \item{\code{seed}}{It decides all that is random, and is 1 by default. \code{set.seed} has no
      effect.}
    \item{\code{threads}}{All cores by default. The model does not depend on it.}
    \item{\code{objective}, \code{quantile}}{\code{"squared"}, \code{"logistic"}, \code{"poisson"},
      or \code{"quantile"} with its probability.}
    \item{\code{interval}}{The level of a conformal prediction interval, such as 0.9.}
    \item{\code{size}, \code{ensemble}}{The number of hidden units, and of networks to average.}
    \item{\code{architecture}, \code{epochs}, \code{batch}, \code{learning_rate},
      \code{weight_decay}, \code{dropout}}{Some of the settings of \code{kind = "network"}. The
      architecture is \code{"optimal"}, \code{"shallow"}, \code{"equal"} or a vector of widths.}
    \item{\code{penalty}}{For the lasso and ridge. It is cross-validated by default.}
    \item{\code{numerics}}{If given, checks the version of the random draws, which is 2.}
  }
}
\value{
  A model, which \code{saveRDS} can store. Its summary has the cross-validated \code{errors} as a
  data frame. A mistake in the data or the settings is an error of class
  \code{netcarlo_input_error}.
}
\seealso{\code{\link{predict.netcarlo_model}}, \code{\link{save_model}}}
\examples{
model <- fit_network(mpg ~ wt + hp + factor(cyl), mtcars, threads = 1)
summary(model)

fit_network(Species ~ ., iris, kind = "network", architecture = c(8, 8), epochs = 50, folds = 0)
}
