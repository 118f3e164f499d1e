"""How to work out the derived values that the points table takes."""

import pandas as pd

from scorecard.card.scorecard import Scorecard
from scorecard.reporting.columns import columns_of
from scorecard.reporting.document import Block, Note, Paragraph, TableBlock
from scorecard.values.expressions import Call, nodes
from scorecard.values.tolerance import DECIMALS
from scorecard.values.wording import listed, number_text


def formulas(card: Scorecard) -> list[Block]:
    if not card.formulas:
        return []
    frame = pd.DataFrame([(one.name, one.text) for one in card.formulas], columns=["derived", "formula"])
    return [
        Paragraph("First work out these values from the applicant’s own."),
        TableBlock(frame, columns_of("derived formula")),
        Note(" ".join(_conventions(card))),
    ]


def _conventions(card: Scorecard) -> list[str]:
    trees = [side.expression for side in card.sides if card.formula_of(side.name)]
    trees += [segment.rule for segment in card.segments if segment.rule]
    used = {node.operator for tree in trees for node in nodes(tree) if isinstance(node, Call)}
    read = {name for tree in trees for name in tree.inputs}
    codes = [
        f"{' or '.join(own)} in {one.name}"
        for one in card.inputs
        if one.name in read and (own := [*map(number_text, one.special), *one.reading.codes])
    ]
    unless = ", unless coalesce or CASE replaces it" if used & {"coalesce", "case"} else ""
    sentences = {
        f"A blank makes the result blank{unless}.": True,
        "A division by zero is blank.": "divide" in used,
        f"A special code counts as blank, except where = or IN names it: {listed(codes)}.": bool(codes),
        "A duration runs from the first date to the second, in completed units.": bool(used & {"days", "months"}),
        f"Work to {DECIMALS} decimals.": any(side.bins.computed for side in card.sides),
    }
    for one in card.inputs:
        century = (
            f"In {one.name}, a year of two digits is from {one.reading.first_year} to {one.reading.first_year + 99}."
        )
        sentences[century] = "%y" in (one.reading.date_format or "")
    return [sentence for sentence, applies in sentences.items() if applies]
