import numpy as np
import pytest

RANDOM = np.random.default_rng(0)
DAYS = RANDOM.integers(18_300, 19_000, 2000)
SECONDS = DAYS * 86_400 + RANDOM.integers(0, 86_400, 2000)
CLOCKS = {
    "Excel": DAYS + 25_569,
    "SAS": DAYS + 3_653,
    "seconds": SECONDS,
    "milliseconds": SECONDS * 1000,
    "midnights": DAYS * 86_400,
}


@pytest.mark.parametrize("name", ["payment_date", "FECHA_INGRESO", "created_at", "申请日期", "x3"])
@pytest.mark.parametrize("clock", CLOCKS)
def test_a_date_held_as_a_number_is_left_out(typed, name, clock):
    assert "dates" in typed(CLOCKS[clock].tolist(), name)[0].reason


@pytest.mark.parametrize(
    ("name", "cells"), [("app_dt", SECONDS / 86_400 + 25_569), ("issue_year", 2007 + DAYS % 5), ("dob", DAYS + 9000)]
)
def test_times_of_day_and_years_of_application_are_dates_too(typed, name, cells):
    assert "dates" in typed(cells.tolist(), name)[0].reason


@pytest.mark.parametrize("name", ["income", "loan_amount", "paid_to_date", "Kreditbetrag", "saldo", "贷款金额"])
@pytest.mark.parametrize("clock", ["Excel", "SAS"])
def test_an_amount_of_the_same_size_stays(typed, name, clock):
    assert typed(CLOCKS[clock].tolist(), name)[0].role == "candidate"


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("x", RANDOM.normal(44_000, 900, 2000).round()),
        ("x", RANDOM.integers(400, 460, 2000) * 100),
        ("x", RANDOM.integers(1100, 1600, 2000) * 10**6),
        ("x", np.sort(RANDOM.lognormal(14, 1, 2000).round())),
        ("x", RANDOM.integers(1000, 90_000, 2000)),
        ("DAYS_BIRTH", DAYS),
        ("birth_year", 1950 + DAYS % 50),
        ("car_year", 2000 + DAYS % 20),
    ],
)
def test_other_numbers_stay_whatever_their_name(typed, name, cells):
    assert typed(cells.tolist(), name)[0].role == "candidate"


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("x", 500_000 + RANDOM.integers(1, 5000, 2000).cumsum()),
        ("x", RANDOM.permutation(100_000 + RANDOM.integers(1, 20, 2000).cumsum())),
        ("NRO_CONTRATO", RANDOM.choice(10**7, 2000, replace=False)),
    ],
)
def test_running_numbers_with_gaps_are_left_out(typed, name, cells):
    assert "identifier" in typed(cells.tolist(), name)[0].reason
