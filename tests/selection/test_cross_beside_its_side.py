import pandas as pd

from tests.books import fit, reason, status


def test_a_side_that_differs_from_its_cross_in_a_few_goods_is_dropped_and_the_card_builds():
    cells = [("rent", 1, 91, 34), ("own", 1, 70, 7), (None, 1, 8, 0), ("rent", None, 2, 0), ("own", None, 2, 0)]
    rows = [(home, x, bad) for home, x, *counts in cells for bad, n in enumerate(counts) for _ in range(n)]
    frame = pd.DataFrame(rows, columns=["home", "ratio", "bad"])
    frame["ratio"] *= frame.index % 2
    result = fit(frame, crosses={"both": ["ratio", "home"]}, characteristics={"both": {"keep": True}})
    assert status(result)["both"] == "selected"
    assert reason(result, "home").startswith("It repeats both")
