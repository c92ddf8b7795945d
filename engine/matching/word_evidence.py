"""The evidence in shared words: with an activity's name, and with its headings."""

from collections.abc import Mapping

import numpy as np

from engine.language.trade_words import content_words, substance, terms_in
from engine.matching.encoder import Floats
from engine.matching.index import ScheduleIndex
from engine.matching.tasks import MAX_WORDS, Task
from engine.matching.vocabulary import Vocabulary


def _word_features(
    name: str, index: ScheduleIndex, vocabulary: Vocabulary, likeness: Floats, weights: Floats
) -> dict[str, Floats]:
    """`likeness` has a row for each of the task's words and a column for each of the schedule's."""
    telling = likeness * vocabulary.rarity
    in_name = vocabulary.names.best(telling)[:, index.pair_names]
    in_path = vocabulary.paths.best(telling)[:, index.pair_paths]
    total = weights.sum() + 1
    covered = vocabulary.names.total(telling.max(axis=0, initial=0)) / vocabulary.name_weights
    return {
        f"{name}_in_name": (weights @ in_name / total)[index.pair_of],
        f"{name}_in_path": np.tanh(weights @ np.maximum(in_path - in_name, 0) / 2)[index.pair_of],
        f"{name}_found": np.tanh(weights @ np.maximum(in_name, in_path) / 3)[index.pair_of],
        f"{name}_cover_name": covered[index.name_of],
    }


def word_evidence(task: Task, index: ScheduleIndex, word_vectors: Mapping[str, Floats]) -> dict[str, Floats]:
    text = f"{task.work} {task.context}"
    asked, terms = task.words, terms_in(text)
    weights = np.array([substance(word) for word in asked], np.float32)
    spelt = index.words.spelt_alike(asked)
    vectors = np.array([word_vectors[word] for word in asked])
    meant = vectors @ index.word_vectors.T
    # Neighbouring steps share the name of the thing, so the task's other words must tell them apart.
    other = weights[:, None] * (1 - index.words.names.best(spelt))
    rest = (other * (vectors @ index.name_vectors.T)).sum(0) + 0.1
    ngrams = index.ngrams.transform([text])
    return {
        "other_words_mean": (rest / (other.sum(0) + 0.3))[index.name_of],
        "ngrams": (ngrams @ index.name_ngrams).toarray()[0][index.name_of],
        "path_ngrams": (ngrams @ index.path_ngrams).toarray()[0][index.path_of],
        **_word_features("words", index, index.words, spelt, weights),
        **_word_features("senses", index, index.words, np.maximum(spelt, (meant - 0.4) / 0.6), weights),
        **_word_features(
            "terms", index, index.terms, index.terms.same(terms), np.ones(len(terms), np.float32)
        ),
        **_label_features(task, index, spelt),
    }


def _label_features(task: Task, index: ScheduleIndex, spelt: Floats) -> dict[str, Floats]:
    """A room or structure is no numbered place, but a task that names one belongs under that heading."""
    vocabulary = index.words
    said = spelt.max(axis=0) * vocabulary.rarity
    matched, whole = index.headings.total(said), index.headings.total(vocabulary.rarity) + 1e-6
    quoted = index.path_headings.best(np.tanh(matched) * (matched / whole) ** 3)[index.path_of]
    found = np.zeros(len(index.activities), np.float32)
    if label := content_words(task.label)[:MAX_WORDS]:
        alike = vocabulary.spelt_alike(label)
        in_name, in_path = vocabulary.names.best(alike), vocabulary.paths.best(alike)
        found = np.maximum(in_name[:, index.pair_names], in_path[:, index.pair_paths]).mean(0)[index.pair_of]
    return {
        "heading_quoted": quoted,
        "label_found": found,
        "label_missed": np.tanh(3 * (found.max() - found)),
    }
