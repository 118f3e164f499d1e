import numpy as np
import pytest

from scorecard.counts.design import ArrayDesign, DesignBlock, WoeDesign
from scorecard.counts.memory import MemoryPartitions
from scorecard.counts.tallies import Binned
from scorecard.data.applicants import Outcomes
from scorecard.model.crosscheck import refit_from_scratch
from scorecard.model.newton import newton

ROWS = 260_000
WOE = {"common": np.array([-0.8, 0.1, 0.9]), "rare": np.array([0.0, -1.0])}


@pytest.mark.parametrize("seen_by_a_few_rows", [True, False])
def test_a_start_from_a_few_rows_ends_at_the_optimum_of_all(seen_by_a_few_rows):
    rng = np.random.default_rng(0)
    codes = np.array([rng.integers(0, 3, ROWS), rng.random(ROWS) < 0.05], np.uint8)
    if not seen_by_a_few_rows:
        codes[1] = 0
        codes[1, 1:21] = 1
    x = np.column_stack([np.ones(ROWS), *(woe[row] for woe, row in zip(WOE.values(), codes, strict=True))])
    bad = rng.random(ROWS) < 1 / (1 + np.exp(x @ [1.5, 1, 1]))
    outcomes = Outcomes(bad=bad, sample=np.zeros(ROWS, np.int8), draw=rng.random(ROWS))
    design = WoeDesign(MemoryPartitions([Binned({"common": 0, "rare": 1}, codes, outcomes)]), WOE)

    ours = newton(design)
    plain = newton(ArrayDesign(design.terms, DesignBlock(x, 1.0 - bad, np.ones(ROWS), np.ones(ROWS))))
    assert ours.coefficients == pytest.approx(plain.coefficients, abs=1e-11)
    assert (len(ours.trace) < len(plain.trace)) == seen_by_a_few_rows
    assert refit_from_scratch(design, sandwich=False).coefficients == pytest.approx(plain.coefficients, abs=1e-9)
