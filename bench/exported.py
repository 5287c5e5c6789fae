"""Times exported code, in the folder that holds it.

Usage: exported.py python FILE.csv ROUNDS    sets.py against MAPIE's predict_set, on one row and on all
       exported.py spark FILE.csv ROWS       tallies.sql on so many rows, which are the file's over and over
"""

import json
import statistics
import sys
import time
import timeit
from pathlib import Path

import numpy as np
import peers

job, file, amount = sys.argv[1], sys.argv[2], int(sys.argv[3])


def against_mapie():
    sys.path.insert(0, ".")
    import sets

    calibration, test = peers.load(file)
    mapie = peers.mapie_model("hinge", *calibration[:2])
    # MAPIE takes a quantile at every call, so a small calibration set is its best case for one row.
    small = peers.mapie_model("hinge", calibration[0][:2000], calibration[1][:2000])
    matrix = np.concatenate([calibration[0], test[0]])
    row = matrix[0].tolist()
    calls = {
        "ours_one": (lambda: sets.predict_set(row), 1000),
        "theirs_one": (lambda: small.predict_set(matrix[:1]), 1000),
        "ours_all": (lambda: sets.predict_sets(matrix), 1),
        "theirs_all": (lambda: mapie.predict_set(matrix), 1),
    }
    rounds = [{name: timeit.timeit(call, number=n) / n for name, (call, n) in calls.items()} for _ in range(amount)]
    times = {name: {"seconds": statistics.median(one[name] for one in rounds)} for name in calls}
    return {**times, "sizes": [sets.predict_sets(matrix).sum(1).mean(), mapie.predict_set(matrix)[1].sum(1).mean()]}


def in_spark():
    import polars as pl
    from pyspark.sql import SparkSession

    table = pl.read_csv(file)
    table.write_parquet("rows.parquet")
    settings = {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1", "spark.ui.enabled": "false"}
    session = SparkSession.builder.master("local[*]").config(map=settings).getOrCreate()
    log = session.read.parquet(*["rows.parquet"] * (amount // len(table)))
    log.selectExpr("*", "date_add(DATE'2025-01-01', int(rand(1) * 365)) AS day").createTempView("log")
    start = time.perf_counter()
    tallies = session.sql(Path("tallies.sql").read_text(encoding="utf-8")).collect()
    seconds = time.perf_counter() - start
    pl.DataFrame([row.asDict() for row in tallies]).write_csv("tallies.csv")
    return {"seconds": seconds, "rows": sum(row.n for row in tallies)}


print(json.dumps(against_mapie() if job == "python" else in_spark()))
