"""Telling the files that scorecard wrote from the user's, so that only the former are replaced or removed.

A report's folder keeps a record of each file's checksum. Where there is none, the content has to tell.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from scorecard.errors import OutputError
from scorecard.io.output import Content, exists, locked, write_files
from scorecard.values.wording import listed

RECORD = ".scorecard-files"
_INTRODUCTION = "# The files that scorecard wrote here. It replaces or removes only these, and only while unedited.\n"
_BUILD_TIME = re.compile(rb'<p class="lineage">Built [0-9: -]+ UTC with scorecard ')
_CARD = re.compile(rb'\{\s*"format_version": \d+,\s*"hash": "')
# How the tables of release 0.1.0 start, whose folders have no record.
_UNRECORDED_TABLE = re.compile(
    rb"characteristic,(bin,kind|par_points|status,(reason|spread_a)|(sample|period),(psi|bin)|override,reason"
    rb"|times_chosen|blank_share)|sample,(rows,bads,auc|score_from|bad_rate,mean_pd|grades?,|cutoff,approval_rate)"
    rb"|term,estimate,std_error|rows,log_likelihood|iteration,log_likelihood|severity,topic,characteristic"
    rb"|period,rows,(bads,bad_rate,mean_pd|mean_score)|segment,sample,rows,bads,bad_rate|rule,sample,cutoff"
    rb"|setting,(strength,chosen|value\r?\n)|fold,gini,characteristics|card,sample,rows|step,rows,bads"
    rb"|value,meaning,rows|column,role,type|item,value\r?\n|score_from,score_to,rows|reference_sample,"
    rb"|side,name,(card_hash|rows)|auc_a,auc_b|approval_rate,cutoff_a|fifth_a,|shift_from,"
)


def replace_own_files(
    folder: Path, page: Path, files: Mapping[Path, bytes | None], also: Mapping[Path, Content]
) -> None:
    """Write a report's `files` over earlier ones, and refuse to touch any other. The caller vouches for `also`."""
    with locked(folder / "folder", called=folder):
        refuse_other_reports(folder, page.name)
        names = {path: path.relative_to(folder).as_posix() for path in files}
        there = {path: content for path in files if (content := _read(path))}
        lines = {path: _line(names[path], content) for path, content in there.items()}
        record = set(_read(folder / RECORD).decode(errors="replace").splitlines())
        if record:
            # A card carries its own hash, and one that was edited no longer loads.
            own = {path for path, content in there.items() if lines[path] in record or _CARD.match(content)}
        else:
            own = _own_by_content(there, files)
        refuse_users_files([path for path in there if path not in own and files[path] not in (None, there[path])])

        files = {path: new for path, new in files.items() if new is not None or path in own}
        new_lines = {_line(names[path], new) for path, new in files.items() if new is not None}
        # The record goes first, and covers the old files too until all are swapped, so it is true after a kill.
        both = new_lines | {lines[path] for path in own}
        write_files({folder / RECORD: _record(both), **files, **also})
        if both != new_lines:
            write_files({folder / RECORD: _record(new_lines)})


def refuse_other_reports(folder: Path, page: str) -> None:
    for other in sorted({"report.html", "monitor.html", "compare.html", "alternatives.html", "history.html"} - {page}):
        if exists(folder / "tables") and _BUILD_TIME.search(_read(folder / other)):
            raise OutputError(f"{folder} holds {other}, whose tables this would replace. Choose another folder.")


def refuse_users_files(paths: Sequence[Path]) -> None:
    if paths:
        verb, it = ("was", "it") if len(paths) == 1 else ("were", "them")
        raise OutputError(
            f"This run would replace {listed([str(path) for path in paths])}, which {verb} not written by scorecard, "
            f"or {verb} changed since. Move or delete {it}, or choose another output path. Nothing was written."
        )


def refuse_unless_card(path: Path) -> None:
    """For a scorecard.json of which the user named only the folder."""
    refuse_users_files([path] if (content := _read(path)) and not _CARD.match(content) else [])


def _own_by_content(there: Mapping[Path, bytes], new: Mapping[Path, bytes | None]) -> set[Path]:
    signed = {
        path
        for path, content in there.items()
        if (path.suffix == ".html" and _BUILD_TIME.search(content))
        or (path.suffix == ".json" and _CARD.match(content))
        or (path.suffix == ".xlsx" and _is_workbook_as_written(path))
    }
    # A header alone proves too little: a table counts only beside the rest of a report.
    return signed | {
        path
        for path, content in there.items()
        if signed
        and path.suffix == ".csv"
        and (_UNRECORDED_TABLE.match(content) or content.splitlines()[:1] == (new[path] or b"").splitlines()[:1])
    }


def _is_workbook_as_written(path: Path) -> bool:
    try:
        with ZipFile(path) as workbook:
            properties = workbook.read("docProps/core.xml")
    except (BadZipFile, KeyError):
        return False
    # Ours have no time stamp, and a spreadsheet that saves one adds it.
    return b">scorecard</dc:creator>" in properties and b"<dcterms:modified" not in properties


def _read(path: Path) -> bytes:
    """Empty where there is nothing to lose."""
    try:
        return path.read_bytes() if exists(path) and path.is_file() else b""
    except OSError as error:
        raise OutputError(f"Cannot read {path}, to see whether it may be replaced: {error.strerror}.") from None


def _line(name: str, content: bytes) -> str:
    # Neither the build time nor the line ends, which Git may convert, count as a change.
    lasting = _BUILD_TIME.sub(b"", content).replace(b"\r\n", b"\n")
    return f"{name} {hashlib.sha256(lasting).hexdigest()[:16]}"


def _record(lines: set[str]) -> bytes:
    return (_INTRODUCTION + "".join(f"{line}\n" for line in sorted(lines))).encode()
