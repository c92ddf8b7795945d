"""A verified copy of the database, which holds everything that cannot be computed again."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.operating import disk
from bot.runtime.home import existing_database
from engine.refusal import Refusal
from storage import snapshots
from storage.database import NewerDatabase, StorageError, may_pass

_NAMED = 5


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns what can be wrong with a database file into refusals."""
    try:
        yield
    except NewerDatabase:
        raise Refusal("operating.newer", path=path) from None
    except snapshots.ForeignDatabase:
        raise Refusal("operating.not_ours", path=path) from None
    except StorageError as error:
        if may_pass(error):
            raise
        if snapshots.is_out_of_reach(error):
            raise Refusal("command.unreadable", path=path, error=error) from error
        raise Refusal("operating.damaged", path=path, error=error) from error


def back_up(home: Path, target: Path) -> snapshots.Contents:
    source = existing_database(home)
    if target.resolve() in snapshots.with_journals(source.resolve()):
        raise Refusal("operating.exists", path=target)
    with disk.writing(target), reading(source):
        snapshots.contents(source)
        size = snapshots.used_bytes(source)
    with disk.new_file(target) as partial, reading(source):
        disk.require_room(target.parent, size, home)
        snapshots.copy(source, partial)
        found = snapshots.verify(partial)
    if found.damaged:  # The copy is kept, since all else in it is whole.
        raise Refusal("operating.backed_up_damaged", path=target, names=named(found))
    return found


def named(found: snapshots.Contents) -> str:
    return ", ".join([*found.damaged[:_NAMED], *["…"] * (len(found.damaged) > _NAMED)])
