"""Zip files: a workbook is one, and so is a schedule packed to fit a chat's size limit."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from engine.plans.limits import MEGABYTE, check
from engine.plans.mpp import SUFFIXES
from engine.plans.refusals import Ambiguity, NotAPlan
from engine.refusal import Refusal

_PLANS = {
    ".xer",
    ".xml",
    ".mpp",
    ".mpx",
    ".xlsx",
    ".xlsm",
    ".xlsb",
    ".xls",
    ".ods",
    ".csv",
    ".tsv",
    *SUFFIXES,
}


def is_document(data: bytes) -> bool:
    with _opened(data) as archive:
        return any(name.startswith("word/document") for name in archive.namelist())


def is_workbook(data: bytes) -> bool:
    with _opened(data) as archive:
        _check_members(archive)
        names = set(archive.namelist())
        if "mimetype" in names:
            return b"spreadsheet" in _read(archive, "mimetype")
        return bool(names & {"xl/workbook.xml", "xl/workbook.bin"})


def unpack(data: bytes, wanted: str | None) -> tuple[bytes, str]:
    """The plan inside, and its name."""
    with _opened(data) as archive:
        _check_members(archive)
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            raise NotAPlan  # a document or a presentation
        files = [
            name
            for name in archive.namelist()
            if not name.endswith("/") and not PurePosixPath(name).name.startswith((".", "~$"))
        ]
        plans = [name for name in files if PurePosixPath(name).suffix.lower() in _PLANS]
        if not plans and len(files) != 1:
            raise NotAPlan
        if len(plans) > 1 and wanted not in plans:
            raise Ambiguity("member", plans)
        name = wanted if wanted in plans else (plans or files)[0]
        return _read(archive, name), PurePosixPath(name).name


def _check_members(archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    check("unzipped", sum(member.file_size for member in members) / MEGABYTE)
    if any(member.flag_bits & 1 for member in members):
        raise Refusal("files.password")
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise Refusal("files.zip_method")


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as member:
        # Asking for the stated size bounds the memory even where that size is a lie.
        return member.read(archive.getinfo(name).file_size + 1)


@contextmanager
def _opened(data: bytes) -> Iterator[zipfile.ZipFile]:
    check("members", data.count(b"PK\x01\x02"))
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError):
        raise Refusal("files.damaged") from None
