"""The way in: a file's bytes, recognised by their content."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath

from engine.plans import archive
from engine.plans.limits import MEGABYTE, check
from engine.plans.model import Lookahead, ReadOptions, Schedule
from engine.plans.mpp import is_for_mpxj, read_mpp
from engine.plans.msproject import read_msproject
from engine.plans.p6_xml import read_p6_xml
from engine.plans.refusals import Ambiguity, NotAPlan
from engine.plans.sheets.cells import Sheet
from engine.plans.sheets.delimited import read_delimited
from engine.plans.sheets.plans import links_in, plan_in
from engine.plans.sheets.raw_tables import raw_tables
from engine.plans.sheets.workbook import read_workbook
from engine.plans.xer import read_xer, schedule_from
from engine.refusal import Refusal

_ZIP = b"PK\x03\x04"
_COMPOUND = b"\xd0\xcf\x11\xe0"  # the container of .xls, .mpp and .doc
_DOCUMENTS = (b"%PDF", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"OggS", b"RIFF")
_ROOT = re.compile(rb"<(?:\w+:)?(\w+)")
_DEFAULTS = ReadOptions()


class SentFile:
    """A file that several readers may want. It is unzipped and parsed once, when first asked for."""

    def __init__(self, data: bytes, name: str = "", options: ReadOptions = _DEFAULTS) -> None:
        self._data, self.name, self._options = data, name, options

    def sheets(self, quietly: bool = False) -> list[Sheet]:
        """Empty for another kind of file. With `quietly`, also for a faulty one, which `plan` reports."""
        if not isinstance(self._cells, Refusal):
            return self._cells
        if quietly or isinstance(self._cells, NotAPlan | Ambiguity):
            return []
        raise self._cells

    def plan(self, options: ReadOptions) -> Schedule | Lookahead:
        """`options` are the file's own, perhaps with more said about its layout."""
        data, name = self._content
        title, read = PurePath(name).stem, _reader_of_schedules(data, name)
        if read and options.expect == "lookahead":
            raise Refusal("files.not_a_lookahead")
        if read:
            plan: Schedule | Lookahead = read(data, options)
        elif isinstance(self._cells, Refusal):
            raise self._cells
        elif options.expect != "lookahead" and (tables := raw_tables(self._cells, options)):
            plan = schedule_from(tables, options)
        else:
            plan = plan_in(self._cells, title, options)
        return replace(plan, name=title) if isinstance(plan, Schedule) and not plan.name else plan

    @cached_property
    def _content(self) -> tuple[bytes, str]:
        return unzipped(self._data, self.name, self._options)

    @cached_property
    def _cells(self) -> list[Sheet] | Refusal:
        try:
            data, name = self._content
            return [] if _reader_of_schedules(data, name) else _read_sheets(data, self._options)
        except Refusal as refusal:
            return refusal


def read_plan(data: bytes, name: str = "", options: ReadOptions = _DEFAULTS) -> Schedule | Lookahead:
    """The schedule or look-ahead in a file. `name` names a schedule, and hints at what the file is.

    Raises `NotAPlan` for another kind of file, `Ambiguity` where `options` must say more, else `Refusal`.
    """
    return SentFile(data, name, options).plan(options)


def read_links(data: bytes) -> list[tuple[str, str]]:
    """The (task, activity id) pairs of a sheet with those two columns."""
    return links_in(SentFile(data).sheets())


def unzipped(data: bytes, name: str = "", options: ReadOptions = _DEFAULTS) -> tuple[bytes, str]:
    """The file itself, or the one that it was zipped around."""
    check("megabytes", len(data) / MEGABYTE)
    if data.startswith(_ZIP) and not archive.is_workbook(data):
        data, name = archive.unpack(data, options.member)
    if not data.strip(b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n"):
        raise Refusal("files.empty")
    return data, name


def _read_sheets(data: bytes, options: ReadOptions) -> list[Sheet]:
    """The cells of a workbook or a CSV file, whatever they mean."""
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


def _reader_of_schedules(data: bytes, name: str) -> Callable[[bytes, ReadOptions], Schedule] | None:
    opening = _opening(data)
    if opening.startswith(b"ERMHDR") and not opening.startswith((b"ERMHDR,", b"ERMHDR;")):
        return read_xer
    root = _ROOT.search(opening) if opening.startswith(b"<") else None
    if root and root[1] in (b"APIBusinessObjects", b"BusinessObjects"):
        return read_p6_xml
    if root and root[1] == b"Project" and (b"microsoft.com/project" in opening or b"<Tasks" in data):
        return read_msproject
    return (lambda data, _: read_mpp(data)) if is_for_mpxj(data, name) else None


def _opening(data: bytes) -> bytes:
    """The first characters, which are ASCII in every format, without a BOM or UTF-16's zeros."""
    return data[:8192].replace(b"\x00", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")


def _has_stream(data: bytes, name: str) -> bool:
    return f"{name}\x00".encode("utf-16-le") in data
