# How often the continuous solvers miss the optimum. See docs/replication.md.
name: solvers

search:
  - inputs: [2, 3, 4, 5, 6] # Table 1
    size: 60
    depth: [2, 3, 4, 5, 6, 7]
    solver: [exact, enumerate, lbfgs, slsqp]
  - inputs: [4, 5, 6] # Table 3
    size: [40, 60, 90]
    solver: [exact, lbfgs, slsqp]
  - inputs: 13 # section 5
    size: [50, 100, 130, 150, 200]
    solver: [exact, lbfgs, slsqp]
