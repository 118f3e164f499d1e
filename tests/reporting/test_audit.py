import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import scorecard
from tests.books import book, run, write_config


@pytest.mark.filterwarnings("ignore:cov_type not fully supported")
@pytest.mark.parametrize("kind", ["sampling", "frequency"])
def test_a_statsmodels_fit_on_the_audit_file_alone_gives_the_wald_table(tmp_path, kind):
    frame = book().assign(w=np.random.default_rng(1).integers(0, 5, 3000))
    config = write_config(tmp_path, frame, {"weight": "w", "weight_kind": kind}, samples={"test": 0.3})
    result = scorecard.build(config, tmp_path / "out", audit_data=tmp_path / "audit.csv")
    audit = pd.read_csv(tmp_path / "audit.csv")
    assert audit.score.tolist() == result.card.score(frame).score[audit.row - 1].tolist()
    assert audit.weight.sum() == frame.w.sum()

    rows = audit.query("sample == 'development'")
    weights = {"var_weights" if kind == "sampling" else "freq_weights": rows.weight}
    model = sm.GLM(rows.good, sm.add_constant(rows.filter(like="woe_")), sm.families.Binomial(), **weights)
    theirs = model.fit(tol=1e-12, cov_type="HC0" if kind == "sampling" else "nonrobust")
    assert result.coefficients.estimate.tolist() == pytest.approx(theirs.params.tolist())
    assert result.coefficients.std_error.tolist() == pytest.approx(theirs.bse.tolist())


@pytest.mark.parametrize("audit", ["out/tables/audit.csv", "book.csv"])
def test_the_audit_file_goes_neither_into_the_report_folder_nor_onto_the_data(tmp_path, audit):
    failed = run("build", write_config(tmp_path, book()), "-o", "out", "--audit-data", audit, cwd=tmp_path)
    assert failed.returncode == 2
    assert not (tmp_path / "out").exists()
