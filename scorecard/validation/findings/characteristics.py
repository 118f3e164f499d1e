"""Findings about single characteristics and their bins."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np
from scipy.special import ndtri

from scorecard.binning.limits import MIN_ROWS
from scorecard.binning.woe import BinTable
from scorecard.card.scorecard import Scorecard
from scorecard.counts.table import Counts
from scorecard.data.typed.ages import ELDERLY
from scorecard.selection.trail import Selection
from scorecard.validation.findings.finding import Evidence, Finding, in_sample
from scorecard.validation.samples import Sample
from scorecard.values.codes import text_codes
from scorecard.values.levels import level_key
from scorecard.values.wording import quoted_list

_THIN_BADS = 5
_SHAPE_WORDS = {"u": "U-shaped", "inverted_u": "an inverted U", "free": "of no single shape"}


def wrong_signs(card: Scorecard) -> Iterator[Finding]:
    for name, coefficient in ((c.name, c.coefficient) for c in card.characteristics):
        if coefficient is not None and coefficient < 0:
            message = f"{name} has the wrong sign ({coefficient:.3f}): its riskier bins earn "
            message += f"{card.units.say('more', 'fewer')} points."
            action = "Remove keep: true, or exclude what it overlaps with."
            yield Finding("high", "wrong_sign", message, action, Evidence("coefficient", coefficient, 0), name)


def age_rule(card: Scorecard, selection: Selection, raised: Collection[str]) -> Iterator[Finding]:
    for characteristic in card.characteristics:
        name, candidate = characteristic.name, selection.candidates[characteristic.name]
        age = candidate.nature.age
        if age and (gap := age.shortfall(characteristic.bins, characteristic.points.astype(float))):
            message = (
                f"On {name}, applicants aged {ELDERLY} or over can earn {card.units.shortfall(gap)} than younger ones, "
                "which breaks the US age rule (Regulation B, §1002.6(b)(2))."
            )
            action = f"For lending in the US, set age_rule: true for {name}."
            yield Finding("medium", "age_rule", message, action, Evidence("points", card.units.size(gap), 0), name)
        if name in raised:
            moved = card.units.say("raised", "lowered")
            message = f"On {name}, the points from the age of {ELDERLY} were {moved} to those of the best younger bin."
            action = "Check the calibration for older applicants, whose PD is now lower than was fitted."
            yield Finding("low", "age_points_raised", message, action, Evidence("IV", candidate.table.iv), name)


def unexpected_shapes(selection: Selection) -> Iterator[Finding]:
    for name, table in selection.tables.items():
        expected = selection.candidates[name].settings.expect
        if expected and table.shape not in (expected, "flat", "groups"):
            found, wanted = (_SHAPE_WORDS.get(shape, shape) for shape in (table.shape, expected))
            message = f"The bad rate over {name} is {found}, where it was expected to be {wanted}."
            action = f"Find the cause, or set shape: {expected}."
            yield Finding("medium", "unexpected_shape", message, action, Evidence("IV", table.iv), name)


def without_order(selection: Selection) -> Iterator[Finding]:
    """Settings that the analyst would take to hold, and that do not."""
    for name, candidate in selection.candidates.items():
        own, bins, one = candidate.settings, candidate.table.bins, Evidence("columns", 1)
        asked = next((key for key in ("shape", "expect", "order") if getattr(own, key)), None)
        if asked and not bins.in_order:
            why, action = "its levels have no order", "List them from first to last under `order`."
            if candidate.fine.bins.ordered:
                why, action = "its groups are not runs of neighbours", "Regroup them, or change their `order`."
            message = f"The `{asked}` of {name} has no effect, because {why}: see `order`."
            yield Finding("medium", "no_order", message, action, one, name)
        named = set(map(level_key, text_codes(own.special or ())))
        if own.order and (unlisted := [code for code in bins.text_codes if level_key(code) not in named]):
            message = f"The order of {name} leaves out {quoted_list(unlisted)}, so each has a row outside it."
            action = "Check the spelling, or list them under its `special`."
            yield Finding("low", "outside_order", message, action, Evidence("levels", len(unlisted), 0), name)


def reversals(selection: Selection, samples: Mapping[str, Sample]) -> Iterator[Finding]:
    """The clearest pair of bins whose order of risk is the other way round in rows that were held back."""
    for name, table in selection.tables.items():
        for sample in list(samples.values())[1:]:
            counts = sample.by_bin[name]
            if reversal := _reversal(table, counts):
                safer, riskier, evidence = reversal
                labels, rates = [slot.label for slot in table.bins.slots], counts.bad_rate
                message = (
                    f"The WoE order of {name} reverses {in_sample(sample.name)}: '{labels[safer]}' should be safer "
                    f"than '{labels[riskier]}', but its bad rate is {rates[safer]:.1%} against {rates[riskier]:.1%}."
                )
                yield Finding("medium", "woe_reversal", message, "Merge those bins, or drop it.", evidence, name)


def _reversal(table: BinTable, counts: Counts) -> tuple[int, int, Evidence] | None:
    """A two-proportion test of every pair, at 5% over all pairs together."""
    usable = np.flatnonzero(table.evidence & ~table.zeroed & ~table.lowered & (counts.rows >= MIN_ROWS))
    safer, riskier = (usable[side] for side in np.nonzero(table.woe[usable, None] > table.woe[usable] + 1e-9))
    if not len(safer):
        return None
    goods, bads = counts.effective()
    rows = np.maximum(goods + bads, 1e-9)
    pooled = (bads[safer] + bads[riskier]) / (rows[safer] + rows[riskier])
    spread = np.sqrt(pooled * (1 - pooled) * (1 / rows[safer] + 1 / rows[riskier]))
    z = (bads[safer] / rows[safer] - bads[riskier] / rows[riskier]) / np.maximum(spread, 1e-9)
    worst, critical = int(z.argmax()), float(-ndtri(0.05 / len(z)))
    if z[worst] <= critical:
        return None
    return int(safer[worst]), int(riskier[worst]), Evidence("z", float(z[worst]), critical)


def manual_breaches(selection: Selection) -> Iterator[Finding]:
    for name in selection.remaining:
        if breaches := selection.candidates[name].breaches:
            message = f"The manual bins of {name} break the rules: {'; '.join(breaches)}."
            broken = Evidence("rules broken", len(breaches), 0)
            yield Finding("medium", "manual_breach", message, "Merge bins, or record why not.", broken, name)


def fixed_coefficients(selection: Selection, names: Collection[str]) -> Iterator[Finding]:
    for name in names:
        message = f"The coefficient of {name} cannot be estimated, so it is fixed at 1, without Wald figures."
        iv = Evidence("IV", selection.candidates[name].table.iv)
        yield Finding("medium", "fixed_coefficient", message, "Check that its points are plausible.", iv, name)


def thin_bins(card: Scorecard, selection: Selection) -> Iterator[Finding]:
    """Rows whose points rest on few applicants. One that also earns the most is a way to an easy approval."""
    for characteristic in card.characteristics:
        name, points = characteristic.name, characteristic.points
        table = selection.candidates[name].table
        counts, fewer = table.pooled, np.minimum(table.pooled.good_rows, table.pooled.bad_rows)
        for row in np.flatnonzero(table.evidence & ~table.zeroed & ((counts.rows < MIN_ROWS) | (fewer < _THIN_BADS))):
            best = f", yet earns the {card.units.say('most', 'fewest')} points"
            most = points[row] > np.delete(points, row).max()
            message = (
                f"The bin '{table.bins.slots[row].label}' of {name} has only {counts.rows[row]:,.0f} rows and "
                f"{counts.bad_rows[row]:,.0f} bad{'s' * bool(counts.bad_rows[row] != 1)}"
                f"{best * bool(most)}."
            )
            evidence = Evidence("rows", float(counts.rows[row]), MIN_ROWS)
            if counts.rows[row] >= MIN_ROWS:
                evidence = Evidence("bads or goods", float(fewer[row]), _THIN_BADS)
            topic = "one_outcome" if table.one_outcome[row] else "thin_bin"
            message += " With one outcome only, its WoE has 0.5 added to both." * bool(table.one_outcome[row])
            message += " Its WoE is lowered to what so few prove." * bool(table.lowered[row])
            action = "Join it to another bin, or check that its points are plausible."
            yield Finding("medium" if most else "low", topic, message, action, evidence, name)
