"""The heading and the format of each column, by its key, so that every report prints a figure in the same way."""

import re

import pandas as pd

from scorecard.reporting import formats
from scorecard.reporting.document import TableBlock, TableColumn
from scorecard.reporting.formats import Format
from scorecard.values.wording import in_words

_KEYS = {
    formats.ONE_PLACE: "points_gap",
    formats.EIGHT_PLACES: "log_likelihood statsmodels_estimate statsmodels_std_error",
    formats.EXACT: "lower upper",
    formats.FOUR_PLACES: "brier ci critical estimate iv iv_cost own_gini_cost psi std_error woe",
    formats.PD: "bad_rate_a bad_rate_b bad_rate_high bad_rate_low ever_bad_rate pd",
    formats.PERCENT: "goods_refused mean_pd precision rate recall share share_of_bads",
    formats.P_VALUE: "p p_value",
    formats.SCIENTIFIC: "largest_gradient largest_step",
    formats.MEAN_SCORE: "change mean_score",
    formats.SCORE: "cutoff points score spread",
    formats.SIGNIFICANT: "figure threshold",
    formats.THREE_PLACES: "air auc f1 gain gini gini_cost herfindahl intercept intercept_std_error ks slope "
    "slope_std_error variation",
    formats.TWO_PLACES: "hosmer_lemeshow lift odds par_points points_shift shortfall smd vif z",
    formats.WHOLE: "accounts applicants bads characteristics count cured degrees dropped fold halvings iteration left "
    "months_on_book number rows swapped_in times_chosen",
}
_QUALIFIER = re.compile(r"_(a|b|low|high|95|from|to|in|out|if_blank)$")
_KEYWORDS = {"sample", "role", "meaning", "outcome", "outcomes", "set", "fifth_a"}
"""Columns that hold keywords such as out_of_time, which are printed in words."""
_FORMATS = {key: format for format, keys in _KEYS.items() for key in keys.split()}
_SPELLINGS = {word.lower(): word for word in ("AUC", "Gini", "IV", "KS", "PD", "PSI", "VIF", "WoE")}
_INTERVALS = {"low": "95% low", "high": "95% high", "95": "95% interval"}
_HEADINGS = {
    "action": "What to do",
    "air": "Ratio",
    "air_a": "Ratio under A",
    "air_b": "Ratio under B",
    "approval_rate_a": "Approved by A",
    "approval_rate_b": "Approved by B",
    "auc_high": "AUC high",
    "auc_low": "AUC low",
    "auc_std_error": "Std. error",
    "bad_rate_a": "Bad rate, A approves",
    "bad_rate_b": "Bad rate, B approves",
    "bad_rate_in": "Bad rate, swapped in",
    "bad_rate_out": "Bad rate, swapped out",
    "brier": "Brier score",
    "card_estimate": "On the card",
    "changes": "What changed",
    "critical": "Critical value",
    "cumulative_share": "Share so far",
    "cutoff": "Cut-off",
    "cutoff_a": "A’s cut-off",
    "cutoff_b": "B’s cut-off",
    "development_air": "Ratio then",
    "development_approval_rate": "Approved then",
    "development_bad_rate": "Bad rate in development",
    "development_blank_share": "Blank in development",
    "development_share": "Share in development",
    "development_unseen_share": "(other) in development",
    "fall_p_value": "Has it fallen? p",
    "fate": "Outcome",
    "fifth_a": "Fifth under A",
    "gain": "Gain in Gini",
    "gini_high": "Gini high",
    "gini_low": "Gini low",
    "halvings": "Step halvings",
    "herfindahl": "Herfindahl index",
    "hosmer_lemeshow": "Hosmer-Lemeshow χ²",
    "hosmer_lemeshow_degrees": "Degrees of freedom",
    "hosmer_lemeshow_p": "Hosmer-Lemeshow p",
    "intercept_std_error": "Std. error of intercept",
    "iv_cost": "Cost in IV",
    "known_bad_rate": "Bad rate, known only",
    "ks_score": "KS at score",
    "largest_share": "Largest grade",
    "log_likelihood": "Log-likelihood",
    "lower": "From (included)",
    "mark": "Note",
    "meaning": "Counts as",
    "message": "Finding",
    "missing_tokens": "Also read as blank",
    "name": "Score",
    "noise_p_value": "Noise p",
    "number": "No.",
    "odds": "Goods to 1 bad",
    "on_card": "On this card",
    "own_gini_cost": "Cost in its own Gini",
    "pd_from": "Lowest PD",
    "pd_to": "Highest PD",
    "profit": "Profit per applicant",
    "read_as": "How it was read",
    "score_from": "From score",
    "score_to": "To score",
    "share_of_bads": "Bads so far",
    "slope_std_error": "Std. error of slope",
    "smd": "Gap in standard deviations",
    "statsmodels_estimate": "statsmodels estimate",
    "statsmodels_std_error": "statsmodels std. error",
    "std_error": "Std. error",
    "swapped_in": "Swapped each way",
    "swapped_share": "Share of applicants",
    "tested_pd": "PD",
    "unseen_share": "(other) now",
    "upper": "To (excluded)",
    "variation": "CV",
    "z": "z",
}


def tabulated(
    frame: pd.DataFrame,
    *parts: str | TableColumn,
    strong: str = "",
    off_page: str = "",
    grouped: bool = False,
    abridged: pd.DataFrame | None = None,
    style: str = "",
    **unusual: str | Format | tuple[str, Format],
) -> TableBlock:
    """Some columns of a frame. Each string holds keys, parted by spaces.

    `unusual` gives a key another heading, another format, or both.
    """

    def column(key: str) -> TableColumn:
        own = unusual.get(key, _heading(key))
        if not isinstance(own, tuple):
            own = (own, _format(key)) if isinstance(own, str) else (_heading(key), own)
        return TableColumn(key, *own, key in strong.split(), key not in off_page.split())

    def worded(rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(**{one.key: rows[one.key].map(in_words) for one in columns if one.key in _KEYWORDS})

    columns = [one for part in parts for one in (map(column, part.split()) if isinstance(part, str) else [part])]
    return TableBlock(worded(frame), columns, grouped, None if abridged is None else worded(abridged), style)


def _heading(key: str) -> str:
    """Unless it is listed, the key in words. An interval stands beside its figure, so it need not name it."""
    if (end := key.rpartition("_")[2]) in _INTERVALS and key not in _HEADINGS:
        return _INTERVALS[end]
    return _HEADINGS.get(key) or " ".join(_SPELLINGS.get(word.lower(), word) for word in in_words(key).split())


def _format(key: str) -> Format:
    """That of the key, or else of its longest ending without a qualifier: `test_bad_rate` and `rate_a` are rates.

    Any other column is text.
    """
    words = _QUALIFIER.sub("", key).split("_")
    endings = ("_".join(words[start:]) for start in range(len(words)))
    return next((_FORMATS[one] for one in (key, *endings) if one in _FORMATS), formats.TEXT)
