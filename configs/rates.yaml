# Schmidt-Hieber's theorem as an experiment: do sparse networks escape the curse of dimensionality
# when the truth is a composition of simple functions? See docs/rates.md.
name: rates
seed: 2018
replications: 20
predictions: 0

vary:
  n: [500, 2000, 8000, 32000]

data:
  # A sum of functions of one input each. t * abs(t) has one derivative with bounded slope, and no
  # more: its smoothness is 2.
  additive: &uniform
    train: $n
    test: 2000
    inputs:
      x1..x10: uniform(-1, 1)
    mean: 2*x1*abs(x1) + sin(pi*x2) + 2*x3^2 + cos(pi*x4) + exp(x5)
    noise: normal(0, 1)
    structure: [{smoothness: 2, variables: 1}, {smoothness: .inf, variables: 5}]

  # A smooth link around such a sum.
  generalised_additive:
    <<: *uniform
    mean: 3*sin(x1*abs(x1) + sin(pi*x2)/2 + x3^2 + cos(pi*x4)/2 + exp(x5)/2)
    structure:
      - {smoothness: 2, variables: 1}
      - {smoothness: .inf, variables: 5}
      - {smoothness: .inf, variables: 1}

  # Square roots, of smoothness 1/2, inside sums and products inside a smooth function of two.
  composition:
    <<: *uniform
    mean: 3*sin(2*(sqrt(abs(x1)) + x2*x3)) * (sqrt(abs(x4)) + x5/2)
    structure:
      - {smoothness: 0.5, variables: 1}
      - {smoothness: .inf, variables: 3}
      - {smoothness: .inf, variables: 2}

  # The control: all ten inputs interact. It is declared as no more than twice differentiable, though
  # like any formula this short it has more structure than that.
  unstructured:
    <<: *uniform
    mean: >-
      2*cos(2*x1 + 2*x2*x3 - 2*x4*x5 + x6) * cos(2*x7 - 2*x8*x9 + 2*x10*x1)
      + 2*sin(x2 + 2*x4*x7 + 2*x6*x9) * sin(x8 + 2*x3*x10 - x5)
    structure: [{smoothness: 2, variables: 10}]

training:
  epochs: 200

methods:
  sparse: {kind: sparse}
  dense: {kind: sparse, active: 1e9, limit: 1e9} # the same shape, with neither constraint
  kernel: {kind: kernel}
  splines: {kind: splines}
