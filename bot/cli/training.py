"""`train base` and `train project`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli import shared
from bot.cli.shared import Json
from engine.refusal import Refusal
from prompts.catalog import say

train = typer.Typer(help="Rebuild shipped weights, or fine-tune on a project.", no_args_is_help=True)
base = typer.Typer(
    help="Rebuild one of the shipped models, seeded. A stopped run resumes.", no_args_is_help=True
)
train.add_typer(base, name="base")

Output = Annotated[
    Path | None, typer.Option(help="The folder to write to. By default, the installed weights are replaced.")
]
Steps = Annotated[int | None, typer.Option(min=1, help="By default, as many as the shipped weights had.")]


def _file(folder: Path | None, name: str) -> Path:
    from engine.models.adapters import SHIPPED

    shared.log_progress()
    (folder or SHIPPED).mkdir(parents=True, exist_ok=True)
    return (folder or SHIPPED) / f"{name}.safetensors"


@base.command()
def encoder(output: Output = None, steps: Steps = None, seed: int = 0) -> None:
    """The matcher's sentence encoder. Rebuild the ranker and the scope judge after it."""
    from engine.training.encoder import STEPS, train_encoder

    train_encoder(shared.model_store(), _file(output, "encoder"), steps or STEPS, seed)


@base.command()
def ranker(output: Output = None, projects: Steps = None, seed: int = 0) -> None:
    """The matcher's last stage, on synthetic projects."""
    from engine.training.ranker import PROJECTS, rebuild

    _file(output, "ranker").write_bytes(rebuild(shared.model_store(), projects or PROJECTS, seed).to_bytes())


@base.command()
def scope(output: Output = None, seed: int = 0) -> None:
    """The judge of whole activity or part. Rebuild it after the encoder and the reader."""
    from engine.language.reader import Reader
    from engine.language.tagger import Tagger
    from engine.matching.matcher import Matcher
    from engine.training.scope import train_scope
    from engine.training.scope_pairs import examples, written

    file, matcher = _file(output, "scope"), Matcher.load(shared.model_store())
    file.write_bytes(
        train_scope(
            matcher.encoder, matcher.lumps, examples(written(Reader(Tagger.load(matcher.store))), seed)
        )
    )


@base.command()
def reader(output: Output = None, steps: Steps = None, seed: int = 0) -> None:
    """The reader of field messages."""
    from engine.training.reader import STEPS, train_reader

    train_reader(shared.model_store(), _file(output, "reader"), steps or STEPS, seed)


@base.command()
def gpt2(output: Output = None, steps: Steps = None, seed: int = 0) -> None:
    """GPT-2 with both heads, for suggestions and the paper's pipelines."""
    from engine.training.gpt2 import STEPS, train_gpt2

    train_gpt2(shared.model_store(), _file(output, "gpt2"), steps or STEPS, seed)


@train.command()
def project(
    name: Annotated[str | None, typer.Argument(help="Needed if there are several.")] = None,
    as_json: Json = False,
) -> None:
    """Fine-tune the matcher on a project's links, and keep the result if it wins on links held aside."""
    from bot.runtime.home import open_store
    from bot.runtime.workshop import RANKER, Workshop
    from bot.settings import Settings

    settings = Settings()
    store = open_store(settings.home)
    projects = store.projects.all()
    named = [each for each in projects if name is None or each.name.casefold() == name.casefold()]
    if len(named) != 1:
        raise Refusal("training.which_project", names=", ".join(each.name for each in projects) or "–")
    workshop = Workshop(store, settings.model_store())
    if not (opened := workshop.schedule(named[0].id)):
        raise Refusal("schedules.none_yet")
    outcome = workshop.train(opened)
    if outcome.learned:
        store.projects.set_learned(opened.project, RANKER, outcome.learned)
    marks = {"tasks": outcome.held_aside, "before": outcome.right_before, "after": outcome.right_after}
    if as_json:
        return shared.print_json({"kept": bool(outcome.learned), **marks})
    return print(say("training.kept" if outcome.learned else "training.not_kept", **marks))
