from io import BytesIO
from zipfile import ZipFile

import docx
import pandas as pd
import pytest
from docx.shared import Mm, Pt

from scorecard.config.editing import moved
from scorecard.reporting.document import Document, GridBlock, Paragraph, Section, TableBlock, TableColumn, Topic
from scorecard.reporting.word.writer import to_word
from tests.books import book, read_rows, run, write_config

AWKWARD = '</w:t><w:fldSimple w:instr="DATE"/> & {x}'
COLUMNS = [TableColumn(key, key) for key in "abc"]
FRAME = pd.DataFrame({"a": [AWKWARD, "low"], "b": ["1", "1"], "c": ["2", "3"]})
GRID = GridBlock(FRAME, COLUMNS, cells=[[0, 1], [0, 2]], shades=["FFFFFF"] * 3)
BLOCKS = [Paragraph(AWKWARD), Paragraph("bell\x07\uffff"), TableBlock(FRAME, COLUMNS), GRID]
DOCUMENT = Document("Model", AWKWARD, "f" * 64, [Section("First", [Topic("Part", "", BLOCKS)])])


def texts(file, style):
    return [one.text.strip() for one in file.paragraphs if one.style.name == style]


def test_users_text_stays_text():
    file = docx.Document(BytesIO(to_word(DOCUMENT)))
    assert texts(file, "Title")[0] == texts(file, "Normal")[0] == file.tables[0].cell(1, 0).text == AWKWARD
    assert not file.element.xpath("//w:fldSimple")


def test_contents_are_filled_and_lead_to_real_headings():
    file = docx.Document(BytesIO(to_word(DOCUMENT)))
    assert texts(file, "toc 1") == texts(file, "Heading 1") == ["1  First"]
    assert texts(file, "toc 2") == texts(file, "Heading 2") == ["Part"]
    assert file.element.xpath("//w:hyperlink/@w:anchor") == file.element.xpath("//w:bookmarkStart/@w:name")


def test_a_cell_of_a_cross_is_merged_over_its_rows():
    grid = docx.Document(BytesIO(to_word(DOCUMENT))).tables[1]
    assert [cell.text for cell in grid.rows[2].cells] == ["low", "1\nno. 1", "3\nno. 3"]


def test_a_template_gives_its_styles_page_and_header_but_not_its_text(tmp_path):
    bank = docx.Document()
    bank.styles["Heading 1"].font.size = Pt(31)
    bank.styles["Caption"].delete()
    bank.sections[0].header.paragraphs[0].text = "The bank"
    bank.add_paragraph("Last year's minutes")
    bank.add_section().left_margin = Mm(50)
    bank.save(tmp_path / "bank.docx")
    file = docx.Document(BytesIO(to_word(DOCUMENT, tmp_path / "bank.docx")))
    (page,) = file.sections
    assert (page.header.paragraphs[0].text, round(page.left_margin.mm)) == ("The bank", 50)
    assert file.styles["Heading 1"].font.size == Pt(31)
    assert texts(file, "Caption")[0] == "Table 1. Part"
    assert "minutes" not in file.element.xml
    assert "PAGE" in page.footer._element.xml


@pytest.mark.parametrize("content", [None, b"", b"an old .doc", b"PK\x05\x06" + bytes(18)])
def test_a_bad_template_is_refused_before_the_data_is_read(tmp_path, content):
    config = write_config(tmp_path, book(5), document={"word": "bank.docx"})
    if content is not None:
        (tmp_path / "bank.docx").write_bytes(content)
    done = run("build", config)
    assert done.returncode == 2
    assert "document.word" in done.stderr and "bank.docx" in done.stderr


@pytest.mark.parametrize(("given", "written"), [("true", "true"), ("yes", "yes"), ("bank.docx", "../bank.docx")])
def test_a_config_written_elsewhere_still_finds_its_template(tmp_path, given, written):
    text = moved(f"document:\n  word: {given}\n", tmp_path, tmp_path / "new")
    assert text == f"document:\n  word: {written}\n"


@pytest.mark.slow
def test_a_build_prints_its_points_repeats_its_bytes_and_spares_an_edited_copy(tmp_path):
    config, word = (
        write_config(tmp_path, book(1500)[["ratio", "bad"]], document={"word": True}),
        tmp_path / "report.docx",
    )
    assert str(word) in run("build", config, "-o", tmp_path).stdout
    first, file = word.read_bytes(), docx.Document(word)
    tables = [[[cell.text for cell in row.cells] for row in table.rows] for table in file.tables]
    headings, _, *rows = next(table for table in tables if "Points" in table[0] and table[1][0] == "ratio")
    points = [row["points"] for row in read_rows(tmp_path / "tables" / "points.csv")]
    assert [row[headings.index("Points")] for row in rows] == points
    assert file.inline_shapes and file.element.xpath("//w:tblHeader")
    assert {entry.date_time[0] for entry in ZipFile(word).infolist()} == {1980}

    assert run("build", config, "-o", tmp_path).returncode == 0
    assert word.read_bytes() == first
    file.add_paragraph("Approved.")
    file.save(word)
    assert "report.docx" in run("build", config, "-o", tmp_path).stderr
    assert docx.Document(word).paragraphs[-1].text == "Approved."
