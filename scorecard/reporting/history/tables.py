"""A history's tables. Their names and first columns are a public contract."""

import numpy as np
import pandas as pd

from scorecard.arrays import Integers
from scorecard.data.history.evidence import Study
from scorecard.reporting.frames import frame_of


def history_tables(study: Study) -> dict[str, pd.DataFrame]:
    own = study.vintages
    vintages = (
        (cohort, month, accounts, bads / accounts)
        for cohort, accounts, age, new in zip(own.cohorts, own.accounts, own.ages, own.new_bads, strict=True)
        for month, bads in enumerate(new[:age].cumsum(), 1)
    )
    accounts, rate = own.curve()
    cures = zip(study.bands.names, study.reached, study.cured, strict=True)
    return {
        "vintages": frame_of(vintages, "cohort months_on_book accounts ever_bad_rate"),
        "maturity": pd.DataFrame(
            {"months_on_book": np.arange(1, len(rate) + 1), "accounts": accounts, "ever_bad_rate": rate}
        ),
        "roll_rates": _rolls(study, study.monthly),
        "window_roll_rates": _rolls(study, study.by_window).assign(window=study.roll_window),
        "cures": frame_of(((*row, row[2] / row[1]) for row in cures if row[1]), "status accounts cured cure_rate"),
    }


def _rolls(study: Study, moves: Integers) -> pd.DataFrame:
    names = study.bands.names
    rows = ((names[a], names[b], moves[a, b], moves[a, b] / moves[a].sum()) for a, b in np.argwhere(moves))
    return frame_of(rows, "from to count share")
