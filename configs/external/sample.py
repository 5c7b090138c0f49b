"""A data source for netcarlo: one line in, and one file and one line out, for each sample."""
import json
import sys

import numpy as np
import pandas as pd

for line in sys.stdin:
    request = json.loads(line)
    rng, rows = np.random.default_rng(request["seed"]), request["rows"]
    rho = request["options"]["rho"]
    x = rng.multivariate_normal([0, 0], [[1, rho], [rho, 1]], rows)
    mean = x[:, 0] * x[:, 1]
    sample = {"x1": x[:, 0], "x2": x[:, 1], "mean": mean, "y": mean + rng.normal(size=rows)}
    pd.DataFrame(sample).to_csv(request["output"], index=False)
    print(json.dumps({"id": request["id"]}), flush=True)
