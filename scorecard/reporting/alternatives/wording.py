"""What a search for a fairer card found, in sentences for the report and the terminal."""

from scorecard.data.applicants import DEVELOPMENT, SAMPLES
from scorecard.develop.fairer.search import LEAST_GAIN, Alternative, Search
from scorecard.develop.fairer.standing import GroupName
from scorecard.reporting.alternatives.tables import file_of
from scorecard.values.wording import counted, listed, sample_phrase


def group_phrase(group: GroupName) -> str:
    return f"“{group[0]}: {group[1]}”"


def conclusion(found: Search) -> list[str]:
    current, tried = found.current.standings[found.sample], counted(len(found.tried), "alternative")
    assert current.lowest
    attribute = current.lowest[0]
    start = (
        f"On {sample_phrase(SAMPLES[found.sample])} the current card approves "
        f"{found.yardstick.rates[found.sample]:.1%} of applicants. Its lowest adverse impact ratio is "
        f"{current.ratio.air:.3f}: the approval rate of {group_phrase(current.lowest)} "
        f"over that of {group_phrase((attribute, found.yardstick.references[attribute]))}."
    )
    if found.sample == DEVELOPMENT:
        start += " No held-back sample can be used, so the figures flatter the alternatives. Set samples.test."
    shown, none = [one for one in found.frontier if one.raises_lowest], f"Nothing better was found among {tried}."
    if not found.yardstick.has_gap:
        return [start, f"{none} On development, no group is approved less than its reference beyond chance."]
    if not found.frontier:
        return [start, f"{none} None raises the lowest ratio by {LEAST_GAIN} on development."]
    if not found.best:
        doubt = "The frontier looks fairer on development, but its gains could be chance: more rows might tell."
        return [start, f"Nothing better is shown to exist among {tried}. {doubt}"]
    best = f"The most gain for its cost comes from {file_of(found.best)}: {_account(found, found.best)}"
    verb = "raises" if len(shown) == 1 else "raise"
    return [start, f"Of {tried} tried, {len(shown)} on the frontier {verb} the lowest ratio beyond chance.", best]


def _account(found: Search, one: Alternative) -> str:
    own, current = one.tried.standings[found.sample], found.current.standings[found.sample]
    text = (
        f"{one.tried.text[0].lower()}{one.tried.text[1:]}. The lowest ratio becomes {own.ratio.air:.3f}, and the Gini "
        f"goes from {current.power.gini:.3f} to {own.power.gini:.3f}."
    )
    return f"{text} {harm(one)}".strip()


def harm(one: Alternative) -> str:
    return f"It lowers the ratio of {listed([group_phrase(group) for group in one.harmed])}." if one.harmed else ""
