name: killed
numerics: 2
replications: 4
data:
  drawn:
    train: 20
    test: 9
    group: firm
    let: {firm: ceil(row / 4)}
    inputs: {x1..x2: "per(firm, normal(0, 1)) + uniform(0, index)"}
    mean: abs(x1) + x2
    noise: normal(0, 1)
    estimands: {slope: 1}
  program: {command: [python3, draw.py], inputs: [x1..x2], train: 20, test: 9}
  series:
    train: 20
    test: 9
    inputs: {x1: "normal(0, 1)", x2: y_lag1}
    mean: x2 / 2
    noise: normal(0, 1)
    horizon: 1
    split: {window: rolling, size: 15, refit: 5}
methods:
  net: {kind: network, architecture: random, size: 8, depth: 2, candidates: 2, epochs: 20000}
  ols: {kind: ols, measures: [rmse]}
  dml: {kind: dml, estimate: {slope: x2}, learner: {kind: ols}, folds: 2, cluster: firm,
        only: {data: drawn}}
confidence_set: {draws: 200}
