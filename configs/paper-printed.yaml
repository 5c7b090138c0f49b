# Table 2 of Calvo-Pardo, Mancini and Olmo, with the inputs as its section 4.1 prints them.
# This reading does not give the paper's own OLS column; paper-inferred.yaml nearly does.
# See docs/replication.md.
name: paper-printed
seed: 1234
replications: 100

vary:
  z: [40, 60, 90]

data:
  model1_d4: &d4
    train: 1200
    test: 300
    inputs:
      x1: normal(-4, 1)
      x2..x4: normal(1, 1)
    mean: -8*x1 + 2*x2 + 2*x3 + 2*x4
    noise: normal(0, 1)
  model1_d5: &d5
    train: 1200
    test: 300
    inputs:
      x1: normal(-4, 1)
      x2..x4: normal(1, 1)
      x5: normal(5, 1)
    mean: -8*x1 + 2*x2 + 2*x3 + 2*x4 + 7*x5
    noise: normal(0, 1)
  model1_d6: &d6
    train: 1200
    test: 300
    inputs:
      x1: normal(-4, 1)
      x2..x4: normal(1, 1)
      x5: normal(5, 1)
      x6: normal(1, 1)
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
  optimal: {kind: network, architecture: optimal, size: $z}
  # The paper says neither how many candidates it draws nor how. Its winners' wide first layers
  # suggest `sequential`.
  cv:
    kind: network
    architecture: random
    size: $z
    draw: sequential
    candidates: 10
    folds: 3
    only: {data: [model2_d4, model3_d5, model4_d6, model5_d4, model5_d5, model5_d6]}
  ols: {kind: ols}
  # The two architectures of Table 3 that do not maximise the bound.
  published_z40:
    kind: network
    architecture: [22, 18]
    only: {data: [model1_d6, model4_d6, model5_d6], z: 40}
  published_z90:
    kind: network
    architecture: [18, 12, 12, 12, 12, 12, 12]
    only: {data: [model1_d4, model2_d4, model5_d4], z: 90}

compare:
  - {method: optimal, baseline: cv}
  - {method: ols, baseline: optimal} # the paper's test for Model 1
  - {method: published_z40, baseline: cv}
  - {method: published_z90, baseline: cv}
  - {method: optimal, baseline: published_z40}
  - {method: optimal, baseline: published_z90}
