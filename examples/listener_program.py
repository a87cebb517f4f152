"""The listener as a program for `check --command`. Any language can do the same."""

import json
import math
import sys

for line in sys.stdin:
    asked = json.loads(line)
    rows = [asked["lexicon"][word] for word in asked["words"]]
    scores = [math.prod(column) for column in zip(*rows, strict=True)]
    print(json.dumps({"result": [score / sum(scores) for score in scores]}), flush=True)
