"""Guess the id, date and weight columns."""

import re
from collections.abc import Iterable, Mapping

import numpy as np

from scorecard.arrays import Flags, Floats
from scorecard.data.typed.dates import decide_date_format, read_days
from scorecard.data.typed.inference import TypedColumn
from scorecard.data.typed.unusable import DATES
from scorecard.errors import DataError
from scorecard.io.table import UNNAMED, Table
from scorecard.values.names import is_about, says, words

_ID = r"\w*id|key|ref|reference|no|nr|num|number|obs|\w*编号"
_APPLICATION = r"app|appl\w*|issued?|orig\w*|book\w*|open\w*|start\w*|created|decision|vintage|disburs\w*|申请\w*"
_ANOTHER_EVENT = (
    r"birth\w*|dob|born|earliest|first|last|latest|next|end|clos\w*|maturity|due|default\w*|expir\w*|since|updated|"
    r"employ\w*|\w*出生\w*"
)
_WEIGHT = r"(sample |sampling |case |row |freq |frequency )?(weights?|wgt|wt)|w|sampleweight|权重"
_FREQUENCY = r"freq|frequency|count|n|n rows|rows|cases"


def guess_id(typed: Mapping[str, TypedColumn]) -> str | None:
    labels = [
        name
        for name, one in typed.items()
        if one.profile.reason.startswith(("It is an identifier", "It numbers the rows"))
        and not name.startswith(UNNAMED[:7])
    ]
    # An unnamed identifier may be a phone or passport number, which has no place in a score file.
    return next((name for name in labels if says(name, _ID) and not says(name, "phone|mobile|passport")), None)


def guess_date(table: Table, typed: Mapping[str, TypedColumn], rows: Flags) -> tuple[str | None, str]:
    """The likeliest date of application, and what keeps it from being used as it stands."""
    dates = [name for name, one in typed.items() if one.profile.reason == DATES]
    dates = [name for name in dates if not says(name, _ANOTHER_EVENT) and not is_about(name, "hindsight")]
    if not dates:
        return None, ""
    name = named_as_the_application(dates) or dates[0]
    try:
        days = read_days(table, name, decide_date_format(table, name, rows), rows)[rows]
    except DataError as error:
        return name, str(error)
    if np.isnat(days).mean() > 0.05:
        return name, f"It is blank in {np.isnat(days).mean():.0%} of rows, and those would be left out."
    return name, ""


def named_as_the_application(dates: Iterable[str]) -> str | None:
    """The date whose name says that the lender decided then."""
    named = [name for name in dates if says(name, _APPLICATION) and not says(name, _ANOTHER_EVENT)]
    return max(named, key=lambda name: says(name, r"app|appl\w*|decision|申请\w*"), default=None)


def guess_weight(numbers: Mapping[str, Floats]) -> tuple[str | None, bool]:
    """The weight column, and whether it counts rows."""
    for name, values in numbers.items():
        if np.isfinite(values).all() and (values >= 0).all():
            if re.fullmatch(_FREQUENCY, words(name)) and not (values % 1).any() and values.min() >= 1:
                return name, True
            if re.fullmatch(_WEIGHT, words(name)):
                return name, False
    return None, False
