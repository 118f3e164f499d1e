import pytest

from scorecard.config.editing import edited, moved
from scorecard.config.loading import load_config
from scorecard.config.patches import fixing, of_column, patched
from scorecard.editor.patching import rewritten

TYPED = """\
# The spring book.
name: "Spring"
data:
    path: loans.csv  # as sent
    target: status
    bad: [01, yes, 1.50, 2011-01-01, +5, 0x1F]
    exclude:
        - rate  # ours

    special:
characteristics:
    Income: &common
        max_bins: 4
    age: *common
    debt:
        <<: *common
        keep: True
bins: old/bins.yaml
output: ~
"""


def opened(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return load_config(path)


@pytest.mark.parametrize("typed", [TYPED, TYPED.replace("\n", "\r\n")])
def test_without_a_patch_the_text_is_as_it_was_typed(typed):
    assert edited(typed, {}) == typed


@pytest.mark.parametrize(
    "patch",
    [
        {"model": {"method": "bins"}},
        {"characteristics": {"income": {"cuts": [1.5, 20], "keep": True}}},
        {"characteristics": {"age": {"label": "null", "wording": "Young: #1 'so'"}, "new": {}}},
        {"name": None, "data": {"exclude": ["a, b", "", "[c]"]}},
    ],
)
def test_the_edited_text_means_what_the_patched_config_does(tmp_path, patch):
    typed = TYPED.replace("    special:\n", "")
    text = edited(typed, patch)
    assert opened(tmp_path / "b.yaml", text) == patched(opened(tmp_path / "a.yaml", typed), patch)
    assert "# The spring book." in text and "path: loans.csv  # as sent" in text


def test_relative_paths_name_the_same_files_from_another_folder(tmp_path):
    old = opened(tmp_path / "a.yaml", TYPED.replace("    special:\n", "") + "rejects: {path: /data/refused.csv}\n")
    text = moved((tmp_path / "a.yaml").read_text(), tmp_path, tmp_path / "next")
    new = opened(tmp_path / "next" / "b.yaml", text)
    assert [path.resolve() for path in new.inputs] == [path.resolve() for path in old.inputs]
    assert "path: ../loans.csv" in text and new.output is None


COMMENTED = """\
data:
  exclude:
    - a  # known later
    - b  # the lender's own
    - c  # a leak
characteristics:
  x:
    cuts: [1, 2]  # from policy

# The scale is the bank's.
scaling:
  pdo: 20
"""


@pytest.mark.parametrize(
    "patch",
    [
        {"characteristics": {"x": {"cuts": None, "shape": "u"}}},
        {"characteristics": None},
        {"characteristics": {"y": {"cuts": [3]}}},
        {"data": {"exclude": ["a", "c"]}},
        {"data": {"exclude": ["d"]}},
    ],
)
def test_no_comment_goes_with_a_key_or_leaves_the_key_below_it(patch, tmp_path):
    text = edited(COMMENTED, patch)
    assert all(
        text.count(comment) == 1 for comment in ("# known later", "# the lender's own", "# a leak", "# from policy")
    )
    assert "# The scale is the bank's.\nscaling:" in text


def test_a_list_that_loses_an_item_keeps_the_lines_of_the_others(tmp_path):
    text = edited(COMMENTED, {"data": {"exclude": ["a", "c"]}})
    assert "    - a  # known later\n" in text
    assert "    - c  # a leak\n" in text
    assert "- b" not in text


@pytest.mark.parametrize("place", ["path: {}book.db  # ours", "url: 'sqlite:///{}book.db'  # ours"])
def test_a_moved_config_keeps_its_anchors(tmp_path, place):
    typed = f"rejects: &bank\n  {place}\n  table: refused\ndata:\n  <<: *bank\n  target: y\n  bad: 1\n"
    text = moved(typed.format(""), tmp_path, tmp_path / "next")
    assert text.startswith(f"rejects: &bank\n  {place.format('../').partition('  #')[0]}") and "<<: *bank" in text
    config = opened(tmp_path / "next" / "b.yaml", text)
    assert config.data.path.resolve() == config.rejects.path.resolve() == tmp_path / "book.db"


SHARING = """\
data: {path: a.csv, target: bad, bad: 1}
characteristics:
  income: &own
    points: {missing: 30}
    special: &codes [-9, -8]
  ratio: *own
  debt: {<<: *own, max_bins: 4}
  age: {special: *codes, label: Age}
segments:
  a: &first
    where: x < 1
    selection: {fixed: [income, age]}
  b:
    <<: *first
    where: x < 2
  c:
"""


@pytest.mark.parametrize(
    "patch",
    [
        *(of_column(None, name, {"points": {"5": 70}}) for name in ("income", "ratio", "debt")),
        *(of_column(None, name, {"special": codes}) for name in ("income", "debt", "age") for codes in ([-9], None)),
        *(fixing(segment, names) for segment in "ab" for names in (["age"], None)),
        {"segments": {"b": {"where": None}, "c": None}},
    ],
)
@pytest.mark.parametrize("write", [edited, lambda text, patch: rewritten(text, [patch])])
def test_an_edit_reaches_no_other_key_through_an_alias_or_a_merge(tmp_path, write, patch):
    before = opened(tmp_path / "a.yaml", SHARING)
    assert opened(tmp_path / "a.yaml", write(SHARING, patch)) == patched(before, patch) != before
