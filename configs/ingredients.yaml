# What each ingredient of `auto` is worth: the whole recipe against itself less one. See docs/auto.md.
name: ingredients
seed: 2028
replications: 40

data:
  linear: &paper # Models 1, 2 and 5 of paper-inferred.yaml
    train: 1200
    test: 300
    let:
      m: choice(-4, 1, 1, 1)
    inputs:
      x1..x4: normal(m, 1)
    mean: -8*x1 + 2*x2 + 2*x3 + 2*x4
    noise: normal(0, 1)
  square:
    <<: *paper
    mean: -8*x1 + 5e-6*(1 - exp(2*x2 + 2*x3)) + 2*x4^2
  product:
    <<: *paper
    mean: (-8*x1 + 2*x2 + 2*x3 + 2*x4) * (4*x1 - 0.5*x2)
  friedman: # his first function, with five idle inputs
    train: 500
    test: 1000
    inputs:
      x1..x10: uniform(0, 1)
    mean: 10*sin(pi*x1*x2) + 20*(x3 - 0.5)^2 + 10*x4 + 5*x5
    noise: normal(0, 1)
  boston: {file: data/boston.csv, target: medv}

methods:
  auto: &auto {kind: auto, size: 90}
  no_ensemble: {<<: *auto, ensemble: 1}
  no_choice: {<<: *auto, omit: choice}
  no_dropout: {<<: *auto, omit: dropout}
  no_blend: {<<: *auto, omit: blend}
  no_residuals: {<<: *auto, omit: residuals}
  no_whitening: {<<: *auto, omit: whitening}
  no_warmup: {<<: *auto, omit: warmup}
  plain: {kind: network, size: 90}
