"""Whether the PDs match the bad rates: over each sample, and grade by grade."""

import pandas as pd

from scorecard.develop.record import Build
from scorecard.reporting.charts import Axis, BarChart, Bars, Line, LineChart
from scorecard.reporting.columns import columns_of
from scorecard.reporting.document import Block, Charts, Note, Paragraph, Section, TableBlock, Topic
from scorecard.reporting.formats import PD
from scorecard.reporting.sections.common import count_columns, named_samples, sternest_sample
from scorecard.reporting.tables import table_of
from scorecard.values.wording import counted, in_words, sample_phrase

_LEVEL = 0.05


def section(build: Build) -> Section:
    grades = table_of(build, "grades")
    topics = [
        Topic("", "Calibration", [*_tests(build), Charts([_plot(build), _shares(grades)])]),
        Topic("Rating grades", "Grade tests", _grades(build, grades)),
        Topic("Concentration in grades", "Concentration", _concentration(build)),
    ]
    return Section("Calibration", topics)


def _tests(build: Build) -> list[Block]:
    frame, sample = named_samples(table_of(build, "calibration")), sternest_sample(build)
    sizes = columns_of(
        "sample mean_pd bad_rate brier slope slope_std_error intercept intercept_std_error",
        strong="bad_rate",
        mean_pd=PD,
        bad_rate=PD,
    )
    tests = columns_of(
        "sample jeffreys_p hosmer_lemeshow hosmer_lemeshow_degrees hosmer_lemeshow_p spiegelhalter_z spiegelhalter_p"
    )
    return [
        Paragraph(
            f"In {sample_phrase(sample.name)} the card expects a bad rate of {PD(sample.overall.pd[0])}, and "
            f"{PD(sample.overall.counts.bad_rate[0])} went bad. The PDs were fitted to development, where "
            f"{'rounded' if build.card.units.decimals else 'whole'} points "
            "and the cap still leave a gap, so only the other samples put them to the test."
        ),
        TableBlock(frame, sizes),
        Note(
            "The Brier score is the mean of (outcome − PD)². The slope is that of the outcome on the card’s log-odds "
            "of bad: below 1 the PDs are too extreme. The intercept comes from a separate fit with the slope held at "
            "1: above 0 the PDs are too low."
        ),
        TableBlock(frame, tests),
        Note(
            "A small Jeffreys p says that the mean PD is too low. A small Hosmer-Lemeshow p (over the sample’s own "
            "tenths) or Spiegelhalter p (row by row) says that the PDs are off in either direction. In a large sample "
            "even a small gap fails these tests, so a finding also needs a gap that is large."
        ),
    ]


def _plot(build: Build) -> LineChart:
    tenths = table_of(build, "gains").dropna(subset="bad_rate")
    highest = max(tenths["mean_pd"].max(), tenths["bad_rate"].max())
    x, y = Axis.of_shares("Mean PD", highest), Axis.of_shares("Bad rate", highest)
    lines = [
        Line(in_words(str(name)), rows["mean_pd"].tolist(), rows["bad_rate"].tolist(), "points")
        for name, rows in tenths.groupby("sample", sort=False)
    ]
    perfect = Line("Bad rate = PD", [0, x.high], [0, x.high], "guide")
    return LineChart("Bad rate against PD, by tenth", x, y, [*lines, perfect], legend="upper left")


def _shares(grades: pd.DataFrame) -> BarChart:
    bars = [Bars(in_words(str(name)), rows["share"].tolist()) for name, rows in grades.groupby("sample", sort=False)]
    axis = Axis.of_shares("Share of the sample", grades["share"].max())
    return BarChart("Grades", "Grade", grades["grade"].unique().tolist(), axis, bars)


def _grades(build: Build, grades: pd.DataFrame) -> list[Block]:
    columns = columns_of(
        "sample grade",
        *count_columns(build),
        "share tested_pd bad_rate bad_rate_low bad_rate_high jeffreys_p mark",
        strong="bad_rate",
        bad_rate=PD,
    )
    marks = ["PD too low" if p < _LEVEL else "" for p in grades["jeffreys_p"]]
    stated = any(grade.pd is not None for grade in build.card.grades)
    held_to = "the master scale’s PD, or else the mean PD of its rows" if stated else "the mean PD of its rows"
    return [
        Paragraph(
            f"Each grade’s bad rate is tested against {held_to}. The Jeffreys p is BetaCDF(PD; D + ½, N − D + ½) for "
            f"N rows and D bads. A grade is marked where p is below {_LEVEL}, as one sound grade in "
            f"{1 / _LEVEL:.0f} will be by chance."
        ),
        TableBlock(named_samples(grades).assign(mark=marks), columns, grouped=True, style="marked"),
    ]


def _concentration(build: Build) -> list[Block]:
    frame = table_of(build, "concentration")
    # Development is the yardstick, so its own test says nothing.
    frame["p_value"] = frame["p_value"].mask(frame["sample"] == "development")
    columns = columns_of(
        "sample largest_share variation herfindahl p_value", strong="herfindahl", p_value="p against development"
    )
    return [
        TableBlock(named_samples(frame), columns),
        Note(
            f"Over K = {counted(len(build.card.grades), 'grade')}, empty ones included, with shares R: "
            "CV = √(K·Σ(R − 1/K)²), and the index is 1 + ln((CV² + 1)/K) / ln K. It is 0 when all grades are equally "
            "full and 1 when one holds everyone. A small p means more concentrated than development."
        ),
    ]
