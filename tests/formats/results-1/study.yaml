name: killed
replications: 6
vary: {z: [6], rule: [adam]}
data:
  drawn: {train: 20, test: 3, inputs: {x: "normal(0, 1)"}, mean: abs(x)}
  read: {file: data.csv, target: y}
methods:
  net: {kind: network, architecture: random, size: $z, candidates: 2, optimizer: $rule, epochs: 20000}
  ols: {kind: ols}
search: {inputs: 2, size: 12}
