"""The client's own `predict` needs no Node, and gives what the engine gives for the same rows in a file."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import fairset

WAGES = pd.read_csv("wages.csv").head(3000)
P = WAGES.filter(like="p_")
CLASSES = [name.removeprefix("p_") for name in P.columns]
INSURANCE = pd.read_csv("insurance.csv")
pytestmark = pytest.mark.filterwarnings("ignore:In the report")


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (WAGES, {"group": ["parttime", "experience"], "bands": [10, 20], "methods": ["mondrian"]}),
        (
            WAGES.assign(id=[f"man {k}" for k in range(3000)]),
            {"group": "parttime", "score": "aps", "methods": ["guarded"]},
        ),
        (
            np.log(P).rename(columns=lambda name: f"logit_{name[2:]}").assign(label=WAGES.label),
            {"methods": ["marginal"]},
        ),
        (INSURANCE.drop(columns="p_insured").round(2), {"group": "gender", "methods": ["mondrian-class"]}),
    ],
)
def test_a_saved_report_predicts_with_no_node(rows, options, tmp_path):
    rows.to_csv(tmp_path / "rows.csv", index=False)
    result, [method] = fairset.audit(tmp_path / "rows.csv", **options), options["methods"]
    result.save(tmp_path / "audit.fairset.json")
    script = f"""
import fairset, json, pandas, subprocess
subprocess.Popen = None
rows = pandas.read_csv("rows.csv", float_precision="round_trip")
print(json.dumps(fairset.load("audit.fairset.json").predict(rows, method="{method}").tolist()))
"""
    printed = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert printed.returncode == 0, printed.stderr
    assert np.array_equal(json.loads(printed.stdout), result.predict(tmp_path / "rows.csv", method=method))
    assert fairset.load(tmp_path / "audit.fairset.json").verdict == result.verdict


def test_a_set_does_not_depend_on_its_batch():
    result = fairset.audit(WAGES, group="parttime", score="aps", key="id", methods=["marginal"])
    whole = result.predict(P.to_numpy(), classes=CLASSES, keys=WAGES.id, method="marginal")
    assert np.array_equal(whole, result.predict(WAGES, classes=CLASSES, method="marginal"))
    some = result.predict(P.to_numpy()[7::9, ::-1], classes=CLASSES[::-1], keys=WAGES.id[7::9], method="marginal")
    assert np.array_equal(some[:, ::-1], whole[7::9])


def test_bad_rows_are_refused_and_a_method_with_no_promise_is_named():
    result = fairset.audit(WAGES, group="parttime", methods=["mondrian", "backward"])
    for rows, code in [
        (WAGES.assign(p_under_200=np.nan), "empty-probability"),
        (WAGES.assign(p_under_200=-0.1), "negative-probability"),
        (WAGES.assign(p_other=0.0), "other-classes"),
        (WAGES.drop(columns="parttime"), "missing-group"),
    ]:
        with pytest.raises(fairset.FairsetError) as refusal:
            result.predict(rows, method="mondrian")
        assert refusal.value.code == code
    with pytest.warns(UserWarning, match="backward promises no coverage"):
        result.predict(WAGES, method="backward")
