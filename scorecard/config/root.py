"""A whole config, made of the sections beside this file."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from scorecard.card.groups import Attribute
from scorecard.config.characteristics import CharacteristicConfig, Characteristics, Crosses
from scorecard.config.data import Beside, DataConfig, Exclusion, RejectsConfig, SamplesConfig, SparkConfig, is_url
from scorecard.config.fairness import PAIRED, FairnessConfig
from scorecard.config.fields import ConfigSection, ExpressionText, Keyword, Text, own_names
from scorecard.config.history import HistoryConfig, with_derived_outcome
from scorecard.config.modelling import BinningConfig, ModelConfig, ScalingConfig, SelectionConfig
from scorecard.config.review import CutoffConfig, DocumentConfig, GradeConfig, StabilityConfig, one_scale
from scorecard.config.segments import Segments
from scorecard.values.codes import Code, text_codes
from scorecard.values.levels import level_key
from scorecard.values.names import is_about

MAX_DERIVED = 200
_NO_SETTINGS = CharacteristicConfig()
MEASURES = "It is in fairness.groups, so it is used to measure and never to score."


class Config(ConfigSection):
    """A scorecard build."""

    name: Text | None = None
    """The card's name; by default that of the data file or table."""
    data: DataConfig
    history: HistoryConfig | None = None
    derive: Annotated[dict[Text, ExpressionText], own_names(MAX_DERIVED)] = Field(default_factory=dict)
    """Columns that the card works out from others, by name, such as {loan_to_income: loan / income}."""
    crosses: Crosses = Field(default_factory=dict)
    """Pairs of characteristics to bin as one grid, by name, such as {age_by_home: [age, home]}."""
    segments: Segments = Field(default_factory=dict)
    """Parts of the population with a points table each, by name. An applicant is in the first that matches."""
    samples: SamplesConfig = SamplesConfig()
    binning: BinningConfig = BinningConfig()
    selection: SelectionConfig = SelectionConfig()
    model: ModelConfig = ModelConfig()
    scaling: ScalingConfig = ScalingConfig()
    stability: StabilityConfig = StabilityConfig()
    grades: Annotated[tuple[GradeConfig, ...], Field(max_length=100), AfterValidator(one_scale)] = ()
    """A master scale. Without one, grades are equal steps in the odds."""
    cutoff: CutoffConfig = CutoffConfig()
    fairness: FairnessConfig = FairnessConfig()
    document: DocumentConfig = DocumentConfig()
    characteristics: Characteristics = Field(default_factory=dict)
    """Choices for single columns, by name."""
    bins: Annotated[Path, Beside] | None = None
    """A bins.yaml to start from, relative to the config. Entries under characteristics win."""
    rejects: RejectsConfig | None = None
    engine: Annotated[Literal["memory", "spark"], Keyword] = "memory"
    """Where the rows are held while fitting."""
    spark: SparkConfig = SparkConfig()
    output: Annotated[Path, Beside] | None = None
    """The folder for the results, relative to the config; by default reports/NAME."""

    _outcome_from_history = model_validator(mode="before")(with_derived_outcome)

    @model_validator(mode="after")
    def _scores_are_as_printed(self) -> Self:
        units, unfit = self.scaling.units, self.scaling.units.say("max_score", "min_score")
        if any(getattr(grade, unfit) is not None for grade in self.grades):
            fit, way = units.say("min_score", "max_score"), self.scaling.higher_is
            raise ValueError(f"has grades with {unfit}, but with scaling.higher_is: {way} they take {fit}")
        tables = [self.characteristics, *(segment.characteristics for segment in self.segments.values())]
        for setting, value in (
            *(("scaling.range", end) for end in self.scaling.range),
            ("cutoff.score", self.cutoff.score),
            ("rejects.cutoff", self.rejects and self.rejects.cutoff),
            *((f"the bound of grade {grade.name}", grade.worst_score) for grade in self.grades),
            *((f"characteristics.{n}.points", p) for t in tables for n, own in t.items() for p in own.points.values()),
        ):
            try:
                units.held(value or 0)
            except ValueError:
                raise ValueError(
                    f"has {value} for {setting}, which must be {units.step_words} "
                    f"with scaling.decimals: {units.decimals}"
                ) from None
        return self

    @property
    def held_cutoff(self) -> int | None:
        return None if self.cutoff.score is None else self.scaling.units.held(self.cutoff.score)

    def special_of(self, column: str) -> tuple[Code, ...]:
        own = self._settings_of(column).special
        if own is not None:
            return own
        return () if self.derives(column) else self.data.special

    def _settings_of(self, column: str) -> CharacteristicConfig:
        key = level_key(column)
        return next((own for name, own in self.characteristics.items() if level_key(name) == key), _NO_SETTINGS)

    def derives(self, name: str) -> bool:
        return level_key(name) in map(level_key, self.derive)

    @property
    def expressions(self) -> dict[str, str]:
        """Every expression, by its setting. The columns in them are read even if they are no candidates."""
        rules = {f"segments.{name}.where": own.where for name, own in self.segments.items() if own.where}
        return {f"derive.{name}": text for name, text in self.derive.items()} | rules

    def of_segment(self, name: str) -> Self:
        """With the segment's `binning`, `selection` and `model` over the common ones."""
        own = self.segments[name]
        sections = {key: getattr(own, key).over(getattr(self, key)) for key in ("binning", "selection", "model")}
        return self.model_copy(update={"segments": {}, **sections})

    def why_left_out(self, column: str) -> str:
        """Empty unless fairness, data.exclude or data.include keeps it from being a characteristic."""
        if self.only_measures(column):
            return MEASURES
        if level_key(column) in map(level_key, self.data.exclude):
            return "It is listed in data.exclude."
        # To derive a column is to ask for it, unless data.include chooses among the derived ones too.
        chooses = any(map(self.derives, self.data.include)) if self.derives(column) else self.data.include
        included = not chooses or level_key(column) in map(level_key, self.data.include)
        return "" if included else "It is not in data.include."

    def only_measures(self, column: str) -> bool:
        """Whether it is a group's column, and no age by its name or its settings. An age may also score."""
        if level_key(column) not in self.fairness.columns:
            return False
        told = self._settings_of(column).age_rule
        return not (told or any(is_about(column, kind) for kind in ("age", "any_age", "birth")))

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        """Those of `fairness`, and then their pairs."""
        found = {
            level_key(name): Attribute(
                name,
                column=None if own.probabilities else own.column or name,
                cuts=tuple(sorted(set(own.cuts))),
                special=self.special_of(own.column or name) if own.cuts else (),
                labels=tuple(own.labels.items()),
                probabilities=tuple(own.probabilities.items()),
                reference=own.reference,
            )
            for name, own in self.fairness.groups.items()
        }
        pairs = dict.fromkeys(tuple(found[level_key(side)].name for side in pair) for pair in self.fairness.pairs)
        return (*found.values(), *(Attribute(PAIRED.join(pair), pair=pair) for pair in pairs))

    @property
    def crossed(self) -> set[str]:
        """The sides of crosses, by `level_key`."""
        return {level_key(side) for sides in self.crosses.values() for side in sides}

    def codes_outside(self, rule: Exclusion) -> tuple[str, ...]:
        """The text codes of its column, which lie in no range."""
        return () if rule.values else text_codes(self.special_of(rule.column))

    @property
    def card_name(self) -> str:
        file = self.data.path and not is_url(self.data.path) if self.data.query else self.data.path
        stem = self.data.path.name.split(".")[0] if file and self.data.path else None
        return self.name or (self.data.table or "").rpartition(".")[2] or stem or "scorecard"

    @property
    def inputs(self) -> list[Path]:
        """The files that a build reads, and so must never write."""
        origins = (origin.path for origin in (self.data, self.history, self.rejects) if origin)
        named = (*origins, self.bins, self.document.template)
        return [path for path in named if path]

    @property
    def elimination_rules(self) -> SelectionConfig:
        """`method: bins` shrinks a weak characteristic, which predicts better than dropping it by the Wald test."""
        return self.selection.model_copy(update={"max_p": 1.0}) if self.model.method == "bins" else self.selection

    @property
    def bin_rules(self) -> BinningConfig:
        """`method: bins` starts from finer bins, because its shrinkage smooths them."""
        finer = self.model.method == "bins" and "penalty" not in self.binning.model_fields_set
        return self.binning.model_copy(update={"penalty": 0}) if finer else self.binning
