"""Median regression as an estimator for netcarlo: one line in, one line out, for each sample."""
import json
import sys

import pandas as pd
import statsmodels.formula.api as smf

for line in sys.stdin:
    request = json.loads(line)
    fit = smf.quantreg("y ~ d + x", pd.read_csv(request["train"])).fit(q=0.5)
    effect = {"estimate": fit.params["d"], "se": fit.bse["d"]}
    print(json.dumps({"id": request["id"], "estimates": {"effect": effect}}), flush=True)
