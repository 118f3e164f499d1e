import numpy as np
import pandas as pd

from tests.books import book, fit


def test_every_usable_column_has_its_bins_and_no_rare_value_is_printed():
    frame, rng = book(), np.random.default_rng(1)
    rare = np.where(np.arange(len(frame)) < 3, "Ada Example", rng.choice(["a", "b"], len(frame)))
    built = fit(frame.assign(employer=rare, luck=rng.normal(size=len(frame))), samples={"test": 0})
    table = built.tables["candidate_bins"]
    assert {"employer", "luck"} <= set(table.characteristic) - set(built.card.bins)
    assert set(table.groupby("characteristic").rows.sum()) == {len(frame)}
    assert "Ada" not in table.to_csv()
    on_card = table[table.characteristic.isin(built.card.bins)]
    pd.testing.assert_frame_equal(on_card, built.points.loc[:, :"woe"], check_dtype=False)
