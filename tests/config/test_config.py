from datetime import date

import pytest

from scorecard.config.loading import load_config
from scorecard.errors import ConfigError

START = "data:\n  path: book.csv\n  target: outcome\n  bad: yes\n"


@pytest.fixture
def load(tmp_path):
    def from_text(text, encoding="utf-8"):
        (tmp_path / "config.yaml").write_text(text, encoding=encoding)
        return load_config(tmp_path / "config.yaml")

    return from_text


def test_values_stay_as_typed_and_paths_are_beside_the_config(load, tmp_path):
    config = load(START + "  good: [01, no, null]\n  id:\noutput: out\n")
    assert (config.data.bad, config.data.good, config.data.id) == (("yes",), ("01", "no", "null"), None)
    assert (config.data.path, config.output) == (tmp_path / "book.csv", tmp_path / "out")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-8"])
def test_a_config_saved_by_notepad_is_read(load, encoding):
    assert load(START + "name: Müller\n", encoding).name == "Müller"


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_config_in_another_encoding_is_refused(load, encoding):
    with pytest.raises(ConfigError, match=r"line \d: this is not UTF-8 text\. Save the file as UTF-8"):
        load(START + "name: Müller\n", encoding)


@pytest.mark.parametrize(
    ("text", "value"),
    [("0.25", 0.25), ("0", 0), ("2011-03-05", date(2011, 3, 5)), ("2011-03", date(2011, 3, 1))],
)
def test_out_of_time_is_a_share_or_a_first_day(load, text, value):
    assert load(START + f"samples: {{out_of_time: {text}}}").samples.out_of_time == value


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("binning:\n  max_bin: 4", "line 6: unknown key 'binning.max_bin'. Did you mean 'max_bins'?"),
        (
            "characteristics:\n  age:\n    cut: [1]",
            "line 7: unknown key 'characteristics.age.cut'. Did you mean 'cuts'?",
        ),
        ("max_bins: 4", "line 5: unknown key 'max_bins'. It belongs under 'binning'."),
        (
            "binning: {max_bins: 51}",
            "line 5: binning.max_bins: '51' is not allowed; it should be less than or equal to 50",
        ),
        ("samples: {test: lots}", "samples.test: 'lots' is not allowed"),
        ("samples: {out_of_time: 20}", "must be a share below 1 or a first day"),
        ("scaling: {range: [850, 300]}", "from a lower score to a higher one"),
        ("selection: 5", "selection must hold `key: value` lines"),
        ("  target: other", "line 5: 'target' is already set on line 3"),
        ("\tid: key", "line 5: this is not valid YAML (it has a tab: use spaces)"),
        ('output: "C:\\Users\\me"', "put a Windows path in single quotes"),
        ('output: "D:\\data"', "put a Windows path in single quotes"),
        ("name: a\0", "is not plain text"),
        ("name: [a", "not valid YAML"),
        pytest.param("name: " + "[" * 100_000, "nest", id="deep"),
        ("name: &a [*a]", "line 5: an alias refers to itself"),
        ("name: *", "not valid YAML"),
        ("name: *star", "Put text with a * in quotes"),
        pytest.param(
            "name: [&a0 x" + "".join(f", &a{n + 1} {'[' * 50}*a{n}{']' * 50}" for n in range(100)) + "]",
            "nest",
            id="deep through aliases",
        ),
        ("---\nname: other", "line 5: this --- starts a second document"),
        ('bins: "a\\0b"', "line 5: bins holds a character that no path may"),
        ("scaling: {range: [1, 2, 3]}", "scaling.range is over the limit of 2 values"),
        ("derive: {a: x + 1, ' A': x}", "derive has 'a' twice"),
        ("derive: {LTV: x + 1, Ltv: x}", "derive has 'LTV' twice"),
        ("crosses: {a: [x, y], A: [x, z]}", "crosses has 'a' twice"),
        ("fairness: {groups: [sex, SEX]}", "fairness.groups has 'sex' twice"),
        ("segments: {'': {where: x > 1}, rest: }", "segments cannot have the name ''"),
        pytest.param(
            "derive:\n" + "".join(f"  a{n}: (\n" for n in range(201)), "over the limit of 200 names", id="unread names"
        ),
    ],
)
def test_a_mistake_is_named_with_its_line(load, more, message):
    with pytest.raises(ConfigError) as error:
        load(START + more)
    assert message in str(error.value)


def test_an_alias_repeats_its_anchor_and_a_merge_is_overridden_key_by_key(load):
    entries = "a: &usual {cuts: &cuts [1, 2], label: ~, keep: true}, b: {<<: *usual, keep: false}, c: {special: *cuts}"
    a, b, c = load(f"---\n{START}characteristics: {{{entries}}}\n...\n").characteristics.values()
    assert (a.cuts, a.label, a.keep) == ((1, 2), None, True)
    assert (b.cuts, b.keep, c.special) == ((1, 2), False, (1, 2))


def test_a_merge_key_in_quotes_is_a_name(load):
    assert list(load(START + "characteristics: {'<<': {max_bins: 3}}\n").characteristics) == ["<<"]


def test_an_alias_of_null_is_read_as_if_typed_in_its_place(load):
    config = load(START + "  missing: [&word NULL]\n  id: *word\n  date: &none null\n  good: [*none]\n")
    assert (config.data.missing, config.data.id, config.data.good) == (("NULL",), None, ("null",))


def test_every_path_starts_from_the_configs_folder_but_a_url_does_not(load, tmp_path):
    config = load(START + "bins: bins.yaml\ndocument: {word: own.docx}\nrejects: {path: 's3a://bucket/refused'}\n")
    assert (config.bins, config.document.template) == (tmp_path / "bins.yaml", tmp_path / "own.docx")
    assert str(config.rejects.path) == "s3a://bucket/refused"


def test_no_break_spaces_from_a_web_page_are_spaces(load):
    assert load(START.replace(" ", "\u00a0")) == load(START)


def test_a_required_key_is_named(load):
    with pytest.raises(ConfigError, match=r"data\.target is required"):
        load("data: {path: a.csv, bad: 1}")


def test_a_config_over_the_limit_is_refused_also_through_aliases(load):
    with pytest.raises(ConfigError, match="limit of 1 MB"):
        load(START + "#" * 1_000_000)
    nested = "".join(f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 10)}]\n" for n in range(1, 12))
    with pytest.raises(ConfigError, match="aliases are expanded"):
        load(f"k0: &k0 {'x' * 50}\n" + nested)
