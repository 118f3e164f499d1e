"""Whether the PDs match the bad rates: over each sample, and grade by grade."""

import pandas as pd

from scorecard.develop.record import Build
from scorecard.reporting.charts import Axis, BarChart, Line, LineChart
from scorecard.reporting.columns import tabulated
from scorecard.reporting.document import Block, Charts, Note, Paragraph, Section, Topic
from scorecard.reporting.formats import PD
from scorecard.reporting.sections.common import by_sample, count_columns, sternest_sample
from scorecard.reporting.tables import table_of
from scorecard.values.wording import counted, sample_phrase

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
    frame, sample = table_of(build, "calibration"), sternest_sample(build)
    sizes = "sample mean_pd bad_rate brier slope slope_std_error intercept intercept_std_error"
    tests = "sample jeffreys_p hosmer_lemeshow hosmer_lemeshow_degrees hosmer_lemeshow_p"
    return [
        Paragraph(
            f"In {sample_phrase(sample.name)} the card expects a bad rate of {PD(sample.overall.pd[0])}, and "
            f"{PD(sample.overall.counts.bad_rate[0])} went bad. The PDs were fitted to development, where "
            f"{'rounded' if build.card.units.decimals else 'whole'} points "
            "and the cap still leave a gap, so only the other samples put them to the test."
        ),
        tabulated(frame, sizes, strong="bad_rate", mean_pd=PD, bad_rate=PD),
        Note(
            "The Brier score is the mean of (outcome − PD)². The slope is that of the outcome on the card’s log-odds "
            "of bad: below 1 the PDs are too extreme. The intercept comes from a separate fit with the slope held at "
            "1: above 0 the PDs are too low."
        ),
        tabulated(frame, tests, "spiegelhalter_z spiegelhalter_p"),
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
        Line(name, rows["mean_pd"].tolist(), rows["bad_rate"].tolist(), "points")
        for name, rows in by_sample(tenths).items()
    ]
    perfect = Line("Bad rate = PD", [0, x.high], [0, x.high], "guide")
    return LineChart("Bad rate against PD, by tenth", x, y, [*lines, perfect], legend="upper left")


def _shares(grades: pd.DataFrame) -> BarChart:
    shares = {name: rows["share"] for name, rows in by_sample(grades).items()}
    return BarChart.of_shares("Grades", "Grade", grades["grade"].unique(), "Share of the sample", shares)


def _grades(build: Build, grades: pd.DataFrame) -> list[Block]:
    counts, tests = count_columns(build), "share tested_pd bad_rate bad_rate_low bad_rate_high jeffreys_p mark"
    grades = grades.assign(mark=["PD too low" if p < _LEVEL else "" for p in grades["jeffreys_p"]])
    stated = any(grade.pd is not None for grade in build.card.grades)
    held_to = "the master scale’s PD, or else the mean PD of its rows" if stated else "the mean PD of its rows"
    return [
        Paragraph(
            f"Each grade’s bad rate is tested against {held_to}. The Jeffreys p is BetaCDF(PD; D + ½, N − D + ½) for "
            f"N rows and D bads. A grade is marked where p is below {_LEVEL}, as one sound grade in "
            f"{1 / _LEVEL:.0f} will be by chance."
        ),
        tabulated(grades, "sample grade", *counts, tests, strong="bad_rate", grouped=True, style="marked", bad_rate=PD),
    ]


def _concentration(build: Build) -> list[Block]:
    frame = table_of(build, "concentration")
    # Development is the yardstick, so its own test says nothing.
    frame["p_value"] = frame["p_value"].mask(frame["sample"] == "development")
    keys = "sample largest_share variation herfindahl p_value"
    return [
        tabulated(frame, keys, strong="herfindahl", p_value="p against development"),
        Note(
            f"Over K = {counted(len(build.card.grades), 'grade')}, empty ones included, with shares R: "
            "CV = √(K·Σ(R − 1/K)²), and the index is 1 + ln((CV² + 1)/K) / ln K. It is 0 when all grades are equally "
            "full and 1 when one holds everyone. A small p means more concentrated than development."
        ),
    ]
