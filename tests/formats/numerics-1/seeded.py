"""Predicts from the seed and the first input, so that the results pin the seeds and the rows."""
import json
import sys

for line in sys.stdin:
    request = json.loads(line)
    with open(request["test"]) as file:
        rows = file.readlines()[1:]
    shift = request["seed"] / 2**31 + request["options"]["shift"]
    print(*(float(row.split(",")[0]) + shift for row in rows), flush=True)
