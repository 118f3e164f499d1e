"""The formulas of the Check sheet. They restate `BinTable.woe` and `to_points`, so change them together."""

from dataclasses import dataclass
from functools import partial

from scorecard.binning.woe import DOUBT_ERRORS, EVIDENCE_ROWS
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.card.segments import name_in
from scorecard.develop.record import Build
from scorecard.reporting.excel.cells import Content, Live
from scorecard.reporting.excel.grid import Grid, PrintedPoints


def constant_keys(card: Scorecard) -> list[tuple[str, str | None]]:
    """In the order of their rows, each with its segment. The scale is that of all."""
    segments = [first.segment for first, *_ in card.by_segment]
    of_counts = ((name, segment) for segment in segments for name in ("rows", "good_unit", "bad_unit"))
    bases = (("base", segment) for segment in segments if card.has_base_points)
    return [*(("intercept", segment) for segment in segments), ("factor", None), ("offset", None), *bases, *of_counts]


def _close(one: str, other: str) -> str:
    return f"ABS({one}-{other})<=1E-9*MAX(1,ABS({other}))"


def _agrees(*conditions: str) -> Live:
    return Live(f'IF(IFERROR(AND({",".join(conditions)}),FALSE),"yes","NO")')


@dataclass(frozen=True)
class CheckRows:
    build: Build
    printed: PrintedPoints
    constants: Grid
    totals: Grid
    bins: Grid

    def constant_rows(self) -> list[dict[str, Content]]:
        """In the order of `constant_keys`."""
        card, rules = self.build.card, self.build.config.scaling
        factor = self._constant("factor", column="live")
        units, pdo = card.units, -rules.pdo if card.units.rises_with_risk else rules.pdo
        if rules.method == "odds":
            scale = [
                (f"{pdo:g} points to double the odds / ln 2", f"{pdo!r}/LN(2)"),
                (
                    f"{rules.base_score:g} − factor × ln {rules.base_odds:g}",
                    f"{rules.base_score!r}-{factor}*LN({rules.base_odds!r})",
                ),
            ]
        else:
            lowest, highest = self._end("lowest", "MIN"), self._end("highest", "MAX")
            scale = [
                (
                    "Range of the scores / range of the log-odds",
                    f"{units.printed(card.score_max - card.score_min)}/({highest}-{lowest})",
                ),
                (
                    f"{units.say('Lowest', 'Highest')} score − factor × lowest log-odds",
                    f"{units.printed(card.score_min)}-{factor}*{lowest}",
                ),
            ]
        agrees, unit = _agrees(_close("{live}", "{stored}")), "Σw² / Σw; 1 without sampling weights"
        stored = {"Factor": units.printed(card.known_scale.factor), "Offset": units.printed(card.known_scale.offset)}
        of_scale: list[dict[str, Content]] = [
            {"name": name, "meaning": meaning, "live": Live(formula), "stored": value, "agrees": agrees}
            for (name, value), (meaning, formula) in zip(stored.items(), scale, strict=True)
        ]
        intercepts: list[dict[str, Content]] = []
        of_counts: list[dict[str, Content]] = []
        for fit, (first, *_) in zip(self.build.fits, card.by_segment, strict=True):
            counts, named = self.build.trail.tables[first.name].counts, partial(name_in, first.segment)
            one_good, one_bad = (
                counts.good_squares.sum() / counts.goods.sum(),
                counts.bad_squares.sum() / counts.bads.sum(),
            )
            intercepts.append(
                {"name": named("Intercept"), "meaning": "Of the logistic fit", "stored": fit.card.intercept}
            )
            of_counts += [
                {"name": named("Rows"), "meaning": "In the development sample", "stored": float(counts.rows.sum())},
                {"name": named("Weight of one good"), "meaning": unit, "stored": one_good},
                {"name": named("Weight of one bad"), "meaning": unit, "stored": one_bad},
            ]
        return [*intercepts, *of_scale, *map(self._base_row, range(len(card.base_rows))), *of_counts]

    def _base_row(self, number: int) -> dict[str, Content]:
        card = self.build.card
        segment = card.by_segment[number][0].segment
        offset, factor = map(self._constant, ("offset", "factor"))
        return {
            "name": name_in(segment, "Base points"),
            "meaning": "Offset + factor × intercept, rounded",
            "live": Live(f"{offset}+{factor}*{self._constant('intercept', segment)}"),
            "stored": card.units.printed(card.bases[number]),
            "agrees": _agrees(f"ABS({{live}}-{{stored}})<={self._leeway}", f"{self.printed.bases[number]}={{stored}}"),
        }

    @property
    def _leeway(self) -> float:
        """A hair over, so that a tie may be rounded either way."""
        return self.build.card.units.size(1.000001 if self.build.config.scaling.method == "stretch" else 0.500001)

    def _end(self, key: str, furthest: str) -> str:
        """The lowest or highest log-odds that any segment's table allows."""
        card, ends = self.build.card, []
        for own in card.by_segment:
            start = card.characteristics.index(own[0])
            cells = self.totals.cells(key, range(start, start + len(own)))
            ends.append(f"{self._constant('intercept', own[0].segment)}+SUM({cells})")
        return f"{furthest}({','.join(ends)})"

    def total_row(self, index: int) -> dict[str, Content]:
        c = self.build.card.characteristics[index]
        return {
            "name": c.name,
            "coefficient": c.coefficient,
            "rows": Live(f"SUM({self.printed.cells('rows', c)})"),
            "goods": Live(f"SUM({self._bins('goods', c)})"),
            "bads": Live(f"SUM({self._bins('bads', c)})"),
            "lowest": Live(f"MIN({self._bins('log_odds', c)})"),
            "highest": Live(f"MAX({self._bins('log_odds', c)})"),
            "iv": Live(f"SUM({self._bins('iv', c)})"),
            "stored_iv": self.build.trail.tables[c.name].iv,
            "agrees": _agrees(_close("{iv}", "{stored_iv}"), _close("{rows}", self._constant("rows", c.segment))),
        }

    def bin_row(self, index: int, row: int) -> dict[str, Content]:
        c = self.build.card.characteristics[index]
        fit = self.build if c.segment is None else self.build.parts[c.segment]
        card, config = fit.card, fit.config
        table, stored = self.build.trail.candidates[c.name].table, c.observed[row]
        count, bads, woe, points = (self.printed.cell(key, c, row) for key in ("count", "bads", "woe", "points"))
        all_goods, all_bads, coefficient = (self.totals.cell(key, index) for key in ("goods", "bads", "coefficient"))
        factor, offset = map(self._constant, ("factor", "offset"))
        intercept, good_unit, bad_unit = (
            self._constant(key, c.segment) for key in ("intercept", "good_unit", "bad_unit")
        )
        pool_rows, pool_goods, pool_bads = (
            f"SUMIF({self._bins('pool', c)},{{pool}},{cells})"
            for cells in (self.printed.cells("rows", c), self._bins("goods", c), self._bins("bads", c))
        )
        half = 'IF({rule}="0.5 added",0.5,0)'
        goods_seen, bads_seen = f"({pool_goods}/{{good_unit}}+{half})", f"({pool_bads}/{{bad_unit}}+{half})"
        proven = (
            f"LN(({goods_seen}*{{good_unit}}/{all_goods})/({bads_seen}*{{bad_unit}}/{all_bads}))"
            f"-{DOUBT_ERRORS}*SQRT(1/{goods_seen}+1/{bads_seen})"
        )
        worst = f"MIN({self._bins('own', c)})"
        earned = f"MIN({{own}},MAX({{proven}},{0 if table.unknown_is_neutral else worst}))"
        one_good, one_bad = table.units[:, row].tolist()
        small: dict[str, Content] = {"good_unit": one_good, "bad_unit": one_bad, "proven": Live(proven)}
        share = "" if card.has_base_points else f"+({offset}+{factor}*{intercept})/{len(card.characteristics)}"
        return {
            "name": c.name,
            "bin": self.printed.labels[c.name][row],
            "pool": int(table.hosts[row]) + 1,
            "needed": 1 if table.set_by_hand[row] else EVIDENCE_ROWS,
            "goods": Live(f"{count}-{bads}"),
            "bads": Live(bads),
            "rule": "neutral"
            if stored.neutral
            else Live(
                f'IF({pool_rows}<{{needed}},"{config.binning.unknown}",'
                f'IF(MIN({pool_goods},{pool_bads})=0,"0.5 added","counts"))'
            ),
            "own": Live(
                f'IF(OR({{rule}}="worst",{{rule}}="neutral"),"",LN((({pool_goods}+{half}*{good_unit})/{all_goods})'
                f"/(({pool_bads}+{half}*{bad_unit})/{all_bads})))"
            ),
            **(small if table.small[row] else {}),
            "woe": Live(
                f'IF({{rule}}="worst",{worst},IF({{rule}}="neutral",0,{earned if table.small[row] else "{own}"}))'
            ),
            "stored_woe": stored.woe,
            "iv": Live(f"({{goods}}/{all_goods}-{{bads}}/{all_bads})*{{woe}}"),
            "log_odds": Live(f"{coefficient}*{{woe}}") if stored.log_odds is None else stored.log_odds,
            "points": Live(f"{factor}*{{log_odds}}{share}"),
            "stored_points": card.units.printed(int(c.fitted_points[row])),
            **({"by_hand": card.units.printed(c.by_hand[row])} if row in c.by_hand else {}),
            "agrees": _agrees(
                _close("{woe}", "{stored_woe}"),
                _close(woe, "{stored_woe}"),
                f"ABS({{points}}-{{stored_points}})<={self._leeway}",
                f"{points}={{by_hand}}" if row in c.by_hand else f"{points}={{stored_points}}",
            ),
        }

    def _constant(self, name: str, segment: str | None = None, column: str = "stored") -> str:
        return self.constants.cell(column, constant_keys(self.build.card).index((name, segment)))

    def _bins(self, key: str, characteristic: Characteristic) -> str:
        """One characteristic's part of a column of the bins."""
        start = self.printed.starts[characteristic.name] - min(self.printed.starts.values())
        return self.bins.cells(key, range(start, start + len(characteristic.rows)))
