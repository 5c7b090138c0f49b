# Do the default tests, prediction intervals and confidence sets keep their level? In each source
# the inputs a and b are equally good forecasts, and z and w are useless. See docs/checks.md.
name: predictors
seed: 1995
replications: 2000

data:
  independent:
    train: 200
    test: 200
    inputs: {a: "normal(0, 1)", b: "normal(0, 1)", z: "normal(0, 1)", w: "normal(0, 1)"}
    mean: a + b
    noise: normal(0, 1)
  groups:
    train: 200
    test: 200
    group: firm
    let: {firm: ceil(row / 10)}
    inputs:
      a: per(firm, normal(0, 1))
      b: per(firm, normal(0, 1))
      z: normal(0, 1)
      w: per(firm, normal(0, 1))
    mean: a + b
    noise: normal(0, 1)
  unequal_groups:         # of 3 to 19 rows
    train: 198
    test: 198
    group: firm
    let: {firm: "9 * floor((row - 1) / 99) + floor(sqrt(row - 99 * floor((row - 1) / 99)))"}
    inputs:
      a: per(firm, normal(0, 1))
      b: per(firm, normal(0, 1))
      z: normal(0, 1)
      w: per(firm, normal(0, 1))
    mean: a + b
    noise: normal(0, 1)
  very_unequal_groups:    # 19 of them, with 2 to 65 rows
    train: 321
    test: 321
    group: firm
    let: {firm: "100 * (row > 321) + floor(4.5 * log(row - 321 * (row > 321) + 5))"}
    inputs:
      a: per(firm, normal(0, 1))
      b: per(firm, normal(0, 1))
      z: normal(0, 1)
      w: per(firm, normal(0, 1))
    mean: a + b
    noise: normal(0, 1)
  series:
    train: 200
    test: 200
    burn_in: 100
    inputs:
      a: 0.8*a_lag1 + normal(0, 1)
      b: 0.8*b_lag1 + normal(0, 1)
      z: normal(0, 1)
      w: 0.8*w_lag1 + normal(0, 1)
    mean: a + b
    noise: normal(0, 1)
  persistent:             # whose errors have the autocorrelation 0.95, and 30 rows to calibrate
    train: 60
    test: 60
    burn_in: 100
    inputs: {a: "normal(0, 0.1)", b: "normal(0, 0.1)", z: "normal(0, 1)", w: "normal(0, 1)"}
    let: {u: "0.95*u_lag1 + normal(0, 1)"}
    mean: a + b
    noise: u
  horizon_8:              # whose errors overlap by seven rows
    train: 200
    test: 100
    burn_in: 20
    horizon: 8
    let: {u: "normal(0, 1)", v: "normal(0, 1)"}
    inputs:
      a: u + u_lag1 + u_lag2 + u_lag3 + u_lag4 + u_lag5 + u_lag6 + u_lag7
      b: v + v_lag1 + v_lag2 + v_lag3 + v_lag4 + v_lag5 + v_lag6 + v_lag7
      z: normal(0, 1)
      w: 0.8*w_lag1 + normal(0, 1)
    mean: a_lag8 + b_lag8
    noise: normal(0, 1)
  horizon_12:             # whose gains are linear in errors that overlap by eleven rows
    train: 240
    test: 200
    burn_in: 20
    horizon: 12
    let: {u: "normal(0, 1)"}
    inputs: {a: "1 + normal(0, 0.01)", b: "-1 + normal(0, 0.01)", z: "normal(0, 1)", w: "normal(0, 1)"}
    target: u + u_lag1 + u_lag2 + u_lag3 + u_lag4 + u_lag5 + u_lag6 + u_lag7 + u_lag8 + u_lag9 + u_lag10 + u_lag11

methods:
  one: {kind: formula, predict: a}
  two: {kind: formula, predict: b}
  small: {kind: ols, inputs: [z], interval: 0.9}
  large: {kind: ols, inputs: [z, w]}
  tuned: {kind: ridge, inputs: [z, w], tune: {penalty: [0.01, 1, 100]}, interval: 0.9}

compare:
  - {name: one-sided, method: one, baseline: two}
  - {name: two-sided, method: one, baseline: two, alternative: two_sided}
  - {name: nested, method: large, baseline: small, test: clark_west}

confidence_set: {level: 0.9, draws: 500}
