"""`inspect`, `match` and `suggest`: the engine on files, storing nothing."""

from functools import cache
from pathlib import Path
from typing import Annotated, Any

import typer

from bot.cli import shared
from bot.cli.shared import (
    DateOrder,
    DecimalMark,
    Encoding,
    Json,
    Member,
    PercentScale,
    Pipeline,
    ProjectName,
    Sheet,
    TaskColumn,
)
from engine.refusal import Refusal
from engine.suggesting.model import NoSteps, Wanted

Links = Annotated[Path | None, typer.Option(help="A CSV of task,activity_id already confirmed.")]


def inspect(
    file: Path,
    encoding: Encoding = None,
    project: ProjectName = None,
    date_order: DateOrder = None,
    decimal_mark: DecimalMark = None,
    percent_scale: PercentScale = None,
    sheet: Sheet = None,
    task_column: TaskColumn = None,
    member: Member = None,
    as_json: Json = False,
) -> None:
    """Show what Tieback reads in a schedule or a look-ahead."""
    from pydantic import TypeAdapter

    from bot.channels.inert import inert
    from bot.conversation.display import summary
    from engine.plans.model import Schedule
    from engine.plans.omissions import told

    spelling = {"date_order": date_order, "decimal_mark": decimal_mark, "percent_scale": percent_scale}
    layout = {"sheet": sheet, "task_column": task_column, "member": member}
    plan = shared.read(file, encoding=encoding, project=project, **spelling, **layout)
    if as_json:
        read = TypeAdapter(type(plan)).dump_python(plan, mode="json")
        shared.print_json(read | {"warnings": told(plan.warnings, "en")})
    elif isinstance(plan, Schedule):
        print(inert(summary(plan, "en")))
    else:
        rows = (
            (t.row, t.text, " › ".join(t.context), t.start, t.finish, t.percent, "hidden" * t.hidden)
            for t in plan.tasks
        )
        shared.print_table(("Row", "Task", "Context", "Start", "Finish", "%", ""), rows)
        shared.print_warnings(told(plan.warnings, "en"))


def match(
    schedule: Path,
    lookahead: Path,
    links: Links = None,
    pipeline: Pipeline = None,
    encoding: Encoding = None,
    project: ProjectName = None,
    date_order: DateOrder = None,
    decimal_mark: DecimalMark = None,
    percent_scale: PercentScale = None,
    sheet: Sheet = None,
    task_column: TaskColumn = None,
    as_json: Json = False,
) -> None:
    """Rank the schedule's activities for every task of a look-ahead."""
    from engine.matching.model import PIPELINES, queries_of
    from engine.plans.model import Lookahead
    from engine.plans.omissions import told

    if pipeline not in (None, "default", *PIPELINES):
        raise Refusal("command.unknown_pipeline", name=pipeline, names=", ".join(PIPELINES))
    spelling = {"date_order": date_order, "decimal_mark": decimal_mark, "percent_scale": percent_scale}
    master = shared.read_schedule(schedule, encoding=encoding, project=project, **spelling)
    plan = shared.read(lookahead, expect="lookahead", sheet=sheet, task_column=task_column, **spelling)
    if not isinstance(plan, Lookahead):
        raise Refusal("command.not_a_lookahead", path=lookahead)
    examples, queries = shared.read_examples(links, master) if links else [], queries_of(plan, master)
    if pipeline in PIPELINES:
        from engine.matching.paper import Paper

        matches = Paper(shared.model_store(), master.activities).match(queries, pipeline, examples)
    else:
        matcher, index = shared.indexed(master)
        matches = matcher.match(index, queries, examples)
    tasks = [
        {
            "text": task.text,
            "row": task.row,
            "verdict": found.verdict,
            "percent": task.percent if found.percent is None else found.percent,
            "none_probability": round(found.none_probability, 4),
            "candidates": [
                {
                    "id": c.activity.id,
                    "name": c.activity.name,
                    "wbs": c.activity.wbs,
                    "probability": round(c.probability, 4),
                }
                for c in found.candidates
            ],
        }
        for task, found in zip(plan.tasks, matches, strict=True)
    ]
    warnings = told((*master.warnings, *plan.warnings), "en")
    if as_json:
        return shared.print_json({"tasks": tasks, "warnings": warnings})
    shared.print_warnings(warnings)
    rows = (
        (
            *(("", "") if rank else (task.text, found.verdict)),
            c.activity.id,
            c.activity.name,
            f"{c.probability:.0%}",
        )
        for task, found in zip(plan.tasks, matches, strict=True)
        for rank, c in enumerate(found.candidates)
    )
    return shared.print_table(("Task", "Verdict", "Id", "Activity", "Chance"), rows)


def suggest(
    schedule: Path,
    ids: Annotated[list[str], typer.Argument(metavar="ID...")],
    links: Links = None,
    seed: int = 0,
    encoding: Encoding = None,
    project: ProjectName = None,
    date_order: DateOrder = None,
    decimal_mark: DecimalMark = None,
    percent_scale: PercentScale = None,
    as_json: Json = False,
) -> None:
    """Draft look-ahead tasks for some activities."""
    spelling = {"date_order": date_order, "decimal_mark": decimal_mark, "percent_scale": percent_scale}
    master = shared.read_schedule(schedule, encoding=encoding, project=project, **spelling)
    by_id = {activity.id.casefold(): activity for activity in master.activities}
    if unknown := [each for each in ids if each.casefold() not in by_id]:
        raise Refusal("command.unknown_id", id=unknown[0], path=schedule)
    from engine.language.reader import Reader
    from engine.language.tagger import Tagger
    from engine.suggesting.suggester import Suggester

    (matcher, index), examples = shared.indexed(master), shared.read_examples(links, master) if links else []
    reader = cache(lambda: Reader(Tagger.load(matcher.store)))
    suggester, asked = (
        Suggester(matcher, reader, index, examples, seed),
        [by_id[each.casefold()] for each in ids],
    )
    found: list[dict[str, Any]] = [{"id": a.id, "name": a.name, "tasks": [], "note": None} for a in asked]
    wanted = {}
    for number, each in enumerate(map(Wanted.as_scheduled, asked)):
        try:
            suggester.check(each)
            wanted[number] = each
        except NoSteps as refusal:
            found[number]["note"] = str(refusal)
    for number, tasks in zip(wanted, suggester.suggest(list(wanted.values())), strict=True):
        found[number]["tasks"] = [each.text for each in tasks]
    if as_json:
        return shared.print_json({"activities": found})
    rows = ((each["id"], each["name"], "\n".join(each["tasks"]) or each["note"] or "–") for each in found)
    return shared.print_table(("Id", "Activity", "Tasks"), rows)
