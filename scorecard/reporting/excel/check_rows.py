"""The formulas of the Check sheet. They restate `BinTable.woe` and `to_points`, so change them together."""

from dataclasses import dataclass

from scorecard.binning.woe import DOUBT_ERRORS, EVIDENCE_ROWS
from scorecard.card.scorecard import Characteristic
from scorecard.develop.record import Build
from scorecard.reporting.excel.cells import Content, Live
from scorecard.reporting.excel.grid import Grid, PrintedPoints

CONSTANTS = ("intercept", "factor", "offset", "rows", "good_unit", "bad_unit")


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
        """In the order of `CONSTANTS`."""
        card, rules = self.build.card, self.build.config.scaling
        counts = self.build.trail.tables[card.characteristics[0].name].counts
        intercept, factor = self._constant("intercept"), self.constants.cell("live", CONSTANTS.index("factor"))
        if rules.method == "odds":
            scale = [
                (f"{rules.pdo:g} points to double the odds / ln 2", f"{rules.pdo!r}/LN(2)"),
                (
                    f"{rules.base_score:g} − factor × ln {rules.base_odds:g}",
                    f"{rules.base_score!r}-{factor}*LN({rules.base_odds!r})",
                ),
            ]
        else:
            everyone = range(len(card.characteristics))
            lowest, highest = (f"SUM({self.totals.cells(end, everyone)})" for end in ("lowest", "highest"))
            scale = [
                (
                    "Range of the scores / range of the log-odds",
                    f"{card.score_max - card.score_min}/({highest}-{lowest})",
                ),
                ("Lowest score − factor × lowest log-odds", f"{card.score_min}-{factor}*({intercept}+{lowest})"),
            ]
        agrees, unit = _agrees(_close("{live}", "{stored}")), "Σw² / Σw; 1 without sampling weights"
        stored = {"Factor": card.known_scale.factor, "Offset": card.known_scale.offset}
        of_scale: list[dict[str, Content]] = [
            {"name": name, "meaning": meaning, "live": Live(formula), "stored": value, "agrees": agrees}
            for (name, value), (meaning, formula) in zip(stored.items(), scale, strict=True)
        ]
        return [
            {"name": "Intercept", "meaning": "Of the logistic fit", "stored": card.intercept},
            *of_scale,
            {"name": "Rows", "meaning": "In the development sample", "stored": float(counts.rows.sum())},
            {"name": "Weight of one good", "meaning": unit, "stored": counts.good_squares.sum() / counts.goods.sum()},
            {"name": "Weight of one bad", "meaning": unit, "stored": counts.bad_squares.sum() / counts.bads.sum()},
        ]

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
            "agrees": _agrees(_close("{iv}", "{stored_iv}"), _close("{rows}", self._constant("rows"))),
        }

    def bin_row(self, index: int, row: int) -> dict[str, Content]:
        card, config = self.build.card, self.build.config
        c = card.characteristics[index]
        table, stored = self.build.trail.candidates[c.name].table, c.observed[row]
        count, bads, woe, points = (self.printed.cell(key, c, row) for key in ("count", "bads", "woe", "points"))
        all_goods, all_bads, coefficient = (self.totals.cell(key, index) for key in ("goods", "bads", "coefficient"))
        intercept, factor, offset, _, good_unit, bad_unit = map(self._constant, CONSTANTS)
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
        # A hair over, so that a tie may be rounded either way.
        leeway = 1.000001 if config.scaling.method == "stretch" else 0.500001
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
            "points": Live(f"{factor}*{{log_odds}}+({offset}+{factor}*{intercept})/{len(card.characteristics)}"),
            "stored_points": c.rows[row].points,
            "agrees": _agrees(
                _close("{woe}", "{stored_woe}"),
                _close(woe, "{stored_woe}"),
                f"ABS({{points}}-{{stored_points}})<={leeway}",
                f"{points}={{stored_points}}",
            ),
        }

    def _constant(self, name: str) -> str:
        return self.constants.cell("stored", CONSTANTS.index(name))

    def _bins(self, key: str, characteristic: Characteristic) -> str:
        """One characteristic's part of a column of the bins."""
        start = self.printed.starts[characteristic.name] - min(self.printed.starts.values())
        return self.bins.cells(key, range(start, start + len(characteristic.rows)))
