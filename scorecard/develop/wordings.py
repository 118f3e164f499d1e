"""The codes and wordings of a card's reasons, so that each is true of the row that it is given for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from scorecard.binning.manual import row_named
from scorecard.card.characteristic import Characteristic
from scorecard.card.reasons import by_code
from scorecard.config.characteristics import CharacteristicConfig
from scorecard.errors import ConfigError
from scorecard.values.levels import level_key

# "Too many inquiries" is not true of someone with no record, whichever row's points they share.
_DEFAULTS = {
    "missing": "No information on {}",
    "special": "No usable information on {}",
    "other": "Uncommon value for {}",
}


def worded(
    characteristics: Sequence[Characteristic], settings: Mapping[str, CharacteristicConfig]
) -> tuple[Characteristic, ...]:
    """A code's wording need be given only once, even on a column that is not on the card."""
    of_code = {own.code: own.wording for own in reversed(list(settings.values())) if own.code and own.wording}
    done = []
    for c in characteristics:
        own = settings.get(c.name, CharacteristicConfig())
        named = replace(c, code=own.code or None, wording=own.wording or of_code.get(own.code or ""))
        done.append((_with_cell_wordings if len(c.sides) > 1 else _with_row_wordings)(named, own.wording_for))
    _refuse_repeats(done)
    return tuple(done)


def _with_row_wordings(c: Characteristic, given: Mapping[str, str]) -> Characteristic:
    by_kind = {kind: text.format(c.label or c.name) for kind, text in _DEFAULTS.items() if c.wording}
    by_row: dict[int, str] = {}
    for what, text in given.items():
        if (row := row_named(c.bins, what)) is None and level_key(what) == "special":
            by_kind["special"] = text
        elif row is None:
            value = "a number" if c.bins.type == "number" else "other, a level that the card prints"
            raise ConfigError(
                f"characteristics.{c.name}.wording_for: '{what}' is in no bin. Name missing, special, {value}, "
                "or a special code."
            )
        elif by_row.setdefault(row, text) != text:
            raise ConfigError(
                f"characteristics.{c.name}.wording_for gives the bin '{c.bins.slots[row].label}' two wordings. "
                f"Remove '{what}', or set the bins by hand."
            )
    if c.wording and c.bins.type == "category" and "special" not in map(level_key, given):
        # A level that stands apart, such as "unemployed", may well be information.
        apart = enumerate(c.bins.text_codes, start=c.bins.ordinary)
        by_row = {row: f"{c.label or c.name}: {level}" for row, level in apart} | by_row
    texts = (by_row.get(row) or by_kind.get(slot.kind) for row, slot in enumerate(c.bins.slots))
    return replace(c, rows=tuple(replace(row, wording=text) for row, text in zip(c.rows, texts, strict=True)))


def _with_cell_wordings(c: Characteristic, given: Mapping[str, str]) -> Characteristic:
    """A cell is named by its label, or by the kind of row that is all it takes of one side."""
    defaults = _DEFAULTS | {"missing": "Incomplete information on {}"}
    texts = {kind: text.format(c.label or c.name) for kind, text in defaults.items() if c.wording}
    for what, text in given.items():
        if level_key(what) not in (*defaults, *(level_key(slot.label) for slot in c.bins.slots)):
            raise ConfigError(
                f"characteristics.{c.name}.wording_for: '{what}' is no cell. Name missing, special, other, or a cell "
                f"as it is printed, such as '{c.bins.slots[0].label}'."
            )
        texts[level_key(what)] = text
    names = ([level_key(s.label), *(own[0].kind for _, own in s.sides if len(own) == 1)] for s in c.bins.slots)
    found = (next((texts[name] for name in own if name in texts), None) for own in names)
    return replace(c, rows=tuple(replace(row, wording=text) for row, text in zip(c.rows, found, strict=True)))


def _refuse_repeats(characteristics: Sequence[Characteristic]) -> None:
    first: dict[str, tuple[str, str]] = {}
    for code, own in by_code(characteristics).items():
        for name, text in ((c.name, text) for c in own for text in c.row_reasons):
            other_code, other = first.setdefault(level_key(text), (code, name))
            if other_code != code:
                raise ConfigError(
                    f"{other} and {name} are both worded '{text}', so an applicant could be given one reason "
                    "twice. Give them the same code, or each a wording of its own."
                )
