# Table 1 of Calvo-Pardo, Mancini and Olmo: the most and the fewest regions that 60 units can give.
# See docs/replication.md.
name: table1

search:
  inputs: [2, 3, 4, 5, 6]
  size: 60
  depth: [1, 2, 3, 4, 5, 6, 7]
  goal: [max, min]
