"""A project as one zip, which a person can read and `restore` can open."""

import re
import shutil
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from bot.channels.inert import file_name
from bot.operating import disk, tables
from engine.refusal import Refusal
from prompts.catalog import Language, say
from storage import extracts, snapshots
from storage.projects import Project
from storage.store import Store

_DATABASE = "restore/project.db"
_FILE = re.compile(r"(?:files|photos)/(\d+)-[^/]+")


class TooLarge(Exception):
    pass


def pack(store: Store, project: Project, output: BinaryIO, language: Language, limit: int = 0) -> bool:
    """Says whether sealed answers were left out. Stops with `TooLarge` past any `limit` of bytes."""
    paths, damaged = dict[int, str](), list[str]()

    def check_size() -> None:
        if limit and output.tell() > limit:
            raise TooLarge

    def add_file(number: int, name: str, is_photo: bool, content: bytes) -> None:
        damaged.extend([] if store.uploads.is_whole(number, content) else [name])
        paths[number] = f"{'photos' if is_photo else 'files'}/{number:04}-{file_name(name)}"
        archive.writestr(paths[number], content, ZIP_STORED if is_photo else ZIP_DEFLATED)
        check_size()

    with TemporaryDirectory() as scratch, ZipFile(output, "w", ZIP_DEFLATED) as archive:
        database = Path(scratch, "project.db")
        extracts.extract(store.path, project.id, database, add_file)
        if damaged := [*damaged, *snapshots.verify(database).damaged]:
            raise Refusal("operating.export_damaged", names=", ".join(damaged[:5]))
        copy = Store(database)  # so that the tables show the same moment as the files
        try:
            if not copy.projects.all():
                raise Refusal("operating.gone")
            archive.writestr("README.txt", say("operating.readme", language, name=project.name))
            for name, content in tables.workbooks(copy, project, paths, language):
                archive.writestr(name, content)
        finally:
            copy.close()
        archive.write(database, _DATABASE)
        lacks_answers = extracts.lacks_answers(database)
    check_size()
    return lacks_answers


def unpack(file: Path, target: Path) -> None:
    """Rebuilds the database, with its files, from the zip. No name in the zip is ever used as a path."""
    try:
        with ZipFile(file) as archive:
            if _DATABASE not in archive.namelist():
                raise snapshots.ForeignDatabase
            disk.require_room(target.parent, sum(member.file_size for member in archive.infolist()))
            with archive.open(_DATABASE) as packed, target.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
            snapshots.verify(target)
            names = {int(found[1]): found[0] for found in map(_FILE.fullmatch, archive.namelist()) if found}
            extracts.put_back(target, lambda upload: archive.read(names[upload]))
    except KeyError as missing:
        raise Refusal("operating.file_missing", path=file, number=missing.args[0]) from None
    except (BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise Refusal("operating.damaged", path=file, error=error) from error
