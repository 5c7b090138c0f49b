# usage: Rscript ways.R loop|generated|own|simdesign ROWS INPUTS REPLICATIONS
script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(script), "ols.R"))

way <- commandArgs(TRUE)[1]
sizes <- as.integer(commandArgs(TRUE)[-1])
rows <- sizes[1]
inputs <- paste0("x", seq_len(sizes[2]))
replications <- sizes[3]

draw <- function() {
  x <- matrix(rnorm(rows * length(inputs)), rows, dimnames = list(NULL, inputs))
  data.frame(x, y = x[, 1] + rnorm(rows))
}

coverage_of <- function(estimate, se) mean(abs(estimate - 1) < 1.96 * se)

in_loop <- function() {
  set.seed(1)
  fits <- vapply(seq_len(replications), function(replication) ols(draw()), numeric(2))
  coverage_of(fits["estimate", ], fits["se", ])
}

in_netcarlo <- function(data) {
  netcarlo::run_study(replications = replications, data = data, estimands = list(slope = 1),
                      methods = list(ols = ols), threads = 1, overwrite = TRUE,
                      quiet = TRUE)$performance$coverage
}

in_simdesign <- function() {
  SimDesign::runSimulation(
    SimDesign::createDesign(rows = rows), replications,
    generate = function(condition, fixed_objects) draw(),
    analyse = function(condition, dat, fixed_objects) ols(dat),
    summarise = function(condition, results, fixed_objects) {
      c(coverage = coverage_of(results$estimate, results$se))
    },
    save = FALSE, verbose = FALSE, progress = FALSE
  )$coverage
}

generated <- list(line = list(train = rows, mean = "x1", noise = "normal(0, 1)",
                              inputs = setNames(rep("normal(0, 1)", length(inputs)), inputs)))
coverage <- switch(way, loop = in_loop(), generated = in_netcarlo(generated),
                   own = in_netcarlo(draw), simdesign = in_simdesign())
stopifnot(abs(coverage - 0.95) < 0.05)
