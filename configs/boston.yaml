# Section 5 of Calvo-Pardo, Mancini and Olmo: its winning configuration, from many random starts.
# The data and their credit are in data/README.md. See docs/replication.md.
name: boston
seed: 1234
replications: 100

data:
  boston:
    file: data/boston.csv
    target: medv
    split: {rows: data/boston-test-rows.txt}

training:
  optimizer: rmsprop
  learning_rate: 0.001
  epochs: 2000
  dropout: 0.1
  schedule: constant
  weight_decay: 0
  standardize: inputs

methods:
  published: {kind: network, architecture: [52, 39, 39], folds: 4}
  optimal: {kind: network, architecture: optimal, size: 130, folds: 4}
  ols: {kind: ols, folds: 4}
