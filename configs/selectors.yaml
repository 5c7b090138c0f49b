# Ways to choose an architecture, raced on accuracy and on flops. The data are those of
# paper-inferred.yaml, with other draws. See docs/auto.md.
name: selectors
seed: 2027
replications: 50

vary:
  z: [40, 60, 90]

data:
  model1_d4: &d4
    train: 1200
    test: 300
    let:
      m: choice(-4, 1, 1, 1)
    inputs:
      x1..x4: normal(m, 1)
    mean: -8*x1 + 2*x2 + 2*x3 + 2*x4
    noise: normal(0, 1)
  model1_d5: &d5
    train: 1200
    test: 300
    let:
      m: choice(-4, 1, 1, 1, 4)
    inputs:
      x1..x5: normal(m, 1)
    mean: -8*x1 + 2*x2 + 2*x3 + 2*x4 + 7*x5
    noise: normal(0, 1)
  model1_d6: &d6
    train: 1200
    test: 300
    let:
      m: choice(-4, 1, 1, 1, 4, 1)
    inputs:
      x1..x6: normal(m, 1)
    mean: -8*x1 + 2*x2 + 2*x3 + 2*x4 + 7*x5 + 3*x6
    noise: normal(0, 1)
  model2_d4:
    <<: *d4
    mean: -8*x1 + 5e-6*(1 - exp(2*x2 + 2*x3)) + 2*x4^2
  model3_d5:
    <<: *d5
    mean: -8*x1^2 + 1e-6*(2*x2)/(2*x3) + 1e-6*(2*x4)*(7*x5)
  model4_d6:
    <<: *d6
    mean: -8*x1^2 + 1e-6*(2*x2)/(2*x3) + 2^3*x4 + 1e-6*(7*x5)*(3*x6)
  model5_d4:
    <<: *d4
    mean: (-8*x1 + 2*x2 + 2*x3 + 2*x4) * (4*x1 - 0.5*x2)
  model5_d5:
    <<: *d5
    mean: (-8*x1 + 2*x2 + 2*x3 + 2*x4 + 7*x5) * (4*x1 - 0.5*x2)
  model5_d6:
    <<: *d6
    mean: (-8*x1 + 2*x2 + 2*x3 + 2*x4 + 7*x5 + 3*x6) * (4*x1 - 0.5*x2)

methods:
  cv: &search
    kind: network
    architecture: random
    size: $z
    draw: sequential
    candidates: 10
    only: &nonlinear {data: [model2_d4, model3_d5, model4_d6, model5_d4, model5_d5, model5_d6]}
  halving: {<<: *search, select: halving}
  naswot: {<<: *search, select: naswot}
  tenas: {<<: *search, select: tenas}
  chance: {<<: *search, candidates: 1} # no selection at all
  optimal: {kind: network, size: $z, only: *nonlinear}
  ensemble: {kind: network, size: $z, ensemble: 5, only: *nonlinear}
  auto: {kind: auto, size: $z}
  ols: {kind: ols, only: {data: [model1_d4, model1_d5, model1_d6]}}

compare:
  - {method: auto, baseline: cv}
  - {method: ensemble, baseline: cv}
  - {method: optimal, baseline: cv}
  - {method: halving, baseline: cv}
  - {method: naswot, baseline: cv}
  - {method: tenas, baseline: cv}
  - {method: chance, baseline: cv}
  - {method: auto, baseline: ols}
