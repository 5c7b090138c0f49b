import json
import sys

for line in sys.stdin:
    request = json.loads(line)
    with open(request["output"], "w") as output:
        print("x1,x2,y", file=output)
        for row in range(1, request["rows"] + 1):
            print(*(request["seed"] * row ** k % 101 / 50 for k in (1, 2, 3)), sep=",", file=output)
    print(json.dumps({"id": request["id"]}), flush=True)
