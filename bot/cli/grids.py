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
        Path | None, typer.Option(help="A sheet of code,name,description, in place of the built-in list.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Weigh the objectives that a design brief states."""
    from bot.channels.inert import inert
    from bot.channels.terminal import read_file
    from engine.grid.editing import settle
    from engine.grid.model import Draft
    from engine.grid.reading.briefs import about_a_school, read_brief, read_lines
    from engine.grid.reading.objective_sheet import read_criteria
    from engine.grid.scoring import score_brief
    from engine.grid.weights import TENTHS, apportion, shown, summed

    brief = (read_lines if lines else read_brief)(read_file(file).content, file.name)
    own = read_criteria(read_file(objectives).content) if objectives else ()
    from engine.grid.project_scorer import BaseReader, ProjectScorer
    from engine.grid.scorer import Scorer

    store = shared.model_store()
    with shared.progress_bar("Scoring") as on_progress:
        scorer = ProjectScorer(own, BaseReader(store)) if own else Scorer.load(store)
        brief = score_brief(brief, scorer, on_progress)
    counted = brief.sentences if lines else settle(Draft((brief,))).evidence
    sums = dict.fromkeys((each.code for each in brief.criteria), 0.0) | summed(s.labels for s in counted)
    tenths, source = apportion(sums, TENTHS), brief.source
    notes = [say("grid.untrained")] if own else [] if about_a_school(counted) else [say("grid.not_a_school")]
    if source.scanned_pages:
        notes.append(say("grid.scanned_pages", pages=", ".join(map(str, source.scanned_pages))))
    if as_json:
        sentences = [{"text": each.text, "page": each.page, "labels": each.labels} for each in counted]
        weights = {code: part / 10 for code, part in tenths.items()}
        return shared.print_json(
            {"sentences": sentences, "weights": weights, "notes": notes, **asdict(source)}
        )
    read = say("grid.read", count=len(counted), stating=sum(bool(each.labels) for each in counted))
    print(inert("\n".join([f"{file.name}: {read}", *notes, ""])))
    rows = (
        (c.code, c.name["en"], shown(tenths[c.code], "en"), sum(c.code in each.labels for each in counted))
        for c in sorted(brief.criteria, key=lambda criterion: -sums[criterion.code])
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
    from engine.grid.project_scorer import BaseReader
    from engine.training.grid_data import read_examples
    from engine.training.own_objectives import learning_curve

    examples = read_examples(sentences)
    curve = learning_curve(examples, BaseReader(shared.model_store()), seed)
    if as_json:
        return shared.print_json({"sentences": len(examples), "macro_f1": list(map(asdict, curve))})
    rows = ((each.labelled, f"{each.chosen or 0:.3f}", f"{each.random or 0:.3f}") for each in curve)
    return shared.print_table(("Labelled", "Macro-F1, chosen by Tieback", "Chosen at random"), rows)
