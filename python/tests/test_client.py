"""Run against the installed wheel, from a copy of samples/."""

import json
import os
import select
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import fairset

WAGES = pd.read_csv("wages.csv", nrows=4000)
WAGES.to_csv("some.csv", index=False)
COLUMNS = [name for name in WAGES if name.startswith("p_")]
CLASSES = [name[2:] for name in COLUMNS]
P, Y, G = WAGES[COLUMNS].to_numpy(), WAGES["label"].to_numpy(), WAGES["parttime"].to_numpy()


def command(*words):
    return subprocess.run([sys.executable, "-m", "fairset", *words], capture_output=True, text=True)


PRINTED = json.loads(command("audit", "some.csv", "--group", "parttime", "--json").stdout)


def test_a_path_gives_the_report_that_the_command_prints():
    assert fairset.audit(Path("some.csv"), group="parttime").report == PRINTED


@pytest.mark.parametrize(
    "call",
    [
        lambda: fairset.audit(WAGES, group="parttime"),
        lambda: fairset.audit(WAGES.convert_dtypes().astype({"label": "category"}), group=["parttime"]),
        lambda: fairset.audit(WAGES.set_index("parttime"), group="parttime"),
        lambda: fairset.audit(pl.read_csv("some.csv"), group="parttime"),
        lambda: fairset.audit(WAGES.to_dict("list"), group="parttime"),
        lambda: fairset.audit(WAGES[["label"]].assign(probabilities=list(P)), classes=CLASSES, groups=G),
        lambda: fairset.audit(probabilities=P, classes=CLASSES, labels=Y, groups=G),
        lambda: fairset.audit(probabilities=P.tolist(), classes=np.array(CLASSES), labels=list(Y), groups=list(G)),
        lambda: fairset.audit(probabilities=np.asfortranarray(P, ">f8"), classes=CLASSES, label=Y[:, None], group=G),
        lambda: fairset.audit(probabilities=WAGES[COLUMNS], labels=WAGES["label"], groups=WAGES[["parttime"]]),
    ],
)
def test_data_in_memory_give_the_same_figures(call):
    report = call().report
    assert report["inputs"][0]["path"] is None
    assert report["tables"]["methods"]["rows"] == PRINTED["tables"]["methods"]["rows"]


@pytest.mark.parametrize("blank", [None, np.nan, pd.NA])
def test_a_missing_label_is_no_class(blank):
    labels = [blank] * 10 + list(Y[10:])
    result = fairset.audit(probabilities=P, classes=CLASSES, labels=labels, groups=G)
    assert any("blank in 10 rows" in finding["text"] for finding in result.findings)


def test_times_and_booleans():
    flights = pd.read_csv("flights_drift.csv", nrows=3000)
    typed = flights.assign(time=pd.to_datetime(flights["time"]))
    assert fairset.monitor(typed).frame("methods").equals(fairset.monitor(flights).frame("methods"))
    assert set(fairset.audit(WAGES, groups=G == "yes").frame("groups")["group"]) == {"true", "false"}


def test_predict_agrees_with_a_threshold_worked_out_by_hand():
    split = np.where(np.arange(len(Y)) < 2000, "calibration", "test")
    arrays = {"probabilities": P, "classes": CLASSES, "labels": Y, "groups": G, "split": split}
    result = fairset.audit(**arrays, methods=["mondrian"], empty="keep")
    scores = 1 - P[np.arange(len(Y)), [CLASSES.index(label) for label in Y]]
    expected = np.zeros(P.shape, bool)
    for group in set(G):
        own = np.sort(scores[(group == G) & (split == "calibration")])
        expected[group == G] = own[int(np.ceil(0.9 * (len(own) + 1) - 1e-9)) - 1] >= 1 - P[group == G]
    sets = result.predict(P[2000:], G[2000:], method="mondrian")
    assert sets.dtype == bool
    assert np.array_equal(sets, expected[2000:])
    backwards = result.predict(P[2000:, ::-1], G[2000:], method="mondrian", classes=CLASSES[::-1])
    assert np.array_equal(backwards[:, ::-1], sets)
    assert np.array_equal(result.predict(P[2000:2001], G[2000:2001], method="mondrian"), sets[:1])


def test_predict_does_not_guess_the_order_of_an_array():
    result = fairset.audit(WAGES, group="parttime")
    with pytest.raises(fairset.FairsetError, match="classes="):
        result.predict(P, G)
    assert np.array_equal(result.predict(P, G, classes=CLASSES), result.predict(WAGES, classes=CLASSES))


def test_numbered_classes_and_logits():
    logits, labels = np.log(P + 1e-9).astype(np.float32), [CLASSES.index(label) for label in Y]
    sets = fairset.audit(logits=logits, labels=labels, groups=G).predict(logits, method="marginal")
    assert sets[np.arange(len(Y)), labels].mean() == pytest.approx(0.9, abs=0.03)


def test_intervals():
    earnings = pd.read_csv("earnings_intervals.csv", nrows=4000)
    ends = fairset.intervals(earnings, group="gender").predict(earnings, method="cqr")
    assert ((ends[:, 0] <= earnings["y"]) & (earnings["y"] <= ends[:, 1])).mean() == pytest.approx(0.9, abs=0.03)


def test_frames_save_and_review():
    result = fairset.audit("some.csv", group="parttime", min_group=np.int64(20))
    assert (
        result.frame("methods")["sizeGap_floor"].tolist()
        == result.frame("methods", "polars")["sizeGap_floor"].to_list()
    )
    result.save("some.fairset.json")
    assert fairset.load("some.fairset.json").report == result.report
    assert fairset.verify("some.fairset.json").status == "agrees"
    rule = {"analysis": "audit", "table": "methods", "where": {"method": "marginal"}, "column": "sizeGap", "max": 0.1}
    assert fairset.check(result, {"rules": [rule]}).status == "fail"
    assert fairset.diff(result, "some.fairset.json").verdict


def test_errors_have_the_commands_message_in_pythons_spelling():
    with pytest.raises(fairset.FairsetError) as caught:
        fairset.audit("some.csv", group="nobody")
    assert command("audit", "some.csv", "--group", "nobody").stderr.replace("--group", "group=") == (
        f"fairset: {caught.value}\n"
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fairset.audit(P), "probabilities="),
        (lambda: fairset.audit(probabilities=P, labels=Y[:5]), "same rows"),
        (lambda: fairset.audit(probabilities=P[None], labels=Y), "dimensions"),
        (lambda: fairset.audit(probabilities=[[0.5, 0.5], [1.0]], labels=[0, 1]), "cannot be read"),
        (lambda: fairset.audit("some.csv", groups=G), "Beside a file"),
        (lambda: fairset.audit(WAGES, group="parttime", alpha=float("nan")), "alpha"),
        (lambda: fairset.audit(pd.concat([WAGES, WAGES["label"]], axis=1)), "same name"),
        (lambda: fairset.audit(WAGES.iloc[:0]), "no rows|empty"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(fairset.FairsetError, match=message):
        call()


def test_without_node(monkeypatch):
    monkeypatch.setenv("FAIRSET_NODE", "no-such-node")
    with pytest.raises(fairset.FairsetError, match="needs Node"):
        fairset.plan(tolerance=0.02)


def test_a_study_asks_first(monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", lambda _: "n")
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/v1"
        with pytest.raises(fairset.FairsetError, match="nothing was sent"):
            fairset.evaluate(WAGES, group="parttime", items=40, model="m", base_url=address)
        assert select.select([server], [], [], 0)[0] == []
    assert "New calls" in capsys.readouterr().out


def test_threads_and_an_interrupt_leave_no_stale_answer():
    def alpha_of(alpha):
        return fairset.plan(tolerance=0.02, alpha=alpha).report["options"]["alpha"]

    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        fairset.audit(WAGES, group="parttime", repeats=10_000)
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(alpha_of, [0.1, 0.2, 0.3])) == [0.1, 0.2, 0.3]


def test_a_result_prints_its_answer_in_one_screen_with_pythons_names() -> None:
    result = fairset.audit("wages.csv", group="parttime", alpha=0.9, min_group=40)
    assert len(str(result).splitlines()) <= 40 < len(result.to_text(details=True).splitlines())
    assert "min_group=40" in str(result) and "--" not in result.to_text(details=True)
    [shown], [stored] = (
        [finding["text"] for finding in findings if finding["code"] == "large-alpha"]
        for findings in (result.findings, result.report["findings"])
    )
    assert shown.endswith("alpha=0.1.") and stored.endswith("--alpha 0.1.")
    assert "| marginal |" in result.to_markdown()


def test_charts_come_as_svg_and_as_plotly_figures(tmp_path: Path) -> None:
    result = fairset.audit("wages.csv", group="parttime")
    result.save(tmp_path / "second.svg", chart="2")
    assert (tmp_path / "second.svg").read_text("utf-8") == result.svg(result.charts[1]) != result.svg()
    assert all(result.figure(name).data for name in result.charts)
    gaps = result.frame("methods").set_index("method")["sizeGap"]
    dots = [trace for trace in result.figure("size-gap-by-method").data if trace.type == "scatter"]
    assert {dot.name: dot.x[0] for dot in dots}["marginal"] == gaps["marginal"]


def test_nbconvert_shows_the_main_chart_from_a_small_output() -> None:
    import nbconvert
    from nbformat import v4

    bundle = fairset.audit("wages.csv", group="parttime")._repr_mimebundle_()
    assert len(json.dumps(bundle)) < 100_000
    cell = v4.new_code_cell("result", outputs=[v4.new_output("execute_result", bundle)])
    page, _ = nbconvert.HTMLExporter(template_name="basic").from_notebook_node(v4.new_notebook(cells=[cell]))
    assert 'src="data:image/svg+xml;base64,' in page


@pytest.mark.parametrize("cells", [["b", "a", "b", "c"] * 900, ["b", None, "", "nan", "é"], ["z"] * 3000 + ["rare"]])
def test_text_is_handed_over_alike_from_every_library(cells: list) -> None:
    codes, levels = fairset._data.encode(cells)
    assert [levels[code] for code in codes] == cells
    kinds = [pd.Series(cells, dtype=kind) for kind in (object, "string", "category")]
    kinds += [pl.Series(cells), pl.Series(cells, dtype=pl.Categorical), np.array(cells)]
    for column in kinds:
        found = fairset._data.encode(column)
        assert (found[0].tolist(), found[1]) == (codes.tolist(), levels)


def test_an_audit_of_arrays_serves_and_watches_a_log_with_a_column_for_each_class(tmp_path):
    result = fairset.audit(probabilities=P[:, ::-1], classes=CLASSES[::-1], labels=Y, groups=G, methods="marginal")
    assert np.array_equal(result.predict(WAGES, method="marginal"), result.predict(P[:, ::-1], method="marginal"))
    with pytest.raises(fairset.FairsetError, match=r"^report= takes a path\. Save"):
        fairset.monitor(WAGES, report=result)
    result.save(tmp_path / "audit.fairset.json")
    log = WAGES.assign(time=range(len(WAGES)))
    watched = fairset.monitor(log, report=tmp_path / "audit.fairset.json", method="marginal", time="time")
    assert watched.verdict.startswith("No alarm")


@pytest.mark.parametrize("kind", [bool, int])
def test_the_positive_class_is_given_as_the_labels_are(kind):
    labels = (CLASSES[0] == Y).astype(kind)
    result = fairset.parity(probabilities=P[:, 0], labels=labels, groups=G, positive=kind(1), threshold=0.2)
    assert result.report["options"]["positive"].lower() == str(kind(1)).lower()


def test_a_dict_of_frames_names_the_models_that_are_compared():
    rows = WAGES.head(1500)
    flat = rows.assign(**{column: (rows[column] + 1 / 7) / 2 for column in rows.filter(like="p_")})
    compared = fairset.compare({"boosted": rows, "flattened": flat}, group="parttime")
    assert list(compared.frame("models").model) == ["boosted", "flattened"]
