"""`train base` and `train project`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli import shared
from bot.cli.shared import Json
from engine.refusal import Refusal
from prompts.catalog import say

if TYPE_CHECKING:
    from engine.training.pairs import Pairs

train = typer.Typer(help="Rebuild shipped weights, or fine-tune on a project.", no_args_is_help=True)
base = typer.Typer(
    help="Rebuild one of the shipped models, seeded. A stopped run resumes.", no_args_is_help=True
)
train.add_typer(base, name="base")

Output = Annotated[
    Path | None, typer.Option(help="The folder to write to. By default, the installed weights are replaced.")
]
Mine = Annotated[
    list[Path] | None,
    typer.Option(
        exists=True, dir_okay=False, help="A detailed real schedule to learn from. Repeat it for each."
    ),
]
Steps = Annotated[int | None, typer.Option(min=1, help="By default, as many as the shipped weights had.")]


def _file(folder: Path | None, name: str) -> Path:
    from engine.models.adapters import SHIPPED

    shared.log_progress()
    (folder or SHIPPED).mkdir(parents=True, exist_ok=True)
    return (folder or SHIPPED) / f"{name}.safetensors"


def _pairs(mine: list[Path] | None, with_reports: bool, seed: int) -> "list[Pairs]":
    from engine.training.pairs import training_pairs
    from engine.training.real import mined

    return training_pairs(mined(mine or ()), with_reports, seed)


@base.command()
def encoder(output: Output = None, mine: Mine = None, steps: Steps = None, seed: int = 0) -> None:
    """The matcher's main encoder. Rebuild the cross-encoder, the ranker and the scope judge after it."""
    from engine.training.encoder import STEPS, train_encoder

    # The scope judge learns from the reports, so this encoder must not know them.
    train_encoder(
        shared.model_store(), _pairs(mine, False, seed), _file(output, "encoder"), steps or STEPS, seed
    )


@base.command()
def multilingual(output: Output = None, mine: Mine = None, steps: Steps = None, seed: int = 0) -> None:
    """The matcher's second encoder. Rebuild the ranker after it."""
    from engine.training.encoder import MULTILINGUAL_STEPS, train_multilingual

    file, jobs = _file(output, "multilingual"), _pairs(mine, True, seed)
    train_multilingual(shared.model_store(), jobs, file, steps or MULTILINGUAL_STEPS, seed)


@base.command()
def subwords(output: Output = None, mine: Mine = None, steps: Steps = None, seed: int = 0) -> None:
    """The matcher's vectors of runs of letters. Rebuild the ranker after them."""
    from engine.training.subwords import STEPS, train_subwords

    _file(output, "subwords").write_bytes(train_subwords(_pairs(mine, True, seed), steps or STEPS, seed))


@base.command()
def cross(output: Output = None, mine: Mine = None, steps: Steps = None, seed: int = 0) -> None:
    """The matcher's cross-encoder. Rebuild the ranker after it."""
    from engine.matching.encoder import Encoder
    from engine.training.cross import STEPS, train_cross

    file, jobs = _file(output, "cross"), _pairs(mine, True, seed)
    train_cross(Encoder.load(shared.model_store()), jobs, file, steps or STEPS, seed)


@base.command()
def ranker(
    output: Output = None,
    mine: Mine = None,
    real: Annotated[Path | None, typer.Option(exists=True, help="A folder of links in real wording.")] = None,
    written: Annotated[
        Path | None, typer.Option(exists=True, help="A folder of links that only calibrate.")
    ] = None,
    projects: Steps = None,
    seed: int = 0,
) -> None:
    """The matcher's last stage and its calibration. It prints how they do on projects left out."""
    from engine.training.lessons import PROJECTS, all_lessons
    from engine.training.ranker import left_out, train_ranker
    from engine.training.ranker_figures import by_source

    file = _file(output, "ranker")
    lessons = all_lessons(shared.model_store(), mine or (), real, written, projects or PROJECTS, seed)
    scored = left_out(lessons, seed)
    file.write_bytes(train_ranker(lessons, scored, seed).to_bytes())
    shared.print_json(by_source(scored, seed))


@base.command()
def scope(output: Output = None, seed: int = 0) -> None:
    """The judge of whole activity or part. Rebuild it after the encoder and the reader."""
    from engine.language.reader import Reader
    from engine.language.tagger import Tagger
    from engine.matching.encoder import Encoder
    from engine.matching.lumps import Lumps
    from engine.training.scope import train_scope
    from engine.training.scope_pairs import examples, written

    file, store = _file(output, "scope"), shared.model_store()
    encoder, reports = Encoder.load(store), written(Reader(Tagger.load(store)))
    file.write_bytes(train_scope(encoder, Lumps(encoder, store.cache), examples(reports, seed)))


@base.command()
def reader(output: Output = None, steps: Steps = None, seed: int = 0) -> None:
    """The reader of field messages."""
    from engine.training.reader import STEPS, train_reader

    train_reader(shared.model_store(), _file(output, "reader"), steps or STEPS, seed)


@base.command()
def precedents(output: Output = None, seed: int = 0) -> None:
    """The written lists of tasks that GPT-2 is shown. Rebuild them after the encoder."""
    from engine.matching.encoder import Encoder
    from engine.suggesting.precedents import Precedents
    from engine.training.task_lists import task_lists

    file = _file(output, "precedents")
    file.write_bytes(Precedents.of(Encoder.load(shared.model_store()), task_lists(seed)).to_bytes())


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
    from bot.runtime.workshop import RANKER, Workshop

    store = shared.existing_store()
    projects = store.projects.all()
    named = [each for each in projects if name is None or each.name.casefold() == name.casefold()]
    if len(named) != 1:
        raise Refusal("training.which_project", names=", ".join(each.name for each in projects) or "–")
    workshop = Workshop(store, shared.model_store())
    if not (opened := workshop.schedule(named[0].id)):
        raise Refusal("schedules.none_yet")
    outcome = workshop.train(opened)
    if outcome.learned:
        store.projects.set_learned(opened.project, RANKER, outcome.learned)
    marks = {"tasks": outcome.held_aside, "before": outcome.right_before, "after": outcome.right_after}
    if as_json:
        return shared.print_json({"kept": bool(outcome.learned), **marks})
    return print(say("training.kept" if outcome.learned else "training.not_kept", **marks))
