# Three cells of Table 2 of Calvo-Pardo, Mancini and Olmo: a part of paper-inferred.yaml.
name: demo
seed: 1234
replications: 15

data:
  model2_d4:
    train: 1200
    test: 300
    let:
      m: choice(-4, 1, 1, 1)
    inputs:
      x1..x4: normal(m, 1)
    mean: -8*x1 + 5e-6*(1 - exp(2*x2 + 2*x3)) + 2*x4^2
    noise: normal(0, 1)
  model3_d5:
    train: 1200
    test: 300
    let:
      m: choice(-4, 1, 1, 1, 4)
    inputs:
      x1..x5: normal(m, 1)
    mean: -8*x1^2 + 1e-6*(2*x2)/(2*x3) + 1e-6*(2*x4)*(7*x5)
    noise: normal(0, 1)
  model5_d6:
    train: 1200
    test: 300
    let:
      m: choice(-4, 1, 1, 1, 4, 1)
    inputs:
      x1..x6: normal(m, 1)
    mean: (-8*x1 + 2*x2 + 2*x3 + 2*x4 + 7*x5 + 3*x6) * (4*x1 - 0.5*x2)
    noise: normal(0, 1)

methods:
  optimal: {kind: network, architecture: optimal, size: 40}
  cv: {kind: network, architecture: random, size: 40, draw: sequential, candidates: 10, folds: 3}
  ols: {kind: ols}

compare:
  - {method: optimal, baseline: cv}
