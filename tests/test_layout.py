import inspect
import pkgutil
import re
import tomllib
from graphlib import TopologicalSorter

import grimp

import scorecard.config.root  # noqa: F401  (defines every section)
from scorecard.config.fields import ConfigSection
from tests.books import ROOT


def test_every_package_goes_into_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    found = {".".join(path.parent.relative_to(ROOT).parts) for path in (ROOT / "scorecard").rglob("__init__.py")}
    assert found <= set(listed)


def test_no_modules_import_each_other_in_a_circle():
    """Late imports and those for type checking count, all but the declared ones."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["importlinter"]
    graph = grimp.build_graph("scorecard", cache_dir=None)
    for declared in settings["contracts"][0]["ignored_imports"]:
        importer, imported = declared.split(" -> ")
        graph.remove_import(importer=importer, imported=imported)
    TopologicalSorter({module: graph.find_modules_directly_imported_by(module) for module in graph.modules}).prepare()


def test_every_config_key_is_in_the_manual():
    manual = (ROOT / "docs/config.md").read_text(encoding="utf-8")
    sections = [ConfigSection]
    for section in sections:
        sections += section.__subclasses__()
    keys = {field.alias or name for section in sections for name, field in section.model_fields.items()}
    assert [key for key in keys if f"`{key}`" not in manual] == []


def test_every_link_in_the_manual_leads_to_a_file():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
        assert [link for link in links if not (page.parent / link).exists()] == [], page.name


def test_every_name_and_keyword_that_the_manual_calls_exists():
    manual = "".join(page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")])
    calls = re.findall(r"(?<![\w/.-])(scorecard(?:\.\w+)+)(\([^()]*)?", manual)
    for module, names in re.findall(r"from (scorecard[\w.]*) import ([\w, ]+)", manual):
        calls += [(f"{module}.{name}", "") for name in names.split(", ")]
    calls = [(name, arguments) for name, arguments in calls if name not in ("scorecard.json", "scorecard.xlsx")]
    assert len(calls) > 15
    for name, arguments in calls:
        found = pkgutil.resolve_name(name)
        for keyword in re.findall(r"(\w+)=", arguments):
            assert keyword in inspect.signature(found).parameters, name
