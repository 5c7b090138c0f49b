\name{explain}
\alias{explain}
\alias{partial_dependence}
\alias{coef.netcarlo_model}
\title{What a model says about its inputs}
\description{
  Computes average marginal effects, permutation importance and partial dependence. These describe
  the model, and are not causal effects.
}
\usage{
explain(model, data, \dots)
partial_dependence(model, data, \dots)

\method{coef}{netcarlo_model}(object, \dots)
}
\arguments{
  \item{model, object}{A model from \code{\link{fit_network}} or \code{\link{load_model}}.}
  \item{data}{The rows to average over, by default the training rows. The importance needs their
    target too, and is most telling on rows that the model has not seen.}
  \item{\dots}{\code{repeats} (5), the number of shuffles; \code{seed}; \code{threads}; or
    \code{missing}.}
}
\details{
  An input is a term of the formula, so the effect of \code{log(x)} is for one unit of that
  logarithm. The levels of a factor are sorted by their text, and the first of those is the base,
  whatever \code{relevel} has done. For a target of two classes, effects and coefficients are those of its second level, as in \code{glm}.
}
\value{
  \code{explain} returns a data frame with each \code{input}; its \code{effect}, which is the mean
  slope of the prediction, or for a level its mean difference from the first level; and its
  \code{importance}, which is how much the loss grows when its column is shuffled.

  \code{partial_dependence} returns the mean \code{prediction} if every row had a given \code{value}
  or \code{level} of an \code{input}.

  \code{coef} returns the coefficients of a model that has no networks.
}
\examples{
model <- fit_network(mpg ~ wt + hp + factor(cyl), mtcars, kind = "network", folds = 0)
explain(model, threads = 1)
plot(prediction ~ value, subset(partial_dependence(model, threads = 1), input == "wt"), type = "b")
}
