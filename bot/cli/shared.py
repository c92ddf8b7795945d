"""What the subcommands share: options, reading plans, and printing."""

import json
import logging
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from engine.refusal import Refusal
from prompts.catalog import say

if TYPE_CHECKING:
    from collections.abc import Callable

    from engine.matching.index import ScheduleIndex
    from engine.matching.matcher import Matcher
    from engine.matching.model import Example
    from engine.models.store import ModelStore
    from engine.plans.model import Lookahead, Schedule
    from storage.store import Store

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Encoding = Annotated[str | None, typer.Option(help="The file's code page, such as cp1251.")]
ProjectName = Annotated[
    str | None, typer.Option("--project", help="Which project of a file that holds several.")
]
DateOrder = Annotated[
    Literal["day_first", "month_first"] | None, typer.Option(help="Where the dates do not tell.")
]
DecimalMark = Annotated[Literal["comma", "point"] | None, typer.Option(help="Where the numbers do not tell.")]
PercentScale = Annotated[
    Literal["fractions", "percents"] | None, typer.Option(help="Where a percent column has only 1 and 0.")
]
Sheet = Annotated[str | None, typer.Option(help="Which sheet of a workbook.")]
TaskColumn = Annotated[str | None, typer.Option(help="The heading or letter of the column of tasks.")]
Member = Annotated[str | None, typer.Option(help="Which file of a zip.")]
Pipeline = Annotated[str | None, typer.Option(help="One of the paper's six, such as distance+transformer.")]


def model_store() -> "ModelStore":
    from bot.settings import Settings

    return Settings().model_store()


def existing_store() -> "Store":
    from bot.runtime.home import existing_database, open_store
    from bot.settings import Settings

    return open_store(existing_database(Settings().home).parent)


def log_progress() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("engine").setLevel(logging.INFO)


def read(path: Path, **options: Any) -> "Schedule | Lookahead":
    from bot.channels.terminal import read_file
    from engine.plans.model import ReadOptions
    from engine.plans.reading import read_plan
    from engine.plans.refusals import Ambiguity

    try:
        return read_plan(read_file(path).content, path.name, ReadOptions(**options))
    except Ambiguity as doubt:
        raise Refusal("command.ambiguous", doubt=doubt, option=doubt.field.replace("_", "-")) from doubt


def read_schedule(path: Path, **options: Any) -> "Schedule":
    from engine.plans.model import Schedule

    if not isinstance(plan := read(path, expect="schedule", **options), Schedule):
        raise Refusal("command.not_a_schedule", path=path)
    return plan


def read_examples(path: Path, schedule: "Schedule") -> list["Example"]:
    """From a CSV of `task,activity_id`."""
    from bot.channels.terminal import read_file
    from engine.matching.model import Example
    from engine.plans.reading import read_links

    keys = {activity.id.casefold(): activity.key for activity in schedule.activities}
    links = read_links(read_file(path).content)
    if unknown := [cited for _, cited in links if cited.casefold() not in keys]:
        raise Refusal("command.unknown_id", id=unknown[0], path=path)
    return [Example(task, keys[cited.casefold()]) for task, cited in links]


@contextmanager
def progress_bar(label: str) -> Iterator["Callable[[float], None]"]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as progress:
        bar = progress.add_task(label, total=1)
        yield lambda share: progress.update(bar, completed=share)


def indexed(schedule: "Schedule") -> tuple["Matcher", "ScheduleIndex"]:
    import hashlib

    from engine.matching.matcher import Matcher

    cache = hashlib.sha256(f"{schedule.name} {schedule.activities[0].name}".encode()).hexdigest()[:12]
    with progress_bar("Indexing") as on_progress:
        matcher = Matcher.load(model_store())
        return matcher, matcher.index(schedule.activities, f"file-{cache}", on_progress)


def tell(key: str, /, **values: object) -> None:
    from bot.channels.inert import inert

    print(inert(say(key, **values)))


def one_line(refusal: Refusal) -> str:
    from bot.channels.inert import inert

    return " ".join(inert(str(refusal)).split())


def print_warnings(warnings: Iterable[str]) -> None:
    from bot.channels.inert import inert

    for each in warnings:
        print(f"⚠ {inert(each)}")


def print_json(value: dict[str, Any]) -> None:
    print(json.dumps(value, default=str))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from bot.channels.inert import inert

    table = Table(*headings, title=title or None, box=None, title_justify="left", pad_edge=False)
    for row in rows:
        table.add_row(*(Text(inert("" if cell is None else str(cell))) for cell in row))
    Console(width=None if sys.stdout.isatty() else 160).print(table)
