"""The columns that expressions read, which need not be candidates."""

from collections.abc import Iterator, Mapping

from scorecard.config.root import MEASURES, Config
from scorecard.data.derived import pointing_at
from scorecard.data.description import Role
from scorecard.errors import ConfigError, nearest
from scorecard.io.table import Table
from scorecard.values.columns import InputType
from scorecard.values.levels import level_key
from scorecard.values.parsing import DURATIONS, Misplaced, Term, parse
from scorecard.values.wording import quoted_list

_BARRED = {"target": "the outcome", "weight": "the weight", "sample": "samples.column"}


def inputs_of(table: Table, config: Config, headers: Mapping[Role, str]) -> dict[str, InputType | None]:
    """By header, with the type that a function asks of it, if any does."""
    for name in config.derive:
        if header := table.find(name):
            raise ConfigError(f"derive.{name}: {table.source} has a column '{header}' already. Choose another name.")
    derived, roles = {level_key(name): name for name in config.derive}, {h: role for role, h in headers.items()}
    found: dict[str, InputType | None] = {}
    asked: list[tuple[str, str, InputType | None]] = [(*one, None) for one in config.expressions.items()]
    for setting, text, of_the_whole in asked:
        with pointing_at(setting, text):
            for term, wanted in _names(parse(text), of_the_whole):
                if name := derived.get(level_key(term.name), ""):
                    # What is asked of a derived name is asked of the columns that it chooses between.
                    if wanted and (again := (f"derive.{name}", config.derive[name], wanted)) not in asked:
                        asked.append(again)
                    continue
                if not (header := table.find(term.name)):
                    hint = nearest(term.name, [*table.names, *config.derive])
                    hint = hint or f" Text needs single quotes. The columns are {quoted_list(table.names)}."
                    raise Misplaced(term.at, f"{table.source} has no column '{term.name}'.{hint}")
                if what := _BARRED.get(roles.get(header, "")):
                    raise Misplaced(term.at, f"'{header}' is {what}, which a new applicant does not have.")
                if config.only_measures(header):
                    raise Misplaced(term.at, f"No expression may read '{header}'. {MEASURES}")
                found[header] = "date" if roles.get(header) == "date" else found.get(header) or wanted
    return found


def _names(term: Term, wanted: InputType | None) -> Iterator[tuple[Term, InputType | None]]:
    if term.what == "name":
        yield term, wanted
    beside_a_date = any(part.constant and part.constant.of == "date" for part in term.parts)
    for place, part in enumerate(term.parts):
        is_value = term.what in ("coalesce", "least", "greatest")
        is_value |= term.what == "CASE" and (place % 2 == 1 or place == len(term.parts) - 1)
        if term.what in DURATIONS or (beside_a_date and term.what not in ("+", "-", "*", "/", "CASE")):
            yield from _names(part, "date")
        elif term.what in ("+", "-", "*", "/", "abs"):
            yield from _names(part, "number")
        else:
            yield from _names(part, "category" if term.what == "left" else wanted if is_value else None)
