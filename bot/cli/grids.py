"""`grid`, `train base grid` and `evaluate grid`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import shared
from bot.cli.shared import Json
from engine.refusal import Refusal
from prompts.catalog import say

Sentences = Annotated[
    Path, typer.Argument(help="A CSV of labelled sentences, such as the authors' file as published.")
]
Paper = Annotated[
    bool, typer.Option("--paper", help="Multilingual BERT, with the paper's hyperparameters. Needs --output.")
]


def grid(
    file: Path,
    lines: Annotated[
        bool, typer.Option("--lines", help="Take each line as a sentence, repeats too.")
    ] = False,
    objectives: Annotated[
        Path | None,
        typer.Option(
            help="A sheet of code,name,description; or health, housing, culture, offices or retrofit."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Weigh the objectives that a design brief states."""
    from bot.channels.inert import inert
    from bot.channels.terminal import read_file
    from engine.grid.buildings import fitting_set
    from engine.grid.criteria import READY, built_in, ready_set
    from engine.grid.editing import settle
    from engine.grid.model import Draft
    from engine.grid.reading.briefs import read_brief, read_lines
    from engine.grid.reading.objective_sheet import read_criteria
    from engine.grid.scoring import require_evidence, score_brief
    from engine.grid.weights import TENTHS, apportion, gains, shown
    from engine.grid.writing.wording import reading_lines, warnings

    brief, criteria = (read_lines if lines else read_brief)(read_file(file).content, file.name), built_in()
    if objectives and str(objectives) in READY and not objectives.exists():
        criteria = ready_set(str(objectives))
    elif objectives:
        criteria = read_criteria(read_file(objectives).content)
    from engine.grid.project_scorer import ProjectScorer
    from engine.grid.scorer import Scorer

    with shared.progress_bar("Scoring") as on_progress:
        brief = score_brief(brief, ProjectScorer(criteria, Scorer.load(shared.model_store())), on_progress)
    settled = settle(Draft((brief,)))
    counted, notes = brief.sentences if lines else settled.evidence, warnings(settled, "en")
    if not lines:
        require_evidence(file.name, settled.evidence)
    sums = dict.fromkeys((each.code for each in criteria), 0.0) | gains(counted)
    tenths = apportion(sums, TENTHS)
    if not objectives and (fitting := fitting_set(counted)):
        notes.append(say("command.fitting_set", name=fitting))
    if as_json:
        keys = "text", "page", "stance", "emphasis", "labels"
        sentences = [{key: getattr(each, key) for key in keys} for each in counted]
        weights = {code: part / 10 for code, part in tenths.items()}
        return shared.print_json(
            {"sentences": sentences, "weights": weights, "notes": notes, **asdict(brief.source)}
        )
    read = say("grid.read", count=len(counted), stating=sum(bool(each.labels) for each in counted))
    about = [] if lines else reading_lines(settled, "en")[1:]
    print(inert("\n".join([f"{file.name}: {read}", *about, *notes, ""])))
    rows = (
        (c.code, c.name["en"], shown(tenths[c.code], "en"), sum(c.code in each.labels for each in counted))
        for c in sorted(settled.criteria, key=lambda criterion: -sums[criterion.code])
    )
    return shared.print_table(("Code", "Objective", "Weight", "Sentences"), rows)


def train_grid(
    sentences: Sentences,
    output: Annotated[
        Path | None,
        typer.Option(help="The folder to write to. By default, the installed weights are replaced."),
    ] = None,
    paper: Paper = False,
    seed: int = 0,
) -> None:
    """The objective scorer, from labelled sentences and the bundled model-written ones."""
    if paper and not output:
        raise Refusal("scorer.paper_needs_output")
    from engine.grid.scorer import WEIGHTS
    from engine.training.grid import OURS, PAPER, train_scorer

    shared.log_progress()
    out = output / WEIGHTS.name if output else WEIGHTS
    train_scorer(sentences, out, shared.model_store(), PAPER if paper else OURS, seed)


def evaluate_grid(
    sentences: Sentences,
    weights: Annotated[Path | None, typer.Option(help="A scorer other than the installed one.")] = None,
    cross_validate: Annotated[
        bool, typer.Option("--cross-validate", help="Train five times on the file, keeping twins together.")
    ] = False,
    paper: Annotated[bool, typer.Option("--paper", help="Cross-validate the paper's recipe.")] = False,
    as_new: Annotated[
        bool,
        typer.Option("--as-new", help="Treat the objectives as a client's own, with 0, 100 and 300 labels."),
    ] = False,
    seed: int = 0,
    as_json: Json = False,
) -> None:
    """Precision, recall and F1 per objective. Cross-validate sentences that the scorer was trained on."""
    if as_new:
        if weights or cross_validate or paper:
            raise Refusal("scorer.one_measure")
        return _evaluate_as_new(sentences, seed, as_json)
    from engine.grid.objectives import objectives
    from engine.grid.scorer import WEIGHTS, Scorer
    from engine.training import grid_evaluation
    from engine.training.grid import OURS, PAPER

    shared.log_progress()
    store = shared.model_store()
    if cross_validate or paper:
        result = grid_evaluation.cross_validate(sentences, store, PAPER if paper else OURS, seed)
    else:
        result = grid_evaluation.evaluate_scorer(Scorer.load(store, weights or WEIGHTS), sentences)
    if as_json:
        return shared.print_json(asdict(result))
    known = {each.code: each for each in objectives()}
    rows = (
        (
            each.code,
            known[each.code].name["en"],
            each.sentences,
            *(
                f"{figure:.2f}"
                for figure in (each.precision, each.recall, each.f1, known[each.code].paper_f1)
            ),
            "under 0.5" if each.failing else "",
        )
        for each in result.objectives
    )
    shared.print_table(
        ("Code", "Objective", "Sentences", "Precision", "Recall", "F1", "Paper's F1", ""), rows
    )
    totals = {"Macro-F1": result.macro_f1, "No-objective sentences left out": result.left_out}
    shown = [f"{name}: {figure:.3f}" for name, figure in totals.items() if figure is not None]
    return print("\n".join(["", f"Sentences: {result.sentences}", *shown]))


def _evaluate_as_new(sentences: Path, seed: int, as_json: bool) -> None:
    from engine.grid.scorer import Scorer
    from engine.training.grid_data import read_examples
    from engine.training.own_objectives import learning_curve

    examples = read_examples(sentences)
    curve = learning_curve(examples, Scorer.load(shared.model_store()), seed)
    if as_json:
        return shared.print_json({"sentences": len(examples), "macro_f1": list(map(asdict, curve))})
    rows = ((each.labelled, f"{each.chosen or 0:.3f}", f"{each.random or 0:.3f}") for each in curve)
    return shared.print_table(("Labelled", "Macro-F1, chosen by Tieback", "Chosen at random"), rows)
