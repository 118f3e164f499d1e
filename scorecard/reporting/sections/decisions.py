"""What else follows from the points table: an applicant's grade, and the reasons for a refusal."""

from scorecard.card.reasons import MOST_REASONS
from scorecard.develop.record import Build
from scorecard.reporting.columns import columns_of
from scorecard.reporting.document import Note, Paragraph, TableBlock, Topic
from scorecard.reporting.formats import SCORE
from scorecard.reporting.tables import table_of


def grades(build: Build) -> Topic:
    frame = table_of(build, "grades").head(len(build.card.grades))
    columns = columns_of("grade score_from score_to pd_from pd_to", strong="grade")
    origin = "come from the master scale in the config" if build.config.grades else "are equal steps in the log-odds"
    on_card = {grade.name for grade in build.card.grades}
    unreached = ", ".join(grade.name for grade in build.config.grades if grade.name not in on_card)
    text = f"The grades {origin}. Both ends of a range of scores are included."
    text += f" No score reaches {unreached}." if unreached else ""
    return Topic("From a score to a grade", "Grades", [Paragraph(text), TableBlock(frame, columns)])


def reasons(build: Build) -> Topic:
    cutoff, characteristics = build.config.cutoff, build.card.characteristics
    peers = f"at or just above the cut-off of {SCORE(cutoff.score)}" if cutoff.reasons == "cutoff" else "as a whole"
    columns = columns_of("characteristic par_points largest_shortfall wording", strong="par_points")
    opening = Paragraph(
        f"A characteristic’s par is the average of its points among development applicants {peers}. An applicant’s "
        f"reasons are the characteristics, at most {MOST_REASONS}, on which they fall furthest below par. One at or "
        "above par is no reason, and the order of the table settles a tie."
    )
    frame = table_of(build, "reasons")
    unworded = Note("Where the config gives no wording, the reason is the column’s name, which may not suit a letter.")
    notes = [] if all(c.wording for c in characteristics) else [unworded]
    return Topic("From points to reason codes", "Reason codes", [opening, TableBlock(frame, columns), *notes])
