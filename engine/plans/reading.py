"""The way in: a file's bytes, recognised by their content."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath

from engine.plans import archive
from engine.plans.limits import MEGABYTE, check
from engine.plans.model import Lookahead, ReadOptions, Schedule
from engine.plans.mpp import read_mpp
from engine.plans.msproject import read_msproject
from engine.plans.p6_xml import read_p6_xml
from engine.plans.refusals import NotAPlan
from engine.plans.sheets.cells import Sheet
from engine.plans.sheets.delimited import read_delimited
from engine.plans.sheets.plans import links_in, plan_in
from engine.plans.sheets.workbook import read_workbook
from engine.plans.xer import read_xer
from engine.refusal import Refusal

_ZIP = b"PK\x03\x04"
_COMPOUND = b"\xd0\xcf\x11\xe0"  # the container of .xls, .mpp and .doc
_DOCUMENTS = (b"%PDF", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"OggS", b"RIFF")
_ROOT = re.compile(rb"<(?:\w+:)?(\w+)")
_DEFAULTS = ReadOptions()


def read_plan(data: bytes, name: str = "", options: ReadOptions = _DEFAULTS) -> Schedule | Lookahead:
    """The schedule or look-ahead in a file. `name` only names a schedule and hints at what a sheet is for.

    Raises `NotAPlan` for another kind of file, `Ambiguity` where `options` must say more, else `Refusal`.
    """
    data, name = unzipped(data, name, options)
    title = PurePath(name).stem
    read = _reader_of_schedules(data)
    if read and options.expect == "lookahead":
        raise Refusal("files.not_a_lookahead")
    plan = read(data, options) if read else plan_in(read_sheets(data, options), title, options)
    return replace(plan, name=title) if isinstance(plan, Schedule) and not plan.name else plan


def read_links(data: bytes) -> list[tuple[str, str]]:
    """The (task, activity id) pairs of a sheet with those two columns."""
    return links_in(read_sheets(unzipped(data)[0]))


def unzipped(data: bytes, name: str = "", options: ReadOptions = _DEFAULTS) -> tuple[bytes, str]:
    """The file itself, or the one that it was zipped around."""
    check("megabytes", len(data) / MEGABYTE)
    if data.startswith(_ZIP) and not archive.is_workbook(data):
        data, name = archive.unpack(data, options.member)
    _refuse_empty(data)
    return data, name


def _refuse_empty(data: bytes) -> None:
    if not data.strip(b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n"):
        raise Refusal("files.empty")


def read_sheets(data: bytes, options: ReadOptions = _DEFAULTS) -> list[Sheet]:
    """The cells of a workbook or a CSV file, whatever they mean."""
    check("megabytes", len(data) / MEGABYTE)
    _refuse_empty(data)
    if data.startswith(_ZIP):
        if archive.is_workbook(data):
            return read_workbook(data)
    elif data.startswith(_COMPOUND):
        if _has_stream(data, "EncryptedPackage"):
            raise Refusal("files.password")
        if (_has_stream(data, "Workbook") or _has_stream(data, "Book")) and not _has_stream(
            data, "WordDocument"
        ):
            return read_workbook(data)
    elif not data.startswith(_DOCUMENTS) and not _opening(data).startswith((b"<?", b"<!", b"<html", b"{")):
        return [read_delimited(data, options)]
    raise NotAPlan


def _reader_of_schedules(data: bytes) -> Callable[[bytes, ReadOptions], Schedule] | None:
    opening = _opening(data)
    if opening.startswith(b"ERMHDR"):
        return read_xer
    if re.match(rb"MPX[,;]", opening) or (data.startswith(_COMPOUND) and b"MSProject.MP" in data):
        return lambda data, _: read_mpp(data)
    root = _ROOT.search(opening) if opening.startswith(b"<") else None
    if root and root[1] in (b"APIBusinessObjects", b"BusinessObjects"):
        return read_p6_xml
    if root and root[1] == b"Project" and (b"microsoft.com/project" in opening or b"<Tasks" in data):
        return read_msproject
    return None


def _opening(data: bytes) -> bytes:
    """The first characters, which are ASCII in every format, without a BOM or UTF-16's zeros."""
    return data[:8192].replace(b"\x00", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")


def _has_stream(data: bytes, name: str) -> bool:
    return f"{name}\x00".encode("utf-16-le") in data
