"""The formulas of the Check sheet. They restate `BinTable.woe` and `to_points`, so change them together."""

from dataclasses import dataclass

from scorecard.binning.woe import DOUBT_ERRORS, EVIDENCE_ROWS
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.card.segments import name_in
from scorecard.develop.record import Build
from scorecard.reporting.excel.cells import Content, Live
from scorecard.reporting.excel.placed import PlacedTable, PrintedPoints

_UNITS = ("Weight of one good", "Weight of one bad")


def constant_keys(card: Scorecard) -> list[tuple[str, str | None]]:
    """The name and the segment of each, in the order of their rows. The scale is that of all."""
    segments = [first.segment for first, *_ in card.by_segment]
    of_counts = ((name, segment) for segment in segments for name in ("Rows", *_UNITS))
    bases = (("Base points", segment) for segment in segments if card.has_base_points)
    return [*(("Intercept", segment) for segment in segments), ("Factor", None), ("Offset", None), *bases, *of_counts]


def _close(one: str, other: str) -> str:
    return f"ABS({one}-{other})<=1E-9*MAX(1,ABS({other}))"


def _agrees(*conditions: str) -> Live:
    return Live(f'IF(IFERROR(AND({",".join(conditions)}),FALSE),"yes","NO")')


@dataclass(frozen=True)
class CheckRows:
    build: Build
    printed: PrintedPoints
    constants: PlacedTable
    totals: PlacedTable
    bins: PlacedTable

    def constant_row(self, name: str, segment: str | None) -> dict[str, Content]:
        card, row = self.build.card, dict[str, Content](name=name_in(segment, name))
        if name in ("Factor", "Offset"):
            meaning, formula = self._scale()[name]
            stored = card.units.printed(card.known_scale.factor if name == "Factor" else card.known_scale.offset)
            agrees = _agrees(_close("{live}", "{stored}"))
            return row | {"meaning": meaning, "live": Live(formula), "stored": stored, "agrees": agrees}
        number = [first.segment for first, *_ in card.by_segment].index(segment)
        if name == "Base points":
            offset, factor = map(self._constant, ("Offset", "Factor"))
            printed = f"{self.printed.bases[number]}={{stored}}"
            return row | {
                "meaning": "Offset + factor × intercept, rounded",
                "live": Live(f"{offset}+{factor}*{self._constant('Intercept', segment)}"),
                "stored": card.units.printed(card.bases[number]),
                "agrees": _agrees(f"ABS({{live}}-{{stored}})<={self._leeway}", printed),
            }
        counts = self.build.trail.tables[card.by_segment[number][0].name].counts
        unit = "Σw² / Σw; 1 without sampling weights"
        meaning, stored = {
            "Intercept": ("Of the logistic fit", self.build.fits[number].card.intercept),
            "Rows": ("In the development sample", float(counts.rows.sum())),
            "Weight of one good": (unit, counts.good_squares.sum() / counts.goods.sum()),
            "Weight of one bad": (unit, counts.bad_squares.sum() / counts.bads.sum()),
        }[name]
        return row | {"meaning": meaning, "stored": stored}

    def _scale(self) -> dict[str, tuple[str, str]]:
        """Each of its constants in words, and as a formula."""
        card, rules, factor = self.build.card, self.build.config.scaling, self._constant("Factor", column="live")
        if rules.method == "odds":
            pdo = -rules.pdo if card.units.rises_with_risk else rules.pdo
            score, odds = rules.base_score, rules.base_odds
            return {
                "Factor": (f"{pdo:g} points to double the odds / ln 2", f"{pdo!r}/LN(2)"),
                "Offset": (f"{score:g} − factor × ln {odds:g}", f"{score!r}-{factor}*LN({odds!r})"),
            }
        lowest, highest = self._end("lowest", "MIN"), self._end("highest", "MAX")
        span, worst = card.units.printed(card.score_max - card.score_min), card.units.printed(card.score_min)
        end = card.units.say("Lowest", "Highest")
        return {
            "Factor": ("Range of the scores / range of the log-odds", f"{span}/({highest}-{lowest})"),
            "Offset": (f"{end} score − factor × lowest log-odds", f"{worst}-{factor}*{lowest}"),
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
            ends.append(f"{self._constant('Intercept', own[0].segment)}+SUM({cells})")
        return f"{furthest}({','.join(ends)})"

    def total_row(self, c: Characteristic) -> dict[str, Content]:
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
            "agrees": _agrees(_close("{iv}", "{stored_iv}"), _close("{rows}", self._constant("Rows", c.segment))),
        }

    def bin_row(self, index: int, row: int) -> dict[str, Content]:
        c = self.build.card.characteristics[index]
        fit = self.build if c.segment is None else self.build.parts[c.segment]
        card, config = fit.card, fit.config
        table, stored = self.build.trail.candidates[c.name].table, c.observed[row]
        count, bads, woe, points = (self.printed.cell(key, c, row) for key in ("count", "bads", "woe", "points"))
        all_goods, all_bads, coefficient = (self.totals.cell(key, index) for key in ("goods", "bads", "coefficient"))
        factor, offset = map(self._constant, ("Factor", "Offset"))
        intercept, good_unit, bad_unit = (self._constant(name, c.segment) for name in ("Intercept", *_UNITS))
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
