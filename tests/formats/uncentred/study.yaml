numerics: 2
vary: {shift: [0, 1]}
predictions: 0
data:
  d: {train: 40, test: 10, inputs: {x: "normal(0, 1)"}, mean: x, noise: "normal(shift, 1)"}
methods:
  ols: {kind: ols}
