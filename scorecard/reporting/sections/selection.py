"""The selection trail: the steps in order, and why each column was kept or dropped."""

from dataclasses import replace

import pandas as pd

from scorecard.config.modelling import SelectionConfig
from scorecard.develop.record import Build
from scorecard.reporting.columns import tabulated
from scorecard.reporting.document import Block, Note, Paragraph, Section, TableBlock, Topic
from scorecard.reporting.tables import table_of
from scorecard.values.wording import counted

_PRINTED_IN_FULL = 50
"""With more dropped columns than this, the page gives each step's nearest misses and only names the rest."""
_NEAREST_MISSES = 5
_MOST_NAMES = 200


def section(build: Build) -> Section:
    steps, trail = _steps(build.config.selection, build.config.elimination_rules.max_p), table_of(build, "selection")
    opening = Paragraph(
        f"Of {counted(len(trail), 'column')}, {len(build.card.characteristics)} reached the card. The steps ran "
        "in order, on the development sample; the last three drop one characteristic at a time and fit again."
    )
    topics = [
        Topic("", "Selection steps", [opening, _funnel(trail, steps)]),
        Topic("Why each column was kept or dropped", "Selection", _trail(trail, steps)),
    ]
    return Section("Selection", topics)


def _steps(limits: SelectionConfig, wald_p: float) -> dict[str, tuple[str, str]]:
    """The name and the rule of each step, by status."""
    weak = f"Its Wald p-value is above {wald_p:g}." if wald_p < 1 else "A penalty takes its coefficient to 0."
    return {
        "excluded": ("Excluded", "The config rules it out."),
        "unusable": ("Unusable", "It cannot be made into bins."),
        "prohibited": ("Prohibited", "Its name or its values point to a prohibited basis for lending decisions."),
        "leak": ("Leak", "It gives the outcome away."),
        "noise": ("Noise", f"Its p-value in the noise screen is above {limits.max_p:g}."),
        "iv": ("Low IV", f"Its IV is below {limits.min_iv:g}, or it has only one bin."),
        "correlation": ("Correlation", f"Its WoE correlates above {limits.max_correlation:g} with a stronger one."),
        "vif": ("VIF", f"Its variance inflation factor is above {limits.max_vif:g}."),
        "sign": ("Wrong sign", "Its coefficient is negative beside the others."),
        "significance": ("Not significant", weak),
        "limit": ("Over the limit", f"The card holds at most {counted(limits.max_characteristics, 'characteristic')}."),
    }


def _funnel(trail: pd.DataFrame, steps: dict[str, tuple[str, str]]) -> TableBlock:
    frame = pd.DataFrame(list(steps.values()), columns=["step", "rule"])
    frame["dropped"] = [int((trail["status"] == status).sum()) for status in steps]
    frame["left"] = len(trail) - frame["dropped"].cumsum()
    return tabulated(frame, "step rule dropped left", rule="A column is dropped when")


def _trail(trail: pd.DataFrame, steps: dict[str, tuple[str, str]]) -> list[Block]:
    names = {
        status: f"Dropped: {name if name == 'VIF' else name[0].lower() + name[1:]}"
        for status, (name, _) in steps.items()
    }
    trail = trail.assign(fate=trail["status"].map(names | {"selected": "On the card"}))
    keys = "fate characteristic iv noise_p_value reason"
    table = tabulated(trail, keys, off_page="noise_p_value", grouped=True, style="trail", characteristic="Column")
    if (trail["status"] != "selected").sum() <= _PRINTED_IN_FULL:
        return [table]
    abridged = pd.concat([_abridged(rows) for _, rows in trail.groupby("status", sort=False)])
    note = "The page shortens long steps. The workbook and tables/selection.csv give every column’s reason."
    return [replace(table, abridged=abridged), Note(on_page=note)]


def _abridged(step: pd.DataFrame) -> pd.DataFrame:
    """One step's rows, which run from the highest IV down."""
    if step["status"].iloc[0] in ("selected", "leak", "prohibited") or len(step) <= _NEAREST_MISSES + 1:
        return step
    if step["iv"].isna().all():
        # Columns that were never binned tend to fall for the same few reasons.
        alike = sorted((rows for _, rows in step.groupby("reason", sort=False)), key=len, reverse=True)
        shown, rest = [_as_one_row(rows) for rows in alike[:_NEAREST_MISSES]], alike[_NEAREST_MISSES:]
    else:
        shown, rest = [step.iloc[:_NEAREST_MISSES]], [step.iloc[_NEAREST_MISSES:]]
    return pd.concat([*shown, _as_one_row(pd.concat(rest), "more column")] if rest else shown)


def _as_one_row(rows: pd.DataFrame, noun: str = "column") -> pd.DataFrame:
    if len(rows) == 1:
        return rows
    names = ", ".join(rows["characteristic"].iloc[:_MOST_NAMES])
    if len(rows) > _MOST_NAMES:
        names += f" and {len(rows) - _MOST_NAMES:,} more"
    reason = f"{rows['reason'].iloc[0]}\n{names}" if rows["reason"].nunique() == 1 else names
    return rows.iloc[:1].assign(characteristic=counted(len(rows), noun), iv=float("nan"), reason=reason)
