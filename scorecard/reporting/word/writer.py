"""Turn a document's blocks into a Word file. The same document gives the same bytes."""

from collections import Counter
from io import BytesIO
from itertools import zip_longest
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from docx.oxml.ns import qn
from docx.shared import Twips

from scorecard.reporting.charts import BinChart
from scorecard.reporting.document import (
    Block,
    Charts,
    Document,
    Equation,
    Figures,
    GridBlock,
    Note,
    Paragraph,
    TableBlock,
)
from scorecard.reporting.html.svg import to_png
from scorecard.reporting.word.markup import (
    FIELD_END,
    KEEP_WITH_NEXT,
    elements,
    field,
    field_start,
    paragraph,
    printable,
    run,
)
from scorecard.reporting.word.tables import table_of
from scorecard.reporting.word.template import Blank, open_blank
from scorecard.version import __version__

_WIDEST_FIGURE = 10_000
_AFTER_UPDATE_FIELDS = (
    "hdrShapeDefaults footnotePr endnotePr compat docVars rsids mathPr themeFontLang clrSchemeMapping"
)


def to_word(document: Document, template: Path | None = None) -> bytes:
    blank = open_blank(template)
    writer = _Writer(blank)
    writer.say("Title", run(document.title))
    writer.say("Subtitle", run(document.kind))
    writer.say("Scorecard Note", run(f"Built with scorecard {__version__}\nCard hash (SHA-256) {document.card_hash}"))
    contents_heading = writer.say("TOC Heading", run("Contents"))
    for number, section in enumerate(document.sections, start=1):
        title = section.title if blank.numbers_headings else f"{number}  {section.title}"
        writer.heading(1, title, new_page=section.new_page or number == 1)
        for topic in section.topics:
            if topic.title:
                writer.heading(2, topic.title)
            for block, after in zip_longest(topic.blocks, topic.blocks[1:]):
                writer.block(block, topic.title or section.title, introduces=isinstance(after, Charts | TableBlock))
    for entry in reversed(elements(writer.contents())):
        blank.file.element.body.insert(contents_heading + 1, entry)
    writer.say("Scorecard Cell", "")  # A body may not end in a table.
    _number_pages(blank, document)
    return _saved(blank, document)


class _Writer:
    def __init__(self, blank: Blank) -> None:
        self._blank, self._body = blank, blank.file.element.body
        self._headings: list[tuple[int, str]] = []
        self._captions, self._tables = Counter[str](), Counter[str]()

    def say(self, style: str, runs: str, properties: str = "") -> int:
        """Adds a paragraph, and gives its place."""
        if style in ("Normal", "caption") and self._body[-2].tag == qn("w:tbl"):
            properties += '<w:spacing w:before="200"/>'  # A table has no space of its own below it.
        self._add(paragraph(self._blank.styles[style], runs, properties))
        return len(self._body) - 2

    def heading(self, level: int, title: str, *, new_page: bool = False) -> None:
        self._headings.append((level, title))
        number = len(self._headings)
        marked = f'<w:bookmarkStart w:id="{9000 + number}" w:name="_Toc{number}"/>{run(title)}'
        self.say(
            f"heading {level}", f'{marked}<w:bookmarkEnd w:id="{9000 + number}"/>', "<w:pageBreakBefore/>" * new_page
        )

    def block(self, block: Block, title: str, *, introduces: bool) -> None:
        match block:
            case Paragraph(text, lead):
                runs = (run(f"{lead} ", bold=True) if lead else "") + run(text)
                self.say("Normal", runs, KEEP_WITH_NEXT * introduces)
            case Note(text, on_page):
                self.say("Scorecard Note", run(f"{text} {on_page}".strip()))
            case Equation(text):
                self.say("Scorecard Formula", run(text))
            case Charts():
                self._charts(block, KEEP_WITH_NEXT * (introduces and isinstance(block.charts[0], BinChart)))
            case Figures(figures=[]):
                pass
            case _:
                title += ", as a grid" * isinstance(block, GridBlock)
                self._tables[title] += 1
                self._caption("Table", title + f" ({self._tables[title]})" * (self._tables[title] > 1), KEEP_WITH_NEXT)
                keep = introduces and isinstance(block, TableBlock) and "bins" in block.style
                self._add(table_of(block, self._blank, keep=keep))

    def contents(self) -> str:
        """A field that already holds its entries. Only a program that lays out the pages can add their numbers."""
        entries = []
        for number, (level, title) in enumerate(self._headings, start=1):
            link = f'<w:hyperlink w:anchor="_Toc{number}">{run(title)}</w:hyperlink>'
            start = field_start('TOC \\o "1-2" \\h \\z') if number == 1 else ""
            runs = start + link + (FIELD_END if number == len(self._headings) else "")
            entries.append(paragraph(self._blank.styles[f"toc {level}"], runs))
        return "".join(entries)

    def _charts(self, block: Charts, properties: str) -> None:
        self.say("Scorecard Figure", "")
        holder, size = self._blank.file.paragraphs[-1], len(block.charts)
        for chart in block.charts:
            room = Twips(min(self._blank.width - 100, _WIDEST_FIGURE) // size)
            picture = holder.add_run().add_picture(BytesIO(to_png(chart, half=size > 1)), room)
            picture._inline.docPr.set("descr", printable(chart.title))
            picture._inline.attrib.update(dict.fromkeys(("distT", "distB", "distL", "distR"), "0"))
        self._caption("Figure", "; ".join(chart.title for chart in block.charts), properties)

    def _caption(self, kind: str, title: str, properties: str = "") -> None:
        self._captions[kind] += 1
        number = field(f"SEQ {kind} \\* ARABIC", str(self._captions[kind]))
        self.say("caption", run(f"{kind} ") + number + run(f". {title}"), properties)

    def _add(self, xml: str) -> None:
        self._body[-1].addprevious(*elements(xml))


def _number_pages(blank: Blank, document: Document) -> None:
    """Below the template's own footer, unless that or its header has a page number."""
    page = blank.file.sections[0]
    own = [part._element for part in (page.header, page.footer) if not part.is_linked_to_previous]
    codes = (code for part in own for code in part.xpath(".//w:instrText/text() | .//w:fldSimple/@w:instr"))
    if any("PAGE" in code.upper().split() for code in codes):
        return
    runs = run(f"Card {document.card_hash[:12]}  ·  Page ") + field("PAGE", "1") + run(" of ") + field("NUMPAGES", "1")
    page.footer._element.extend(elements(paragraph(blank.styles["footer"], runs, '<w:jc w:val="right"/>')))


def _saved(blank: Blank, document: Document) -> bytes:
    settings, properties = blank.file.settings.element, blank.file.core_properties
    for asked in settings.findall(qn("w:updateFields")):
        settings.remove(asked)
    later = (n for n, one in enumerate(settings) if one.tag.split("}")[-1] in _AFTER_UPDATE_FIELDS.split())
    settings.insert(next(later, len(settings)), *elements('<w:updateFields w:val="true"/>'))
    properties._element.clear()
    properties.title, properties.author = printable(document.title)[:255], "scorecard"
    stamped, plain = BytesIO(), BytesIO()
    blank.file.save(stamped)
    with ZipFile(stamped) as source, ZipFile(plain, "w") as target:
        for name in source.namelist():
            entry = ZipInfo(name)  # Dated 1980, the start of time for zip files.
            entry.create_system = 0
            target.writestr(entry, source.read(name), ZIP_DEFLATED)
    return plain.getvalue()
