to_json <- netcarlo:::to_json
from_json <- netcarlo:::from_json

numbers <- c(0.1 + 0.2, 1 / 3, 5e-324, .Machine$double.xmax, Inf, -Inf, NA)
expect_identical(from_json(to_json(numbers)), numbers)
expect_identical(to_json(c(0.1, 0.1 + 0.2, 1e5, -Inf, NaN, NA), is_study = TRUE),
                 "[0.1, 0.30000000000000004, 100000, -.inf, .nan, null]")
expect_identical(from_json("[NaN, 1e999]"), c(NaN, Inf))

texts <- c("NA", NA, "a \"b\" \\ \n\t\u007f\u0085", "caf\u00e9 \U{1D6FD}", "")
expect_identical(from_json(to_json(texts)), texts)
expect_identical(to_json(iconv("\u00e9", "UTF-8", "latin1")), "\"\u00e9\"")

for (shape in list(c(2, 3), c(1, 3), c(3, 1), c(1, 1))) {
  cells <- matrix(seq_len(prod(shape)) / 7, shape[1])
  expect_identical(from_json(to_json(cells)), cells)
}
expect_identical(from_json("[[1, 2], [3], 4, \"a\"]"), list(c(1, 2), 3, 4, "a"))
expect_identical(from_json("{\"a\": null, \"b\": [], \"c\": [{\"d\": true}]}"),
                 list(a = NULL, b = list(), c = list(list(d = TRUE))))
expect_identical(to_json(list(a = c(b = 1L), c = data.frame(d = 2))),
                 "{\"a\": {\"b\": 1},\"c\": {\"d\": [2]}}")
expect_error(from_json("[1, 2"), "invalid JSON")
