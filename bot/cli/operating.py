"""`backup`, `restore` and `doctor`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import shared
from bot.cli.shared import Json


def backup(
    path: Annotated[
        Path | None,
        typer.Argument(help="A new file, such as site.db, or a folder. Default: TIEBACK_BACKUPS."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Save a verified copy of every project. Safe while serving."""
    from bot.operating import disk
    from bot.operating.backups import back_up
    from bot.settings import Settings

    settings = Settings()
    target = disk.destination(path, settings.backup_folder, "tieback", ".db")
    projects, size = list(back_up(settings.home, target).projects.values()), target.stat().st_size
    if as_json:
        return shared.print_json({"path": target.absolute(), "bytes": size, "projects": projects})
    return shared.tell("operating.backed_up", path=target, size=disk.megabytes(size), count=len(projects))


def restore(
    file: Annotated[Path, typer.Argument(help="A backup, or an exported project's zip.")],
    keep_access: Annotated[
        bool, typer.Option("--keep-access", help="Let in everyone that the file does, even if removed since.")
    ] = False,
    despite_damage: Annotated[
        bool, typer.Option("--despite-damage", help="Restore it although some stored files are damaged.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Go back to a backup, or open an export. The present database is kept aside."""
    from bot.operating import restoring
    from bot.settings import Settings

    done = restoring.restore(file, Settings().home, keep_access, despite_damage)
    if as_json:
        return shared.print_json(asdict(done))
    shared.tell("operating.restored", projects=", ".join(done.projects) or "–")
    if done.lacks_sealed_answers:
        shared.tell("operating.sealed")
    if done.replaced:
        shared.tell("operating.replaced", path=done.replaced)
    if done.shut_out or done.groups_unbound:
        shared.tell("operating.shut_out", names=", ".join(done.shut_out) or "–", groups=done.groups_unbound)
    return None


def doctor(
    fetch: Annotated[bool, typer.Option("--fetch", help="First download the base models.")] = False,
    as_json: Json = False,
) -> None:
    """Check tokens, models, device, disk, database and backups. Safe while serving."""
    from bot.channels.inert import inert
    from bot.operating.doctor import examine
    from bot.settings import Settings

    checks = []
    for check in examine(Settings(), fetch):
        checks.append(check)
        if not as_json:
            print(f"{check.status:<5} {check.name:<9} {inert(check.message)}", flush=True)
    passed = all(check.status != "fail" for check in checks)
    if as_json:
        shared.print_json({"ok": passed, "checks": list(map(asdict, checks))})
    raise typer.Exit(0 if passed else 1)
