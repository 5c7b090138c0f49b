# Every default interval and test of `regression` and `dml`, on independent, grouped and serially
# dependent rows. Each 95% interval should cover in 92.5% to 97.5% of the replications, and each
# test of the truth should reject in the rest.
#
# The shocks e1 to e4 are standard normal. A firm's rows share half of their variance, and in a
# series they have the autocorrelation 0.7. The treatment d depends on the control x and on the
# instrument z. Its effect is constant, so every model of `dml` has the same truth.
replications: 2000
predictions: 0

data:
  independent: &independent
    train: 400
    let: {e1..e4: "normal(0, 1)"}
    inputs:
      x: e1
      z: 0.3*x + e2 > 0
      d: 0.3*x + 2*z - 1 + e3 > 0
    target: 0.5*d + 0.3*x + e4
    estimands: {d: 0.5}
  grouped: &grouped
    <<: *independent
    group: firm
    let:
      firm: ceil(row / 10)
      e1..e4: per(firm, normal(0, sqrt(0.5))) + normal(0, sqrt(0.5))
  serial: &serial
    <<: *independent
    burn_in: 20
    let:
      e1..e4: 0.7*e[index]_lag1 + normal(0, sqrt(0.51))

  # Harder designs. A firm's rows share nine tenths of their variance.
  few_groups: &few
    <<: *grouped
    train: 100
    let:
      firm: ceil(row / 10)
      e1..e4: &shared per(firm, normal(0, sqrt(0.9))) + normal(0, sqrt(0.1))
    inputs: {x: e1, d: 0.3*x + e3}
  unequal_groups:         # 15 of them, with 1 to 59 rows
    <<: *few
    train: 295
    let: {firm: floor(4 * log(row + 8)), e1..e4: *shared}
  persistent:
    <<: *serial
    train: 200
    burn_in: 50
    let:
      e1..e4: 0.9*e[index]_lag1 + normal(0, sqrt(0.19))
    inputs: {x: e1, d: 0.3*x + e3}
  projection:             # of a persistent target, eight rows ahead, on a persistent treatment
    train: 200
    burn_in: 50
    horizon: 8
    let: {u: "0.9*u_lag1 + normal(0, 1)"}
    inputs: {x: "normal(0, 1)", d: "0.9*d_lag1 + normal(0, 1)"}
    target: 0.5*d + u
    estimands: {d: 0.5 * 0.9^8}

  independent_classes: {<<: *independent, target: &class pnorm(e4) < logistic(0.5*d + 0.3*x)}
  grouped_classes: {<<: *grouped, target: *class}
  serial_classes: {<<: *serial, target: *class}

  # Where the rows depend on each other, so do the means of their counts.
  independent_counts: {<<: *independent, target: poisson(exp(0.5*d + 0.3*x))}
  grouped_counts: {<<: *grouped, target: &count poisson(exp(0.5*d + 0.3*x + 0.5*e4))}
  serial_counts: {<<: *serial, target: *count}

methods:
  ols: &ols
    kind: regression
    estimate: [d]
    inputs: [x]
    hypothesis: truth
    only:
      data: [independent, grouped, serial, few_groups, unequal_groups, persistent, projection]
  two_stage: {<<: *ols, instruments: {d: [z]}, only: &usual {data: [independent, grouped, serial]}}
  logit:
    <<: *ols
    objective: logistic
    only: {data: [independent_classes, grouped_classes, serial_classes]}
  poisson:
    <<: *ols
    objective: poisson
    only: {data: [independent_counts, grouped_counts, serial_counts]}

  # A bootstrap of a series is refused.
  pairs: {<<: *ols, bootstrap: {kind: pairs}, only: {data: [independent, grouped]}}
  wild: {<<: *ols, bootstrap: {kind: wild}, only: {data: [independent, grouped]}}

  # So is dml among few groups that share their treatment.
  plr: &dml
    <<: *ols
    kind: dml
    learner: {kind: glm}
    only: {data: [independent, grouped, serial, persistent, projection]}
  irm: {<<: *dml, model: irm, only: *usual}
  att: {<<: *dml, model: irm, effect: att, only: *usual}
  pliv: {<<: *dml, model: pliv, instrument: z, only: *usual}
  late: {<<: *dml, model: late, instrument: z, only: *usual}
