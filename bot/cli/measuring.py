"""`evaluate` and `bench`: how well and how fast the models work."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import shared
from bot.cli.shared import Encoding, Json, ProjectName
from engine.matching.model import PIPELINES
from engine.refusal import Refusal

evaluate = typer.Typer(help="Measure a model on labelled cases.", no_args_is_help=True)


@evaluate.command("links")
def evaluate_links(
    schedule: Path,
    links: Annotated[Path, typer.Argument(help="A CSV of task,activity_id.")],
    pipeline: Annotated[
        list[str] | None, typer.Option(help="Only these, or `default`. May be repeated.")
    ] = None,
    tasks: Annotated[
        int | None, typer.Option(min=5, help="A sample of this many, as GPT-2 alone is slow.")
    ] = None,
    encoding: Encoding = None,
    project: ProjectName = None,
    as_json: Json = False,
) -> None:
    """The paper's tables for a schedule and its confirmed links, five-fold."""
    from random import Random

    names = pipeline or ["default", *PIPELINES]
    if unknown := [name for name in names if name not in ("default", *PIPELINES)]:
        raise Refusal("command.unknown_pipeline", name=unknown[0], names=", ".join(PIPELINES))
    master = shared.read_schedule(schedule, encoding=encoding, project=project)
    examples = shared.read_examples(links, master)
    from engine.matching import evaluation
    from engine.matching.paper import Paper

    shared.log_progress()
    cases = evaluation.cases_of(examples)
    cases = Random(0).sample(cases, min(tasks or len(cases), len(cases)))
    if len(cases) < evaluation.FOLDS:
        raise Refusal("training.too_few", count=len(cases), fewest=evaluation.FOLDS)
    rows = evaluation.default_rows(*shared.indexed(master), cases) if "default" in names else []
    paper, counts = Paper(shared.model_store(), master.activities), []
    for name in (name for name in PIPELINES if name in names):
        row, by_count = evaluation.paper_rows(paper, cases, name)
        rows.append(row)
        counts += by_count
    pairwise = evaluation.pairwise(paper, cases) if any("transformer" in name for name in names) else {}
    if as_json:
        tables = {"pipelines": list(map(asdict, rows)), "candidate_counts": list(map(asdict, counts))}
        return shared.print_json(
            {"tasks": len(cases), "pairwise": {k: asdict(v) for k, v in pairwise.items()}, **tables}
        )
    print(f"{len(cases)} tasks, {len(master.activities)} activities. Each cell is precision / recall / F1.\n")
    paces = ((row.name, row.top1, row.top5, row.ms_per_task_per_activity) for row in rows)
    shared.print_table(("Pipeline", "Top-1", "Top-5", "ms per task per activity"), paces)
    if counts:
        shared.print_table(
            ("\nCandidates", "Top-1", "Top-5"), ((row.name, row.top1, row.top5) for row in counts)
        )
    return shared.print_table(("\nPairs", "GPT-2"), pairwise.items()) if pairwise else None


def bench(
    schedule: Annotated[
        Path | None, typer.Argument(help="By default, a synthetic one of 4,217 activities.")
    ] = None,
    only: Annotated[list[str] | None, typer.Option(help="A part, as `grid`. May be repeated.")] = None,
    as_json: Json = False,
) -> None:
    """Time each feature on this machine, beside a plain baseline."""
    master = shared.read_schedule(schedule) if schedule else None
    from engine.benchmarks import forecasting
    from engine.benchmarks.reading import reading
    from engine.benchmarks.speed import Bench

    shared.log_progress()
    store = shared.model_store()
    timed = Bench(store, master.activities if master else ())
    parts: dict[str, Callable[[], dict[str, float]]] = {
        "matching": timed.matching,
        "indexing": timed.indexing,
        "suggesting": timed.suggesting,
        "grid": timed.grid,
        "voice": timed.voice,
        "reading": lambda: reading(store),
        "forecast": lambda: (
            forecasting.scaling() | (forecasting.beside_mpxj(schedule, master) if schedule and master else {})
        ),
    }
    if unknown := set(only or ()) - parts.keys():
        raise typer.BadParameter(f"{min(unknown)} is none of {', '.join(parts)}", param_hint="--only")
    figures = {"device": str(store.device)} | {
        name: round(value, 2) for part in only or parts for name, value in parts[part]().items()
    }
    if as_json:
        return shared.print_json(figures)
    return shared.print_table(
        ("Measure", "Value"), ((name.replace("_", " "), value) for name, value in figures.items())
    )
