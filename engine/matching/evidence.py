"""Measures how well each activity fits a task, and shortlists the best for the ranker."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.language.trade_words import content_words, substance, terms_in
from engine.lexicon.entries import PAPERWORK_ACTIONS
from engine.matching.encoder import CHATTER, OUTSIDE, Encoder, Floats
from engine.matching.index import SOFT_SCALE, ScheduleIndex
from engine.matching.memory import Memory
from engine.matching.place_table import PLACE_FEATURES
from engine.matching.stages import STAGES, stages_named
from engine.matching.tasks import MAX_WORDS, Task
from engine.matching.vocabulary import Vocabulary
from engine.matching.wordings import WordingModel

SHORTLIST, MOST_TWINS = 64, 8
# These weights only choose the shortlist that the ranker sees.
_ROUGH = {
    "meaning_in_context": 5.0,
    "meaning": 2.0,
    "package": 1.0,
    "takes_in": 1.0,
    "wording": 1.0,
    "ngrams": 2.0,
    "words_found": 1.5,
    "terms_found": 0.5,
    "place_agrees": 0.8,
    "place_conflicts": -0.8,
    "place_unasked": -0.05,
    "loose_agrees": 0.5,
    "other_stage": -1.0,
    "like_twins_tasks": 3.0,
    "worded_as_twins": 8.0,
    "like_its_tasks": 1.0,
    "tie": 1.0,
}


@dataclass(frozen=True)
class Evidence:
    rows: NDArray[np.intp]  # the shortlisted activities
    features: Mapping[str, Floats]  # one value for each of them
    about_task: Mapping[str, float]
    everywhere: Mapping[str, Floats]  # one value for every activity
    package: str  # the lexicon's nearest to the task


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


def _text_features(task: Task, index: ScheduleIndex, word_vectors: Mapping[str, Floats]) -> dict[str, Floats]:
    text = f"{task.work} {task.context}"
    asked, terms = task_words(task), terms_in(text)
    weights = np.array([substance(word) for word in asked], np.float32)
    spelt = index.words.spelt_alike(asked)
    meant = np.array([word_vectors[word] for word in asked]) @ index.word_vectors.T
    ngrams = index.ngrams.transform([text])
    return {
        "ngrams": (ngrams @ index.name_ngrams).toarray()[0][index.name_of],
        "path_ngrams": (ngrams @ index.path_ngrams).toarray()[0][index.path_of],
        **_word_features("words", index, index.words, spelt, weights),
        **_word_features("senses", index, index.words, np.maximum(spelt, (meant - 0.4) / 0.6), weights),
        **_word_features(
            "terms", index, index.terms, index.terms.same(terms), np.ones(len(terms), np.float32)
        ),
    }


def task_words(task: Task) -> list[str]:
    return content_words(f"{task.work} {task.context}")[:MAX_WORDS] or ["?"]


def _shortlist(index: ScheduleIndex, features: Mapping[str, Floats]) -> NDArray[np.intp]:
    rough = sum((weight * features[name] for name, weight in _ROUGH.items()), np.zeros(len(index.activities)))
    best = np.argpartition(-rough, min(40 * SHORTLIST, len(rough) - 1))[: 40 * SHORTLIST]
    rows, twins = [], dict[int, int]()
    for row in best[np.lexsort((best, -rough[best]))].tolist():
        name = int(index.name_of[row])
        twins[name] = twins.get(name, 0) + 1
        if twins[name] <= MOST_TWINS:
            rows.append(row)
            if len(rows) == SHORTLIST:
                break
    return np.array(rows, np.intp)


def gather(
    task: Task,
    index: ScheduleIndex,
    memory: Memory,
    encoder: Encoder,
    wordings: WordingModel,
    word_vectors: Mapping[str, Floats],
    ties: Floats,
) -> Evidence:
    packages = encoder.tag("package", task.vector)
    actions = encoder.tag("action", task.vector)
    office = float(sum(actions[encoder.labels["action"].index(action)] for action in PAPERWORK_ACTIONS))
    paperwork, supply = stages_named(task.work)
    stage = {name: (index.stage_of == number).astype(np.float32) for number, name in enumerate(STAGES)}
    off_site = stage["paperwork"] + stage["supply"]
    soft_packages = encoder.tag("package", task.vector, SOFT_SCALE)
    features = {
        "meaning": (index.name_vectors @ task.vector)[index.name_of],
        "meaning_in_context": (index.work_vectors @ task.vector)[index.work_of],
        "package": np.sqrt(index.work_packages @ packages)[index.work_of],
        "package_log": np.log(index.work_packages @ soft_packages + 1e-4)[index.work_of] / 9 + 1,
        "package_meaning": (index.work_vectors @ (packages @ encoder.heads["package"]))[index.work_of],
        "takes_in": (index.name_takes_in @ packages)[index.name_of],
        "action": np.sqrt(index.name_actions @ actions)[index.name_of],
        "trade": np.sqrt(index.work_trades @ encoder.tag("trade", task.vector))[index.work_of],
        "wording": (index.name_wordings @ wordings.embed([task.work])[0])[index.name_of],
        "other_stage": off_site * (1 - max(paperwork, supply, office)),
        "stage_named": stage["paperwork"] * paperwork + stage["supply"] * supply,
        "stage_meant": off_site * office,
        "off_site": off_site,
        "milestone": stage["milestone"],
        **_text_features(task, index, word_vectors),
        **{name: values[index.places.row_of] for name, values in index.places.compare(task.place).items()},
        **memory.features(task),
        "tie": ties,
    }
    rows = _shortlist(index, features)
    classes = encoder.labels["package"]
    about_task = {
        "site_life": float(packages[classes.index(OUTSIDE)]),
        "chatter": float(packages[classes.index(CHATTER)]),
        "clear_package": float(packages.max()),
        "length": float(np.log1p(len(task.wording)) / 3),
        # If the task fits the lexicon better than any activity, the schedule may lack this work.
        "better_in_lexicon": 2
        * float((encoder.heads["package"] @ task.vector).max() - features["meaning_in_context"].max()),
        **{f"best_{name}": float(features[name].max()) for name in ("wording", "package", "senses_in_name")},
        "placed": float(bool(task.place)),
        "like_outside": memory.like_outside(task),
    }
    shortlisted = {name: values[rows].astype(np.float32) for name, values in features.items()}
    # The text cannot tell these apart, so they share one probability.
    alike = [
        (index.work_of[row], *(shortlisted[name][n] for name in PLACE_FEATURES)) for n, row in enumerate(rows)
    ]
    copies = Counter(alike)
    shortlisted["copies"] = np.log(np.array([copies[each] for each in alike], np.float32))
    shortlisted["nearer_a_link"] = np.maximum(
        shortlisted["nearest_link"] - shortlisted["meaning_in_context"], 0
    )
    del shortlisted["nearest_link"]
    return Evidence(rows, shortlisted, about_task, features, classes[packages.argmax()])
