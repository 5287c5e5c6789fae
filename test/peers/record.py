"""Records the peers' figures in test/fixtures/peers, so that the tests need no Python.

Run it with a Python that has bench/requirements.txt: python test/peers/record.py [audit] [impact] [parity]
"""

import hashlib
import json
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parents[1] / "bench"))
import peers  # noqa: E402

SEEDS = 20


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def torchcp_scores(randomized=True):
    from torchcp.classification.score import APS, LAC, RAPS, SAPS

    return {
        "hinge": LAC("identity"),
        "aps": APS("identity", randomized),
        "raps": RAPS("identity", randomized, penalty=peers.PENALTY, kreg=peers.FREE_RANKS),
        "saps": SAPS("identity", randomized, weight=0.2),
    }


def over_seeds(figures):
    """The mean and standard deviation of every figure of a randomised job."""
    runs = [figures(seed) for seed in range(SEEDS)]

    def spread(method, measure):
        values = np.array([run[method][measure] for run in runs])
        return {"mean": list(values.mean(0)), "deviation": list(values.std(0, ddof=1))}

    return {method: {measure: spread(method, measure) for measure in runs[0][method]} for method in runs[0]}


def record_audit(folder):
    import torch
    from torchcp.classification.predictor import ClassConditionalPredictor, SplitPredictor

    path = folder / "paper.csv"
    calibration, test = peers.load(path)

    def torchcp(score, seed=0):
        torch.manual_seed(seed)
        marginal, mondrian = peers.by_group(peers.torchcp_sets(SplitPredictor, score))(calibration, test)
        by_class = peers.torchcp_sets(ClassConditionalPredictor, score)(*calibration[:2], test[0])
        return peers.measure({"marginal": marginal, "mondrian": mondrian, "class-conditional": by_class}, test)

    def mapie_aps(seed):
        sets = peers.by_group(peers.mapie_sets("aps", seed, include_last_label="randomized"))(calibration, test)
        return peers.measure(dict(zip(("marginal", "mondrian"), sets, strict=True)), test)

    scores = torchcp_scores()
    rows = test[0][:5]
    return {
        "versions": {name: version(name) for name in ("mapie", "torchcp", "crepes", "numpy")},
        "sha256": sha256(path),
        "hinge": {
            **{peer: peers.audit(peer, "hinge", path) for peer in ("numpy", "mapie", "crepes")},
            "torchcp": torchcp(scores["hinge"]),
        },
        "seeds": SEEDS,
        "randomised": {
            **{
                f"torchcp {name}": over_seeds(lambda seed, name=name: torchcp(scores[name], seed))
                for name in ("aps", "raps", "saps")
            },
            "mapie aps": over_seeds(mapie_aps),
        },
        # Without randomisation TorchCP's scores are those at u = 1.
        "probabilities": rows.tolist(),
        "scores": {name: score(torch.from_numpy(rows)).tolist() for name, score in torchcp_scores(False).items()},
    }


def term_name(name):
    """statsmodels' name for a term, as Fairset writes it."""
    name = name.replace("C(method, Treatment('control'))[T.", "arm[").replace("C(group_text)[T.", "group[")
    return name.replace("Intercept", "intercept")


def terms(fit):
    return {term_name(name): [fit.params[name], fit.bse[name]] for name in fit.params.index}


def record_impact(folder):
    import statsmodels.api as sm
    import statsmodels.formula.api as smf

    fits = []
    for name in ("responses", "small", "trial"):
        path = folder / f"{name}.csv"
        log = peers.read_log(path)
        for correlation in ("independence", "exchangeable"):
            for adoption in (True, False):
                fit = peers.fit_gee(log, correlation, adoption, ctol=1e-8, maxiter=300)
                assert fit.converged
                fits.append(
                    {
                        "input": name,
                        "sha256": sha256(path),
                        "options": {"correlation": correlation, "adoption": adoption},
                        "terms": terms(fit),
                        **peers.odds_ratios(log, fit),
                    }
                )

    trial = peers.read_log(folder / "trial.csv")
    clusters = np.column_stack([trial["index"], trial.participant.factorize()[0]])
    two_way = smf.glm(peers.formula(True), trial, family=sm.families.Binomial()).fit(
        cov_type="cluster", cov_kwds={"groups": clusters, "use_correction": False}
    )
    return {"versions": {"statsmodels": version("statsmodels")}, "fits": fits, "twoWay": terms(two_way)}


def record_parity(_folder):
    from parity_peer import figures

    root = HERE.parents[1]
    runs = [
        ("samples/insurance.csv", "gender", "uninsured", 0.5, None, 1000),
        ("samples/insurance.csv", "ethnicity", "uninsured", 0.3, None, None),
        ("../shared/data/compas.csv", "race", "rearrested", 0.5, None, None),
        ("../shared/data/compas.csv", "sex", "rearrested", 0.45, None, None),
        ("../shared/data/crash_death.csv", "sex", "dead", 0.5, None, None),
        ("../shared/data/crash_death.csv", "role", "dead", 0.1, "weight", None),
    ]
    return {
        "versions": {name: version(name) for name in ["fairlearn", "scikit-learn"]},
        "runs": [
            {
                "file": file,
                "options": {"group": group, "positive": positive, "threshold": threshold, "weight": weight},
                **figures(root / file, group, positive, threshold, weight, draws),
            }
            for file, group, positive, threshold, weight, draws in runs
        ],
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(["node", HERE / "inputs.mjs", scratch], check=True)
        for job in sys.argv[1:] or ["audit", "impact", "parity"]:
            figures = {"audit": record_audit, "impact": record_impact, "parity": record_parity}[job](Path(scratch))
            (HERE.parent / "fixtures" / "peers" / f"{job}.json").write_text(json.dumps(figures, indent=1) + "\n")
