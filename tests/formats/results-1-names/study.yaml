# Its names are columns, functions or keywords in later releases.
name: killed
replications: 6
vary: {bias: [0.5], power: [1, 2], value: [a], measure: [3], median: [4]}
data:
  drawn:
    train: 20
    test: 3
    let: {gamma: "normal(bias, 1)", beta: "uniform(0, 1)", per: measure, fixed: median}
    inputs: {index: "normal(gamma, 1)", poisson: index_lag1 + beta}
    mean: abs(index)^power + gamma * per - fixed
methods:
  net: {kind: network, architecture: random, size: 8, depth: 2, candidates: 2, epochs: 20000}
  ols: {kind: ols}
