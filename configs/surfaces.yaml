# The bound of every architecture behind Figs. 2 and 3 of Calvo-Pardo, Mancini and Olmo.
name: surfaces

search:
  inputs: [2, 3]
  size: 60
  depth: [2, 3, 4]
  goal: all
