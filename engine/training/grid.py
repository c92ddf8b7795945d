"""Rebuilds the objective scorer's weights, by our recipe or with the paper's hyperparameters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from engine.grid.examples import Example, written_examples
from engine.grid.objectives import codes
from engine.grid.scorer import WHOLE_MODEL
from engine.grid.scorer_features import Encoder, directions, ngram_counts, tf_idf, tidy, waves
from engine.models.adapters import Adapter, fingerprint, with_lora
from engine.models.store import ModelStore
from engine.refusal import Refusal
from engine.training.grid_data import read_examples
from engine.training.grid_tuning import tune, tune_plainly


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
_FREQUENCIES = 4096
_RIDGE = 1.0
_BIAS_VARIANCE = 0.1
# Set on held-out sentences, because scores of training sentences are too sure. See `probabilities`.
_CALIBRATION = {"slope": 12.0, "rivalry": 2.0, "offset": -4.0, "gate_slope": 20.0, "gate_middle": 0.58}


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
    adapter = (
        _fit_paper(examples, store, recipe) if recipe.plain else _fit_ours(examples, store, recipe, seed)
    )
    return replace(adapter, notes={"codes": codes(), "threshold": recipe.threshold})


def _fit_ours(examples: Sequence[Example], store: ModelStore, recipe: Recipe, seed: int) -> Adapter:
    model, tokenizer = store.base(recipe.base)
    base_fingerprint = fingerprint(model)
    adapted = with_lora(model, 16, 32, ["query", "value", "dense"]).to(store.device).eval()
    encoder = Encoder(adapted, tokenizer)
    windows = [
        Example(window, example.labels)
        for example in (*examples, *written_examples())
        for window in encoder.windows(tidy(example.text))
    ]
    texts, truth = [window.text for window in windows], _truth(windows)
    tune(encoder, texts, truth, recipe.epochs, recipe.batch, recipe.rate, seed)
    heads = fit_heads(texts, encoder.read(texts), truth, seed)
    return Adapter.of(adapted, recipe.base, base_fingerprint, heads)


def fit_heads(
    texts: Sequence[str], vectors: torch.Tensor, truth: torch.Tensor, seed: int
) -> dict[str, torch.Tensor]:
    """One ridge regression over the tuned encoder's vectors and the n-grams, solved through its kernel."""
    centre = vectors.mean(0)
    noise = torch.randn(vectors.shape[1], _FREQUENCIES, generator=torch.Generator().manual_seed(seed))
    frequencies = noise * 2**0.5
    meaning = waves(directions(vectors, centre), frequencies)
    counts = ngram_counts(texts)
    rarity = torch.log((1 + len(texts)) / (1 + torch.from_numpy(counts.getnnz(axis=0)))) + 1
    wording = tf_idf(counts, rarity)
    kernel = meaning @ meaning.T + torch.from_numpy((wording @ wording.T).toarray()).float() + _BIAS_VARIANCE
    states_any = truth.amax(1, keepdim=True)
    duals = torch.linalg.solve(kernel + _RIDGE * torch.eye(len(texts)), torch.cat([truth, states_any], dim=1))
    return {
        "centre": centre,
        "frequencies": frequencies,
        "waves": meaning.T @ duals,
        "rarity": rarity,
        "ngrams": torch.from_numpy(wording.T @ duals.numpy()).float(),
        "bias": _BIAS_VARIANCE * duals.sum(0),
        "calibration": torch.tensor(list(_CALIBRATION.values())),
    }


def _fit_paper(examples: Sequence[Example], store: ModelStore, recipe: Recipe) -> Adapter:
    model, tokenizer = store.base(recipe.base)
    base_fingerprint = fingerprint(model)
    texts = [tidy(example.text) for example in examples]
    token_ids = tokenizer(texts, truncation=True, max_length=_PAPER_TOKENS)["input_ids"]
    encoder = Encoder(model.to(store.device), tokenizer)
    head = tune_plainly(encoder, token_ids, _truth(examples), recipe.epochs, recipe.batch, recipe.rate)
    heads = {"linear": head.weight, "bias": head.bias, "centre": torch.zeros(head.in_features)}
    whole = {WHOLE_MODEL + name: weight for name, weight in model.state_dict().items()}
    return Adapter(recipe.base, base_fingerprint, rank=0, alpha=0, modules=[], lora={}, heads=heads | whole)


def _truth(examples: Sequence[Example]) -> torch.Tensor:
    return torch.tensor([[code in example.labels for code in codes()] for example in examples]).float()
