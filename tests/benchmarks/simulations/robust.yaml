data:
  robust:
    train: 60
    inputs:
      x1..x2: normal(0, 1)
    mean: x1 + 0.5*x2
    noise: normal(0, 0.5 + abs(x1))
    estimands: {slope: 1}
methods:
  robust: {kind: regression, estimate: {slope: x1}, se: hc1}
