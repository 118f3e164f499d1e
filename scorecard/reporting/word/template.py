"""The empty document that a report is written into: the bank's own, or a plain one."""

from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile
from zlib import error as DamagedStream

import docx
from docx.document import Document as WordFile
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.shared import Mm, Pt

from scorecard.errors import ConfigError
from scorecard.reporting.colours import GREY, INK, RULE
from scorecard.reporting.word.markup import KEEP_WITH_NEXT, elements

TABLE = "Scorecard Table"
TABLE_POINTS = 8
_A4 = {
    "page_width": 210,
    "page_height": 297,
    "left_margin": 20,
    "right_margin": 20,
    "top_margin": 20,
    "bottom_margin": 22,
}
_NARROWEST = Mm(100)


@dataclass(frozen=True)
class _Style:
    size: float
    before: int = 0
    after: int = 0
    colour: str = "auto"
    bold: bool = False
    keep: bool = False
    more: str = ""

    def xml(self, normal: str) -> str:
        spacing = (
            f'<w:spacing w:before="{self.before * 20}" w:after="{self.after * 20}" w:line="240" w:lineRule="auto"/>'
        )
        return (
            f'<w:basedOn w:val="{normal}"/><w:qFormat/><w:pPr>{KEEP_WITH_NEXT * self.keep}{spacing}{self.more}</w:pPr>'
            f'<w:rPr>{"<w:b/>" * self.bold}<w:color w:val="{self.colour}"/><w:sz w:val="{self.size * 2:g}"/></w:rPr>'
        )


_IN_CELL = '<w:ind w:left="0" w:firstLine="0"/><w:jc w:val="{}"/>'
# By the names that Word stores, which are the same in every language.
_STYLES = {
    "Title": _Style(28, 0, 6, INK),
    "Subtitle": _Style(13, 0, 10, GREY),
    "heading 1": _Style(16, 22, 6, INK, bold=True, keep=True, more='<w:outlineLvl w:val="0"/>'),
    "heading 2": _Style(12, 14, 4, INK, bold=True, keep=True, more='<w:outlineLvl w:val="1"/>'),
    "TOC Heading": _Style(14, 14, 4, INK, bold=True, keep=True),
    "toc 1": _Style(10, 3, bold=True),
    "toc 2": _Style(9, more='<w:ind w:left="280"/>'),
    "caption": _Style(8.5, 6, 4, INK, bold=True),
    "footer": _Style(8, colour=GREY),
    "Scorecard Note": _Style(8.5, 4, 6, GREY),
    "Scorecard Formula": _Style(10.5, 4, 8, more='<w:jc w:val="center"/>'),
    "Scorecard Figure": _Style(10, 8, keep=True, more=_IN_CELL.format("center")),
    "Scorecard Cell": _Style(TABLE_POINTS, more=_IN_CELL.format("left")),
}
_RULES = "".join(
    f'<w:{edge} w:val="single" w:sz="4" w:space="0" w:color="{colour}"/>'
    for edge, colour in (("bottom", GREY), ("insideH", RULE))
)
_MARGINS = "".join(
    f'<w:{edge} w:w="{size}" w:type="dxa"/>'
    for edge, size in (("top", 30), ("left", 60), ("bottom", 30), ("right", 60))
)
_TABLE_STYLE = (
    f"<w:tblPr><w:tblBorders>{_RULES}</w:tblBorders><w:tblCellMar>{_MARGINS}</w:tblCellMar></w:tblPr>"
    '<w:tblStylePr w:type="firstRow"><w:tcPr><w:tcBorders>'
    f'<w:bottom w:val="single" w:sz="8" w:space="0" w:color="{INK}"/></w:tcBorders></w:tcPr></w:tblStylePr>'
)


@dataclass(frozen=True)
class Blank:
    file: WordFile
    styles: dict[str, str]
    """The id of each, by name."""
    width: int
    """Between the margins, in twentieths of a point."""
    numbers_headings: bool
    """Whether the heading style does so itself."""


def open_blank(template: Path | None) -> Blank:
    """A template gives its styles, and its last section's page set-up, header and footer. Its text is dropped."""
    if template is None:
        return _emptied(_plain())
    try:
        blank = _emptied(docx.Document(BytesIO(template.read_bytes())))
    except OSError as error:
        raise ConfigError(
            f"document.word: cannot read {template}: {error.strerror}. Name a .docx, or say true."
        ) from None
    except (BadZipFile, DamagedStream, KeyError, ValueError, SyntaxError, AttributeError):
        raise ConfigError(
            f"document.word: {template} is not a .docx that can be read. "
            "In Word, save it as a Word Document (.docx) with no password."
        ) from None
    if blank.width < _NARROWEST.twips:
        raise ConfigError(f"document.word: {template} has under {_NARROWEST.mm:.0f} mm between its margins. Widen it.")
    return blank


def _plain() -> WordFile:
    file = docx.Document()
    for style in list(file.styles):
        if not style.element.default:
            style.delete()
    normal = file.styles["Normal"]
    normal.font.name, normal.font.size = "Arial", Pt(9.5)
    spacing = normal.paragraph_format
    spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(6), Pt(6), 1.05
    for name, size in _A4.items():
        setattr(file.sections[0], name, Mm(size))
    for mode in file.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), "15")
    return file


def _emptied(file: WordFile) -> Blank:
    body = file.element.body
    last = body.get_or_add_sectPr()
    # A section without a header or footer of its own shows that of the one before.
    for earlier in reversed(body.xpath("./w:p/w:pPr/w:sectPr/*[self::w:headerReference or self::w:footerReference]")):
        if not any((own.tag, own.get(qn("w:type"))) == (earlier.tag, earlier.get(qn("w:type"))) for own in last):
            last.insert(0, earlier)
    for gone in [*last.findall(qn("w:cols")), *(child for child in body if child is not last)]:
        gone.getparent().remove(gone)
    of_the_text = (RELATIONSHIP_TYPE.IMAGE, RELATIONSHIP_TYPE.COMMENTS, RELATIONSHIP_TYPE.THUMBNAIL)
    for relations in (file.part.rels, file.part.package.rels):
        for key in [key for key, one in relations.items() if one.reltype in of_the_text]:
            del relations[key]
    page = file.sections[0]
    for name, size in _A4.items():
        if getattr(page, name) is None:
            setattr(page, name, Mm(size))
    width = (page.page_width or 0) - (page.left_margin or 0) - (page.right_margin or 0) - (page.gutter or 0)
    styles = _with_styles(file)
    numbered = file.styles.element.get_by_id(styles["heading 1"]).xpath("./w:pPr/w:numPr/w:numId[@w:val!='0']")
    return Blank(file, styles, width // 635, bool(numbered))


def _with_styles(file: WordFile) -> dict[str, str]:
    """Adds those that the file lacks."""
    sheet = file.styles.element
    ids = {(style.name_val or "").lower(): style.styleId for style in sheet.style_lst}
    default = file.styles.default(WD_STYLE_TYPE.PARAGRAPH)
    found = {"Normal": default.style_id if default else "Normal"}
    for name in (*_STYLES, TABLE):
        found[name] = ids.get(name.lower()) or name.title().replace(" ", "")
        if name.lower() not in ids:
            kind, content = (
                ("table", _TABLE_STYLE) if name == TABLE else ("paragraph", _STYLES[name].xml(found["Normal"]))
            )
            start = f'<w:style w:type="{kind}" w:styleId="{found[name]}"><w:name w:val="{name}"/>'
            sheet.extend(elements(f"{start}{content}</w:style>"))
    return found
