import string
from dataclasses import replace

import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

from engine.grid.examples import Example, written_examples
from engine.grid.scorer import Scorer
from engine.models.adapters import Adapter
from engine.models.store import ModelStore
from engine.refusal import Refusal
from engine.training.grid import OURS, PAPER, train_scorer
from engine.training.grid_evaluation import compare, cross_validate, evaluate_scorer, twin_folds

# Invented words, so that only the given file can have taught them.
LABELLED = {
    "zorvak plimmet": "A.1",
    "quindle brastow": "P.1",
    "zorvak quindle": "A.1 P.1",
    "fennick dulse": "",
    "harbix tolm": "G.1",
}
SMALL_OURS = replace(OURS, base="small/bert", epochs=1, batch=128)
SMALL_PAPER = replace(PAPER, base="small/bert", epochs=60, rate=2e-2)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """A real BERT, small enough to train in seconds."""
    folder = tmp_path_factory.mktemp("models")
    text = " ".join([*LABELLED, *(example.text for example in written_examples())])
    words = {word.strip(string.punctuation) for word in text.lower().split()}
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words)]
    BertTokenizer({token: row for row, token in enumerate(tokens)}).save_pretrained(folder / "small/bert")
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(tokens), **sizes)).save_pretrained(folder / "small/bert")
    return ModelStore(folder, "cpu")


@pytest.fixture
def sentences(tmp_path):
    path = tmp_path / "labelled.csv"
    path.write_text("text,labels\n" + "".join(f"{text},{labels}\n" for text, labels in LABELLED.items()))
    return path


def test_our_recipe_learns_the_file_and_repeats_exactly(store, sentences, tmp_path):
    first, second = tmp_path / "new" / "first", tmp_path / "second"
    train_scorer(sentences, first, store, SMALL_OURS)
    train_scorer(sentences, second, store, SMALL_OURS)
    assert first.read_bytes() == second.read_bytes()
    lora = Adapter.from_bytes(first.read_bytes()).lora
    assert lora["base_model.model.encoder.layer.0.output.dense.lora_B.weight"].any()
    assert evaluate_scorer(Scorer.load(store, first), sentences).macro_f1 == 1


def test_the_papers_recipe_learns_the_file_and_the_name_follows_the_weights(store, sentences, tmp_path):
    scorers = []
    for seed in (0, 1):
        train_scorer(sentences, tmp_path / "weights", store, SMALL_PAPER, seed)
        scorers.append(Scorer.load(store, tmp_path / "weights"))
    assert evaluate_scorer(scorers[0], sentences).macro_f1 == 1
    assert scorers[0].name != scorers[1].name


def test_cross_validation_cannot_know_what_only_the_held_out_sentence_teaches(store, sentences):
    evaluation = cross_validate(sentences, store, replace(SMALL_PAPER, batch=4))
    assert evaluation.sentences == len(LABELLED)
    assert next(result for result in evaluation.objectives if result.code == "G.1").recall == 0


def test_a_failed_training_leaves_the_old_weights(sentences, tmp_path):
    (tmp_path / "broken/model").mkdir(parents=True)
    out = tmp_path / "weights"
    out.write_bytes(b"old")
    with pytest.raises(Refusal):
        train_scorer(sentences, out, ModelStore(tmp_path), replace(OURS, base="broken/model"))
    assert [path.read_bytes() for path in tmp_path.glob("weights*")] == [b"old"]


@pytest.mark.parametrize("out", ["labelled.csv/weights", "."])
def test_an_impossible_destination_is_refused(store, sentences, tmp_path, out):
    with pytest.raises(Refusal, match="cannot be written"):
        train_scorer(sentences, tmp_path / out, store, SMALL_OURS)


def test_twins_share_a_fold():
    texts = [f"{word} a{word} b{word} c{word} {end}" for word in "uvwxyz" for end in ("uno", "due")]
    folds = twin_folds(texts, seed=0)
    assert sorted(row for fold in folds for row in fold) == list(range(12))
    assert all(row ^ 1 in fold for fold in folds for row in fold)
    with pytest.raises(Refusal, match="at least 5"):
        twin_folds(texts[:8], seed=0)


def test_precision_recall_and_f1():
    right = ["A.1", "A.1", "A.1 B.1", "", ""]
    found = [{"A.1"}, set(), set(), {"C.1"}, set()]
    evaluation = compare([Example("", frozenset(labels.split())) for labels in right], found)
    assert [(r.code, r.sentences, r.precision, r.recall, r.f1, r.failing) for r in evaluation.objectives] == [
        ("A.1", 3, 1, 1 / 3, 0.5, False),
        ("B.1", 1, 0, 0, 0, True),
        ("C.1", 0, 0, 0, 0, True),
    ]
    assert (evaluation.macro_f1, evaluation.left_out) == (pytest.approx(0.5 / 3), 0.5)
