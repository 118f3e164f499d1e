"""Gini by three-fold cross-validation on six public sets, beside optbinning and LightGBM on the same folds."""

import argparse
import warnings
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
import yaml
from public_sets import public_sets
from sklearn.metrics import roc_auc_score

import scorecard


def load(config):
    """The rows with an outcome, and whether each is bad."""
    data = config["data"]
    frame = pd.read_csv(data["path"], low_memory=False)
    if "good" in data:
        frame = frame[frame[data["target"]].isin(data["bad"] + data["good"])].reset_index(drop=True)
    return frame, frame[data["target"]].isin(data["bad"]).to_numpy()


def ours(config, train, bad, test, overrides, method=None, suggest=False):
    data = {key: value for key, value in config["data"].items() if key != "path"}
    settings = config | {"data": data, "samples": {"test": 0, "out_of_time": 0}} | overrides
    if method:
        settings["model"] = settings.get("model", {}) | {"method": method}
    if suggest:
        settings = scorecard.suggest(settings, frame=train, boosting=False).config
    card = scorecard.fit(train, settings).card
    bins = sum(characteristic.bins.ordinary for characteristic in card.characteristics)
    # A segmented card counts as the mean of its segments.
    tables = len(card.by_segment)
    return card.score(test).score, len(card.characteristics) / tables, bins / tables


def predictors(config, frame):
    """What a user of another tool would do first: drop ids and exclusions, and turn `83.7%` into a number."""
    data = config["data"]
    unwanted = [data["target"], data.get("id"), data.get("date"), "Unnamed: 0", *data.get("exclude", [])]
    frame = frame.drop(columns=unwanted, errors="ignore")
    for name in frame.select_dtypes(exclude="number"):
        percent = frame[name].str.endswith("%").any()
        frame[name] = frame[name].str.rstrip("%").astype(float) if percent else frame[name].astype(object)
    return frame


def optbinning(config, train, bad, test, overrides, min_iv=None):
    from optbinning import BinningProcess, Scorecard
    from sklearn.linear_model import LogisticRegression

    train, test = predictors(config, train), predictors(config, test)
    names = [name for name in train if train[name].nunique() > 1]
    process = BinningProcess(
        names,
        categorical_variables=list(train[names].select_dtypes(exclude="number")),
        special_codes=config["data"].get("special"),
        selection_criteria=min_iv and {"iv": {"min": min_iv}},
    )
    card = Scorecard(process, LogisticRegression(max_iter=1000))
    # Its own default gives blanks and special codes a WoE of 0, which would flatter us.
    card.fit(train[names], bad.astype(int), metric_missing="empirical", metric_special="empirical")
    chosen = card.binning_process_.summary().query("selected")
    return card.predict_proba(test[names])[:, 0], len(chosen), chosen.n_bins.sum()


def lightgbm(config, train, bad, test, overrides):
    """No scorecard: it shows what interactions would add. Small trees and slow learning suit credit data."""
    from lightgbm import LGBMClassifier

    frame = predictors(config, pd.concat([train, test]))
    levels = frame[: len(train)].select_dtypes(exclude="number").nunique()
    # Trees overfit free text and postcodes, which would flatter us.
    frame = frame.astype(dict.fromkeys(levels.index, "category")).drop(columns=levels.index[levels > 30])
    frame.columns = [f"x{n}" for n in range(frame.shape[1])]
    model = LGBMClassifier(n_estimators=300, learning_rate=0.03, num_leaves=15, n_jobs=1, verbose=-1)
    return model.fit(frame[: len(train)], bad).predict_proba(frame[len(train) :])[:, 0], np.nan, np.nan


OURS = {"defaults": ours, "method: bins": partial(ours, method="bins"), "suggest": partial(ours, suggest=True)}
RIVALS = {"optbinning": optbinning, "… with IV ≥ 0.02": partial(optbinning, min_iv=0.02), "LightGBM": lightgbm}


def cross_validate(tool, config, overrides, seeds):
    frame, bad = load(config)
    figures = []
    for seed, fold in product(range(seeds), range(3)):
        held = np.random.default_rng(seed).permutation(len(frame)) % 3 == fold
        scores, characteristics, bins = tool(config, frame[~held], bad[~held], frame[held], overrides)
        figures.append((2 * roc_auc_score(~bad[held], scores) - 1, characteristics, bins))
    return np.mean(figures, axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--alone", action="store_true", help="leave the other tools out")
    parser.add_argument("--set", type=yaml.safe_load, default={}, help="config sections, as YAML, to replace defaults")
    parser.add_argument("--seeds", type=int, default=1, help="the number of splits into folds to average over")
    parser.add_argument("--only", nargs="+", metavar="SET", help="the sets to run")
    parser.add_argument("--tools", nargs="+", metavar="TOOL", help="the rows to run")
    options = parser.parse_args()
    tools = OURS | ({} if options.alone else RIVALS)
    tools = {label: tool for label, tool in tools.items() if not options.tools or label in options.tools}
    warnings.filterwarnings("ignore", module="optbinning|sklearn")
    sets = {name: config for name, config in public_sets().items() if not options.only or name in options.only}
    print(f"{'':<18}" + "".join(f"{name:>13}" for name in (*sets, "mean")) + "  characteristics  bins each")
    for label, tool in tools.items():
        results = [cross_validate(tool, config, options.set, options.seeds) for config in sets.values()]
        ginis, characteristics, bins = np.array(results).T
        figures = "".join(f"{gini:>13.4f}" for gini in (*ginis, ginis.mean()))
        size = f"{characteristics.mean():>17.1f}{bins.sum() / characteristics.sum():>11.1f}"
        print(f"{label:<18}{figures}{size if np.isfinite(bins).all() else ''}", flush=True)


if __name__ == "__main__":
    main()
