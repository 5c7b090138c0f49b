"""A random forest for netcarlo's `external` protocol: one line in, one line out, for each fit."""
import json
import sys

import pandas as pd
from sklearn.ensemble import RandomForestRegressor

for line in sys.stdin:
    request = json.loads(line)
    train, test = pd.read_csv(request["train"]), pd.read_csv(request["test"])
    forest = RandomForestRegressor(random_state=request["seed"], **request["options"])
    forest.fit(train.iloc[:, :-1], train.iloc[:, -1])
    answer = {"id": request["id"], "predictions": forest.predict(test).tolist()}
    print(json.dumps(answer), flush=True)
