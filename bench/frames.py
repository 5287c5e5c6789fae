"""Asks one question of data frames, and prints the seconds, Node's start included, and the report's tables as JSON.

Usage: frames.py FOLDER_WITH_FAIRSET ANALYSIS OPTIONS_AS_JSON FILE.csv [FILE.csv]
"""

import json
import sys
import time

import pandas as pd

sys.path.insert(0, sys.argv[1])
import fairset

frames = [pd.read_csv(path, float_precision="round_trip") for path in sys.argv[4:]]
start = time.perf_counter()
result = fairset.run(sys.argv[2], frames if len(frames) > 1 else frames[0], **json.loads(sys.argv[3]))
print(json.dumps({"seconds": time.perf_counter() - start, "tables": result.report["tables"]}))
