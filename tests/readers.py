import numpy as np
import pandas as pd
import pytest

from scorecard.config.root import Config
from scorecard.data.population.loading import RowsRead
from scorecard.values.columns import NumberColumn

ROWS = 300


@pytest.fixture
def book():
    """A small loan book with blanks, accents and a comma inside a level."""
    random = np.random.default_rng(0)
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 700, ROWS), "D")
    return pd.DataFrame(
        {
            "id": np.arange(ROWS) + 1001,
            "applied": days.strftime("%Y-%m-%d"),
            "age": random.integers(18, 80, ROWS),
            "income": np.where(random.random(ROWS) < 0.1, np.nan, random.lognormal(8, 1, ROWS).round(2)),
            "ratio": random.random(ROWS).round(3),
            "city": random.choice(["Zürich", "Köln", "Paris, Nord", "Orléans"], ROWS),
            "y": np.arange(ROWS) % 3 // 2,
        }
    )


@pytest.fixture
def load():
    """Load a frame or a file. Keywords are the config's `data`, but for `samples` and `characteristics`."""

    def load(source, samples=None, characteristics=None, **data):
        frame = source if isinstance(source, pd.DataFrame) else None
        data = {"target": "y", "bad": 1, "path": source if frame is None else None} | data
        config = {"data": data, "samples": samples, "characteristics": characteristics}
        checked = Config.model_validate(config)
        return RowsRead.of(checked, frame).population(checked)

    return load


@pytest.fixture
def values():
    """A typed column as a list, with None for a blank."""

    def values(column):
        if isinstance(column, NumberColumn):
            return [None if value != value else value for value in column.values.tolist()]
        return [None if code < 0 else column.levels[code] for code in column.codes]

    return values


@pytest.fixture
def content(values):
    """All that a card is fitted on, in a form that can be compared."""

    def content(population):
        outcomes = population.applicants.outcomes
        columns = {name: values(column) for name, column in population.applicants.columns.items()}
        return columns, outcomes.bad.tolist(), outcomes.sample.tolist(), outcomes.draw.tolist()

    return content


@pytest.fixture
def typed(load, values):
    """Type one column, made of `cells` over and over. Gives its profile and the values of those cells."""

    def typed(cells, name="x", settings=None, **data):
        rows = max(ROWS, len(cells))
        column = pd.Series([cells[i % len(cells)] for i in range(rows)], dtype=object)
        frame = pd.DataFrame({name: column, "y": np.arange(rows) % 2})
        population = load(frame, characteristics=settings and {name: settings}, **data)
        found = population.applicants.columns.get(name)
        return population.description.columns[0], found and values(found)[: len(cells)]

    return typed
