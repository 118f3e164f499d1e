"""The markup that python-docx has no call for, or only a slow one. All text passes through `run`."""

import re
from typing import Any
from xml.sax.saxutils import escape

from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from scorecard.values.wording import visible

_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_SPACED = '<w:t xml:space="preserve">'
KEEP_WITH_NEXT = "<w:keepNext/>"


def elements(xml: str) -> list[Any]:
    return list(parse_xml(f"<w:body {nsdecls('w')}>{xml}</w:body>"))


def printable(text: str) -> str:
    return _NOT_XML.sub("\ufffd", visible(text.replace("\r\n", "\n")))


def run(text: str, *, bold: bool = False, points: float | None = None) -> str:
    text = escape(printable(text)).replace("\n", f"</w:t><w:br/>{_SPACED}").replace("\t", f"</w:t><w:tab/>{_SPACED}")
    look = "<w:b/>" * bold + (f'<w:sz w:val="{int(points * 2)}"/>' if points else "")
    return f"<w:r>{look and f'<w:rPr>{look}</w:rPr>'}{_SPACED}{text}</w:t></w:r>"


def paragraph(style_id: str, runs: str, properties: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{escape(style_id)}"/>{properties}</w:pPr>{runs}</w:p>'


def field_start(instruction: str) -> str:
    code = f'<w:r><w:instrText xml:space="preserve"> {instruction} </w:instrText></w:r>'
    return f'<w:r><w:fldChar w:fldCharType="begin"/></w:r>{code}<w:r><w:fldChar w:fldCharType="separate"/></w:r>'


FIELD_END = '<w:r><w:fldChar w:fldCharType="end"/></w:r>'


def field(instruction: str, shown: str) -> str:
    return field_start(instruction) + run(shown) + FIELD_END
