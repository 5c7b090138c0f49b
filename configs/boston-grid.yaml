# Section 5 of Calvo-Pardo, Mancini and Olmo: its whole grid of 2,880 candidates, with 4 folds.
# The data and their credit are in data/README.md. See docs/replication.md.
name: boston-grid
seed: 1234
replications: 1

data:
  boston:
    file: data/boston.csv
    target: medv
    split: {rows: data/boston-test-rows.txt}

training:
  schedule: constant
  weight_decay: 0
  standardize: inputs

methods:
  grid:
    kind: network
    folds: 4
    tune:
      - &adaptive
        optimizer: [adam, rmsprop]
        init: he
        # The published architectures of 50, 100, 130, 150 and 200 units.
        architecture: [[37, 13], [48, 26, 26], [52, 39, 39], [33, 39, 39, 39], [44, 39, 39, 39, 39]]
        learning_rate: [0.0001, 0.001, 0.01, 0.1]
        epochs: [500, 1000, 2000, 5000]
        dropout: [0.1, 0.2, 0.3]
        input_dropout: [0, 0.1]
      - <<: *adaptive
        optimizer: sgd
        init:
          - {mean: 0.5, sd: 0.02}
          - {mean: 0.5, sd: 0.01}
          - {mean: 0.1, sd: 0.02}
          - {mean: 0.1, sd: 0.01}
  ols: {kind: ols, folds: 4}
