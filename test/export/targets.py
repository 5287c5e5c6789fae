"""Runs exported code where it is meant to run. Usage: targets.py TARGET FOLDER [POSTGRES_SOCKET_FOLDER]

FOLDER/jobs.json holds tables of rows, and for each job the table that it reads. The results go to FOLDER/TARGET.json.
"""

import importlib.util
import json
import sys
from pathlib import Path

target, folder = sys.argv[1], Path(sys.argv[2])
plan = json.loads((folder / "jobs.json").read_text(encoding="utf-8"))


def cell(value):
    """JSON has no NaN and no infinity."""
    return float(value["number"]) if isinstance(value, dict) else value


def arrow_table(rows):
    import pyarrow as pa

    return pa.table({name: [cell(row[name]) for row in rows] for name in rows[0]})


def in_python(job):
    spec = importlib.util.spec_from_file_location("exported", folder / f"{job['file']}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    calls = plan["calls"][job["table"]]

    def one(call):
        try:
            if "numbers" not in call:
                return module.predict_interval(**{name: cell(value) for name, value in call.items()})
            numbers = [cell(value) for value in call["numbers"]]
            return module.predict_set(module.softmax(numbers) if job["logits"] else numbers, call["group"], call["key"])
        except (ValueError, TypeError):
            return None

    if target == "python":
        return [one(call) for call in calls]
    good = calls[: job["good"]]
    column = {name: [call[name] for call in good] for name in good[0]}
    if "numbers" not in column:
        return module.predict_intervals(groups=column.pop("group"), **column).tolist()
    matrix = [module.softmax(row) for row in column["numbers"]] if job["logits"] else column["numbers"]
    return module.predict_sets(matrix, column["group"], column["key"]).tolist()


def duckdb_runner():
    import duckdb

    connection = duckdb.connect()
    for name, rows in plan["tables"].items():
        connection.register(name, arrow_table(rows))
    return lambda query: connection.sql(query).to_arrow_table().to_pylist()


def postgres_runner():
    import psycopg
    from psycopg import rows as row_kinds
    from psycopg import sql

    connection = psycopg.connect(host=sys.argv[3], user="fairset", dbname="postgres", autocommit=True)
    types = {
        "double": "float8",
        "int64": "bigint",
        "string": "text",
        "bool": "boolean",
        "list<item: double>": "float8[]",
    }
    for name, rows in plan["tables"].items():
        table = arrow_table(rows)
        columns = [sql.SQL("{} " + types[str(field.type)]).format(sql.Identifier(field.name)) for field in table.schema]
        connection.execute(sql.SQL("CREATE TABLE {} ({})").format(sql.Identifier(name), sql.SQL(", ").join(columns)))
        with connection.cursor().copy(sql.SQL("COPY {} FROM STDIN").format(sql.Identifier(name))) as copy:
            for row in table.to_pylist():
                copy.write_row(list(row.values()))
    return lambda query: connection.cursor(row_factory=row_kinds.dict_row).execute(query).fetchall()


def spark_runner():
    from pyspark.sql import SparkSession

    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "1",
        # Compiling a query takes longer than running it on so few rows.
        "spark.sql.codegen.factoryMode": "NO_CODEGEN",
        "spark.sql.codegen.wholeStage": "false",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    }
    session = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
    for name, rows in plan["tables"].items():
        session.createDataFrame(arrow_table(rows)).createTempView("`" + name.replace("`", "``") + "`")
    return lambda query: [row.asDict() for row in session.sql(query).collect()]


def plain(value):
    if isinstance(value, dict):
        return {name: plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return {"number": json.dumps(value)} if isinstance(value, float) and value - value != 0 else value


if target in ("python", "numpy"):
    results = {job["file"]: in_python(job) for job in plan["jobs"] if not job.get("tallies")}
    if target == "python" and "numpy" in sys.modules:
        sys.exit("One row must not need NumPy.")
else:
    run = {"duckdb": duckdb_runner, "postgres": postgres_runner, "spark": spark_runner}[target]()
    queries = {job["file"]: folder / f"{job['file']}.{target}.sql" for job in plan["jobs"]}
    results = {name: run(path.read_text(encoding="utf-8")) for name, path in queries.items()}
(folder / f"{target}.json").write_text(json.dumps(plain(results), default=str), encoding="utf-8")
