"""Rebuilds the objective scorer's weights, by our recipe or with the paper's hyperparameters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from engine.grid.examples import Example, written_examples
from engine.grid.objectives import codes
from engine.grid.scorer import WHOLE_MODEL
from engine.grid.scorer_features import Encoder, tidy
from engine.models.adapters import Adapter, fingerprint
from engine.models.store import ModelStore
from engine.refusal import Refusal
from engine.training.grid_data import read_examples
from engine.training.grid_heads import frame_words, match_head, objective_heads, rarity_of, word_heads
from engine.training.grid_tuning import marks_of, tune, tune_plainly
from engine.training.lora import adapter_of, with_lora
from engine.training.tenders import Tender, questions, tenders


@dataclass(frozen=True)
class Recipe:
    base: str
    epochs: int
    batch: int
    rate: float
    threshold: float
    plain: bool = False  # the paper's model: the given sentences alone, no adapter and no n-grams


OURS = Recipe("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 3, 16, 1e-3, threshold=0.3)
PAPER = Recipe("google-bert/bert-base-multilingual-cased", 20, 2, 2e-5, threshold=0.5, plain=True)

_PAPER_TOKENS = 85


def train_scorer(sentences: Path, out: Path, store: ModelStore, recipe: Recipe = OURS, seed: int = 0) -> None:
    """Trains on a labelled file, such as the authors', and writes weights that `Scorer.load` reads."""
    examples = read_examples(sentences)
    if out.is_dir():
        raise Refusal("scorer.unwritable", name=str(out))
    unfinished = out.with_name(f"{out.name}.part")
    try:  # A path that cannot be written should fail before the training.
        out.parent.mkdir(parents=True, exist_ok=True)
        unfinished.touch()
    except OSError as error:
        raise Refusal("scorer.unwritable", name=str(out)) from error
    try:
        unfinished.write_bytes(fit(examples, store, recipe, seed).to_bytes())
        unfinished.replace(out)
    finally:
        unfinished.unlink(missing_ok=True)


def fit(examples: Sequence[Example], store: ModelStore, recipe: Recipe, seed: int) -> Adapter:
    torch.manual_seed(seed)
    if recipe.plain:
        adapter = _fit_paper(examples, store, recipe)
    else:
        adapter = with_heads(tuned(examples, store, recipe, seed), examples, store, seed)
    return replace(adapter, notes={**adapter.notes, "codes": codes(), "threshold": recipe.threshold})


def _all_tenders(given: Sequence[Example], encoder: Encoder) -> list[Tender]:
    windows = [
        replace(example, text=window)
        for example in (*given, *written_examples())
        for window in encoder.windows(tidy(example.text))
    ]
    return [Tender("", {}, windows), *tenders()]


def tuned(examples: Sequence[Example], store: ModelStore, recipe: Recipe, seed: int) -> Adapter:
    model, tokenizer = store.base(recipe.base), store.pieces(recipe.base)
    base_fingerprint = fingerprint(model)
    adapted = with_lora(model, 24, 32, ["query", "key", "value", "dense"]).to(store.device).eval()
    encoder = Encoder(adapted, tokenizer)
    seen = [each for each in _all_tenders(examples, encoder) if not each.is_held_aside]
    heads = tune(encoder, seen, questions(), recipe.epochs, recipe.batch, recipe.rate, seed)
    return adapter_of(
        adapted, recipe.base, base_fingerprint, heads.kept(), {"frame": frame_words(questions())}
    )


def with_heads(adapter: Adapter, examples: Sequence[Example], store: ModelStore, seed: int) -> Adapter:
    encoder = Encoder(*adapter.bert(store))
    every = _all_tenders(examples, encoder)
    written = [each for tender in every for each in tender.examples]
    school = [
        each for tender in every if not tender.objectives for each in tender.examples if each.has_labels
    ]
    rarity, vectors = rarity_of([each.text for each in written]), encoder.read([tidy(e.text) for e in school])
    heads = {**adapter.heads, "rarity": rarity, **objective_heads(school, vectors, rarity, seed)}
    heads |= word_heads(written, rarity) | match_head(encoder, heads, [e for e in every if e.is_held_aside])
    return replace(adapter, heads=heads)


def _fit_paper(examples: Sequence[Example], store: ModelStore, recipe: Recipe) -> Adapter:
    model, tokenizer = store.base(recipe.base), store.pieces(recipe.base)
    base_fingerprint = fingerprint(model)
    texts = [tidy(example.text) for example in examples]
    token_ids = tokenizer.ids(texts, _PAPER_TOKENS)
    encoder = Encoder(model.to(store.device), tokenizer)
    head = tune_plainly(
        encoder, token_ids, marks_of(examples, codes()).float(), recipe.epochs, recipe.batch, recipe.rate
    )
    heads = {"linear": head.weight, "bias": head.bias, "centre": torch.zeros(head.in_features)}
    whole = {WHOLE_MODEL + name: weight for name, weight in model.state_dict().items()}
    return Adapter(recipe.base, base_fingerprint, rank=0, alpha=0, modules=[], lora={}, heads=heads | whole)
