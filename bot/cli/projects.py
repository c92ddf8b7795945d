"""`project list`, `project export` and `project delete`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli import shared
from bot.cli.shared import Json
from engine.refusal import Refusal
from prompts.catalog import say

if TYPE_CHECKING:
    from storage.projects import Project
    from storage.store import Store

project = typer.Typer(help="List projects, or export or delete one whole.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(help="Its name, or its number in `project list`.")]


def _named(store: "Store", name: str) -> "Project":
    projects = store.projects.all()
    named = [each for each in projects if each.name.casefold() == name.strip().casefold()]
    if len(named := named or [each for each in projects if str(each.id) == name]) != 1:
        names = ", ".join(f"{each.name} ({each.id})" for each in projects)
        raise Refusal("operating.which_project", names=names or "–")
    return named[0]


@project.command("list")
def list_(as_json: Json = False) -> None:
    """Each project, and how much it holds."""
    from bot.operating.disk import megabytes

    store = shared.existing_store()
    sizes = {each: store.records.size(each.id) for each in store.projects.all()}
    if as_json:
        return shared.print_json({"projects": [asdict(each) | asdict(size) for each, size in sizes.items()]})
    rows = [
        (
            each.id,
            each.name,
            each.timezone,
            size.members,
            size.changes,
            size.files,
            megabytes(size.file_bytes),
        )
        for each, size in sizes.items()
    ]
    return shared.print_table(say("operating.list_headings").split("|"), rows)


@project.command()
def export(
    name: Name,
    path: Annotated[
        Path | None, typer.Argument(help="A new file, such as site.zip, or a folder. Default: this folder.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Write one zip of its files, photos and tables, which `restore` can open too."""
    from bot.channels.inert import file_name
    from bot.operating import archives, disk

    chosen = _named(store := shared.existing_store(), name)
    target = disk.destination(path, Path(), file_name(chosen.name), ".zip")
    with disk.new_file(target) as partial, partial.open("wb") as output:
        disk.require_room(target.parent, store.records.size(chosen.id).file_bytes, store.path.parent)
        sealed = archives.pack(store, chosen, output, "en")
    size = target.stat().st_size
    if as_json:
        about = {"project": chosen.name, "path": target.absolute(), "bytes": size}
        return shared.print_json(about | {"lacks_sealed_answers": sealed})
    if sealed:
        shared.tell("operating.sealed")
    return shared.tell("operating.exported", name=chosen.name, path=target, size=disk.megabytes(size))


@project.command()
def delete(
    name: Name,
    confirm: Annotated[str, typer.Option(help="The project's name again, in place of being asked.")] = "",
    as_json: Json = False,
) -> None:
    """Delete it for good. Earlier backups still hold it."""
    from bot.operating import deleting, disk
    from bot.runtime.home import existing_database, only_one
    from bot.runtime.workshop import Workshop
    from bot.settings import Settings

    settings = Settings()
    with only_one("project", existing_database(settings.home).parent):
        chosen = _named(store := shared.existing_store(), name)
        if not confirm and sys.stdin.isatty() and not as_json:
            shared.tell("operating.delete_warning", name=chosen.name, **asdict(store.records.size(chosen.id)))
            confirm = typer.prompt(say("operating.type_the_name"), default="", show_default=False)
        if confirm.strip().casefold() != chosen.name.casefold():
            raise Refusal("operating.not_confirmed", name=chosen.name)
        with disk.writing(store.path), store.transaction():
            deleting.delete(store, chosen.id)
        wiped = deleting.sweep(store, Workshop(store, settings.model_store()))
    if as_json:
        return shared.print_json({"deleted": chosen.name, "wiped": wiped})
    shared.tell("operating.deleted")
    return None if wiped else shared.tell("operating.not_wiped")
