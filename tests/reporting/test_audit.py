import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import scorecard
from tests.books import book, run, write_config


@pytest.mark.slow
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


def refitted(tmp_path, frame, errors=lambda rows: {}):
    result = scorecard.build(write_config(tmp_path, frame), tmp_path / "out", audit_data=tmp_path / "audit.csv")
    rows = pd.read_csv(tmp_path / "audit.csv")
    model = sm.GLM(rows.good, sm.add_constant(rows.filter(regex="^woe_")), sm.families.Binomial())
    theirs = model.fit(tol=1e-12, **errors(rows))
    assert result.coefficients.estimate.tolist() == pytest.approx(theirs.params.tolist())
    assert result.coefficients.std_error.tolist() == pytest.approx(theirs.bse.tolist())
    return rows


@pytest.mark.slow
def test_the_audit_file_gives_the_wald_table_where_many_levels_were_grouped(tmp_path):
    dealer = np.arange(3000) % 40
    frame = book().assign(dealer=[f"dealer {n}x" for n in dealer])
    frame["bad"] |= (dealer % 2 == 0) & (np.random.default_rng(5).random(3000) < 0.25)
    rows = refitted(tmp_path, frame)
    assert (rows.fitted_bin_dealer != rows.bin_dealer).any()


@pytest.mark.slow
def test_the_audit_file_gives_the_clustered_errors_of_repeated_rows(tmp_path):
    frame = book(1500).assign(**{name: np.random.default_rng(n).normal(size=1500) for n, name in enumerate("abc", 7)})
    frame = pd.concat([frame, frame[:900], frame[:300].assign(bad=0)])
    refitted(
        tmp_path,
        frame,
        lambda rows: {"cov_type": "cluster", "cov_kwds": {"groups": rows.cluster, "use_correction": False}},
    )
