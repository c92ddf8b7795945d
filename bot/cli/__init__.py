"""The `tieback` command. Each subcommand imports what it needs when it runs, so `--help` is quick."""

import os
import sys
from typing import Annotated

import typer

from bot.cli import (
    forecasting,
    grids,
    matching,
    measuring,
    operating,
    projects,
    reading,
    running,
    shared,
    training,
)
from engine.refusal import Refusal

app = typer.Typer(
    help="Ties field work back to the master schedule, and a design brief to weighted objectives.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (running.serve, running.chat, matching.inspect, matching.match, matching.suggest):
    app.command()(command)
app.command()(forecasting.forecast)
app.command()(reading.read)
app.command()(grids.grid)
app.command()(measuring.bench)
for operation in (operating.backup, operating.restore, operating.doctor):
    app.command()(operation)
app.add_typer(projects.project, name="project")
measuring.evaluate.command("grid")(grids.evaluate_grid)
training.base.command("grid")(grids.train_grid)
app.add_typer(measuring.evaluate, name="evaluate")
app.add_typer(training.train, name="train")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("tieback"))
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", help="Print the release.", callback=_show_version)] = False,
) -> None:
    pass


def main() -> None:
    # NumPy's idle threads spin on the cores that torch needs, which triples the time of a match.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app()
    except Refusal as refusal:
        sys.exit(shared.one_line(refusal))
