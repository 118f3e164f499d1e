"""Share a document's topics out among sheets, and save them as the same bytes every time."""

import re
from collections.abc import Mapping
from dataclasses import replace
from io import BytesIO
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl import Workbook
from openpyxl.writer.excel import ExcelWriter

from scorecard.develop.record import Build
from scorecard.errors import OutputError
from scorecard.reporting.document import Document, Topic
from scorecard.reporting.excel.calculation import Answer, CellError, calculate
from scorecard.reporting.excel.calculator import write_calculator
from scorecard.reporting.excel.cells import cell_text
from scorecard.reporting.excel.charts import ChartData
from scorecard.reporting.excel.check import write_check
from scorecard.reporting.excel.definitions import write_definitions
from scorecard.reporting.excel.placed import PrintedPoints
from scorecard.reporting.excel.sheet import write_sheet
from scorecard.reporting.sections import points
from scorecard.values.wording import visible

_TIME_STAMP = re.compile(rb"<dcterms:(created|modified)\b.*?</dcterms:\1>")
_FORMULA_CELL = re.compile(r'<c r="(\w+)"([^>]*)>(<f>[^<]*</f>)<v ?(?:/>|></v>)')


def to_workbook(document: Document, build: Build | None = None) -> bytes:
    """Given the build that the document describes, it also has the sheets that recompute the card."""
    workbook = Workbook()
    chart_data = ChartData(workbook.worksheets[0])
    # Each goes before the chart data, which so stays last.
    tables = {
        name: write_sheet(workbook.create_sheet(name, -1), topics, document, chart_data)
        for name, topics in _sheets(document).items()
    }
    if build is not None:
        printed = PrintedPoints.among(tables[points.SHEET], build.card)
        after = workbook.sheetnames.index(points.SHEET) + 1
        write_calculator(workbook.create_sheet("Calculator", after), printed, build.card, document)
        write_check(workbook.create_sheet("Check", after + 1), printed, build, document)
        write_definitions(workbook, build)
    workbook.properties.title, workbook.properties.creator = visible(document.title), "scorecard"
    workbook.properties.identifier = document.card_hash
    return _saved(workbook)


def _sheets(document: Document) -> dict[str, list[Topic]]:
    sheets: dict[str, list[Topic]] = {document.first_sheet: []} if document.first_sheet else {}
    for section in document.sections:
        for topic in section.topics:
            sheets.setdefault(topic.sheet, []).append(replace(topic, title=topic.title or section.title))
    return sheets


def _saved(workbook: Workbook) -> bytes:
    stamped, plain, answers = BytesIO(), BytesIO(), calculate(workbook)
    try:
        # Workbook.save would compress what is only unpacked again below.
        ExcelWriter(workbook, ZipFile(stamped, "w")).save()
    except OSError as error:
        cause = str(error.strerror or error).lower()
        raise OutputError(f"Cannot use the temporary folder: {cause}. Earlier output is unchanged.") from None
    by_part = {sheet.path.lstrip("/"): answers[sheet.title] for sheet in workbook.worksheets}
    with ZipFile(stamped) as source, ZipFile(plain, "w") as target:
        for name in source.namelist():
            entry = ZipInfo(name)  # Dated 1980, the start of time for zip files.
            entry.create_system = 0
            content = source.read(name)
            if name == "docProps/core.xml":
                content = _TIME_STAMP.sub(b"", content)
            elif by_part.get(name):
                content = _with_answers(content.decode(), by_part[name]).encode()
            target.writestr(entry, content, ZIP_DEFLATED)
    return plain.getvalue()


def _with_answers(sheet: str, answers: Mapping[str, Answer]) -> str:
    """openpyxl writes a formula or a value, never both."""

    def answered(cell: re.Match[str]) -> str:
        place, style, formula = cell.groups()
        match answers[place]:
            case CellError(code):
                kind, value = "e", code
            case str(text):
                kind, value = "str", escape(cell_text(text))
            case bool(truth):
                kind, value = "b", str(int(truth))
            case number:
                kind, value = "n", f"{number + 0.0:.16g}"
        return f'<c r="{place}"{style} t="{kind}">{formula}<v>{value}</v>'

    return _FORMULA_CELL.sub(answered, sheet)
