# A script as the first release took it.
script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(script), "ols.R"))

netcarlo::serve(ols)
