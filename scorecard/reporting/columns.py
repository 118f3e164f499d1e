"""The heading and the format of each column, by its key, so that every report prints a figure in the same way."""

from dataclasses import replace

from scorecard.reporting import formats
from scorecard.reporting.document import TableColumn
from scorecard.values.wording import in_words

_KEYS = {
    formats.ONE_PLACE: "points_gap",
    formats.EIGHT_PLACES: "log_likelihood statsmodels_estimate statsmodels_std_error",
    formats.EXACT: "lower upper",
    formats.FOUR_PLACES: "auc_std_error brier card_estimate ci_high ci_low critical estimate iv iv_cost "
    "own_gini_cost psi std_error woe",
    formats.PD: "bad_rate_a bad_rate_b bad_rate_high bad_rate_low pd pd_from pd_to tested_pd",
    formats.PERCENT: "goods_refused "
    "approval_rate bad_rate bad_rate_in bad_rate_out blank_share cumulative_share "
    "development_bad_rate development_blank_share development_share development_unseen_share "
    "largest_share mean_pd precision recall share share_of_bads swapped_share unseen_share",
    formats.P_VALUE: "hosmer_lemeshow_p jeffreys_p noise_p_value p_value spiegelhalter_p",
    formats.SCIENTIFIC: "largest_gradient largest_step",
    formats.MEAN_SCORE: "change mean_score net_change",
    formats.SCORE: "cutoff ks_score points points_a points_b score score_from score_to spread_a spread_b",
    formats.SIGNIFICANT: "figure threshold",
    formats.THREE_PLACES: "air air_high air_low proxy_auc "
    "auc auc_high auc_low f1 gini gini_high gini_low herfindahl intercept intercept_std_error "
    "ks slope slope_std_error variation",
    formats.TWO_PLACES: "smd hosmer_lemeshow largest_shortfall lift odds par_points points_shift spiegelhalter_z vif z",
    formats.WHOLE: "bads blank_rows characteristics dropped fold halvings hosmer_lemeshow_degrees iteration "
    "left number rows swapped_in times_chosen",
}
_FORMATS = {key: format for format, keys in _KEYS.items() for key in keys.split()}
_SPELLINGS = {word.lower(): word for word in ("AUC", "IV", "KS", "PD", "PSI", "VIF", "WoE")}
_HEADINGS = {
    "action": "What to do",
    "air_high": "95% high",
    "air_low": "95% low",
    "auc_std_error": "Std. error",
    "bad_rate_a": "Bad rate, A approves",
    "bad_rate_b": "Bad rate, B approves",
    "bad_rate_high": "95% high",
    "bad_rate_in": "Bad rate, swapped in",
    "bad_rate_low": "95% low",
    "bad_rate_out": "Bad rate, swapped out",
    "brier": "Brier score",
    "card_estimate": "On the card",
    "changes": "What changed",
    "ci_high": "95% high",
    "ci_low": "95% low",
    "critical": "Critical value",
    "cumulative_share": "Share so far",
    "cutoff": "Cut-off",
    "cutoff_a": "A’s cut-off",
    "cutoff_b": "B’s cut-off",
    "development_bad_rate": "Bad rate in development",
    "development_blank_share": "Blank in development",
    "development_unseen_share": "(other) in development",
    "fifth_a": "Fifth under A",
    "halvings": "Step halvings",
    "herfindahl": "Herfindahl index",
    "hosmer_lemeshow": "Hosmer-Lemeshow χ²",
    "hosmer_lemeshow_degrees": "Degrees of freedom",
    "hosmer_lemeshow_p": "Hosmer-Lemeshow p",
    "intercept_std_error": "Std. error of intercept",
    "iv_cost": "Cost in IV",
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


def columns_of(
    *parts: str | TableColumn, strong: str = "", off_page: str = "", **unusual: str | formats.Format
) -> list[TableColumn]:
    """Each string holds keys, parted by spaces. `unusual` gives a key another heading, or another format.

    A key that is not listed above is text, under its own name in words.
    """

    def column(key: str) -> TableColumn:
        heading = _HEADINGS.get(key) or " ".join(_SPELLINGS.get(word.lower(), word) for word in in_words(key).split())
        format = _FORMATS.get(key, formats.TEXT)
        usual = TableColumn(key, heading, format, key in strong.split(), key not in off_page.split())
        own = unusual.get(key, heading)
        return replace(usual, heading=own) if isinstance(own, str) else replace(usual, format=own)

    return [one for part in parts for one in (map(column, part.split()) if isinstance(part, str) else [part])]
